"""Each correcting gesture, in a real browser, through to the exported file."""

import pytest
from playwright.sync_api import expect

from eventmine.curation import edits, reviews
from eventmine.curation.importing import import_files
from eventmine.curation.store.location import system_user
from eventmine.document import Argument, Attribute, Document, Event, Layer, Link, Note, Span
from tests.ui.editor.desk import centre
from tests.ui.editor.paper import TEXT, span

pytestmark = pytest.mark.browser


def at(words, after=""):
    start = TEXT.index(words, TEXT.index(after))
    return f"{start} {start + len(words)}"


def without_ids(lines):
    return [line.split(" ", 1)[1] for line in lines]


def test_words_become_entities_and_triggers_and_a_drag_adds_arguments(desk, exported):
    desk.choose("ATA")  # snaps to the word
    desk.pick("Protein")
    protein = desk.selected.get_attribute("data-id")
    desk.press("*")
    assert without_ids(exported(".a1"))[-2:] == [
        f"Protein {at('GATA3')} GATA3",
        f"Protein {at('GATA3', 'where')} GATA3",
    ]
    desk.press("Control+z")
    assert len(exported(".a1")) == 7
    desk.press("Control+Shift+z")
    desk.saved()

    left, _, y = desk.find("induces")
    desk.double_click(left + 9, y)
    desk.pick("Positive regulation")
    event = desk.selected.get_attribute("data-id")
    expect(desk.page.locator(".rv-fault")).to_contain_text("needs a Theme")
    desk.press("Shift+F")
    expect(desk.notice).to_contain_text("Complete or remove it")
    desk.join(event, protein)
    assert desk.options == ["Theme", "Cause"]
    desk.pick("Theme")
    desk.join(event, "T7")
    desk.pick("Cause")
    answers = exported(".a2")
    (trigger,) = (line.split()[0] for line in answers if line.endswith(f"Positive_regulation {at('induces')} induces"))
    assert f"{event} Positive_regulation:{trigger} Theme:{protein} Cause:T7" in answers


def test_repeating_a_fix_takes_back_no_other_edit(desk, workspace, name, exported):
    reviews.apply(workspace, name, system_user(), edits.AddSpan("Protein", span("", "", "GATA3").fragments))
    desk.label("E3").click()
    desk.press("Delete")
    desk.saved()
    desk.choose("GATA3")
    desk.pick("Protein")  # which it is already
    desk.press("*")
    expect(desk.notice).to_contain_text("in 2 places")
    assert not any(line.startswith("E3 ") for line in exported(".a2"))

    desk.label("T2").click()
    desk.press("Delete")
    desk.saved()
    reviews.apply(workspace, name, system_user(), edits.SetNote("T1", "from another tab"))
    desk.press("*")
    expect(desk.notice).to_contain_text("changed meanwhile")
    desk.press("Escape")
    assert "#1 AnnotatorNotes T1 from another tab" in exported(".ann", "brat")


def test_arcs_types_and_modifications_change_within_the_schema(desk, exported):
    desk.arc("E2", 1).click()
    desk.pick("Cause: STAT6")
    desk.arc("E1", 1).click()
    desk.press("Delete")
    desk.saved()
    desk.double_click(*centre(desk.label("E5")))
    assert desk.options[:2] == ["Negative regulation", "Positive regulation"]
    expect(desk.page.locator(".rv-option", has_text="Binding")).to_contain_text("no Theme, Cause")
    desk.pick("Negative regulation")
    desk.press("n")
    desk.label("E3").click()
    desk.press("s", "o", "o", "Delete")
    answers = exported(".a2")
    assert [line for line in answers if line[0] == "E"] == [
        "E1 Phosphorylation:T9 Theme:T2",
        "E2 Positive_regulation:T8 Theme:E1 Cause:T2",
        "E3 Binding:T11 Theme:T3",
        "E4 Gene_expression:T12 Theme:T6",
        "E5 Negative_regulation:T13 Theme:E4 Cause:T3",
    ]
    assert without_ids(line for line in answers if line[0] == "M") == ["Speculation E3"]
    desk.join("E1", "E2")
    expect(desk.notice).to_contain_text("cannot be a part of itself")


def test_a_spans_ends_move_by_mouse_and_by_keyboard(desk, exported):
    desk.label("T4").click()
    _, right, y = desk.find("CD30")
    desk.drag(centre(desk.page.locator('[data-grip$="end"]')), (right, y))
    assert f"T4 Protein {at('CD40 and CD30')} CD40 and CD30" in exported(".a1")
    desk.press("e", "Shift+ArrowLeft", "Shift+ArrowLeft", "Alt+ArrowRight", "Enter")
    assert f"T4 Protein {at('D40')} D40" in exported(".a1")

    desk.label("T7").click()
    desk.choose("cells")
    desk.pick("Join these words")
    assert f"T7 Protein {at('Interleukin-4')};{at('cells')} Interleukin-4 cells" in exported(".a1")

    desk.press("Escape", "w", "ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "Enter", "entity", "Enter")
    assert f"Entity {at('also induces')} also induces" in without_ids(exported(".a2"))


def test_links_equiv_and_identifiers(desk, exported):
    def linked():
        lines = exported(".a2", "coref")
        spans = {line.split()[0]: line.split(" ", 4)[4] for line in lines if line[0] == "T"}
        return [[spans[end.split(":")[1]] for end in line.split()[2:4]] for line in lines if line[0] == "R"]

    desk.join("T14", "T4")
    assert linked() == [["This protein", "CD40"]]
    desk.double_click(*centre(desk.selected))
    desk.pick("Protein: CD30")
    assert linked() == [["This protein", "CD30"]]

    desk.label("T1").click()
    desk.press("l", "equiv inter", "Enter", "i", "UniProt:P05112", "Enter")
    assert "* Equiv T1 T7" in exported(".a2")
    assert "N1 Reference T1 UniProt:P05112 IL4" in exported(".ann", "brat")
    expect(desk.page.locator(".rv-inspector")).to_contain_text("UniProt:P05112")
    desk.label("*").click()
    desk.press("Delete")
    assert "* Equiv T1 T7" not in exported(".a2")


def test_another_schemas_relations_and_valued_attributes(blank_desk, app, add, name, exported):
    annotations = (
        Span("T1", "Gene", ((0, 4),), layer=Layer.ENTITIES),
        Span("T2", "Operon", ((11, 16),), layer=Layer.ENTITIES),
        Link("R1", "Member_of", (Argument("Member", "T1"), Argument("Group", "T2"))),
        Attribute("A1", "Certainty", "T1", "High"),
    )
    add(Document(name, "salR is in salKR.", annotations, entities_given=True))
    desk = blank_desk
    desk.open(app.link("review", doc=name))
    desk.page.keyboard.down("Alt")
    desk.choose("salK")
    desk.page.keyboard.up("Alt")
    desk.press("gene", "Enter", "b", "high", "Enter")
    assert exported(".a1")[-1] == "T3 Gene 11 15 salK"
    desk.join("T2", "T3")
    desk.pick("Member of")
    assert {"R2 Member_of Member:T3 Group:T2", "A2 Certainty T3 High"} <= set(exported(".ann", "brat"))


def test_a_curator_adds_a_type_and_a_role(desk, exported):
    desk.choose("resting cells")
    desk.press("Cell type", "Enter", "ArrowDown", "Enter")
    assert f"Cell_type {at('resting cells')} resting cells" in without_ids(exported(".a1"))
    cells = desk.selected.get_attribute("data-id")

    desk.join("E4", "T10")
    desk.press("Where", "ArrowDown", "Enter")
    assert "E4 Gene_expression:T12 Theme:T6 Where:T10" in exported(".a2")
    expect(desk.label(cells)).to_have_text("Cell type")


def test_offsets_are_right_after_emoji_and_windows_line_ends(blank_desk, app, workspace, name, exported, tmp_path):
    text = "🧬👩‍🔬 A title\r\n\r\nα-Actinin 😀 binds 𝛃-catenin.\r\n"
    (tmp_path / f"{name}.txt").write_bytes(text.encode())
    (tmp_path / f"{name}.a1").write_text("")
    (tmp_path / f"{name}.a2").write_text("")
    import_files(workspace, [tmp_path / f"{name}.txt"], system_user())
    desk = blank_desk
    desk.open(app.link("review", doc=name))
    for words in ("𝛃-catenin", "α-Actinin"):
        desk.choose(words)
        desk.pick("Protein")
    text = "\n".join(exported(".txt"))
    quoted = [text[int(line.split()[2]) : int(line.split()[3])] for line in exported(".a1")]
    assert sorted(quoted) == ["α-Actinin", "𝛃-catenin"]


def test_markup_stays_text(blank_desk, app, add):
    markup = "<img/src=x/onerror=alert(1)>**b**"
    annotations = (
        Span("T1", "Protein", ((0, len(markup)),), layer=Layer.ENTITIES),
        Span("T2", "<b>binds</b>", ((len(markup) + 1, len(markup) + 6),)),
        Event("E1", "<b>binds</b>", "T2", (Argument("<i>", "T1"),), confidence=0.5, reasons=(markup,)),
        Link("R1", "<u>", (Argument("From", "T1"), Argument("To", "E1"))),
        Note("#1", "AnnotatorNotes", "E1", markup),
    )
    name = "<img src=x> & **b**"
    add(Document(name, f"{markup} binds </script>.", annotations, entities_given=True))
    desk, page = blank_desk, blank_desk.page
    desk.open(app.link("review", doc=name, event="E1"))
    desk.press("y", "h", "a")
    desk.label("E1").click()
    for part in (".rv-words", ".rv-why", ".rv-inspector h2", ".rv-events", ".rv-fact:has-text('Note')"):
        expect(page.locator(part)).to_contain_text(markup)
    expect(page.locator(".rv-about h1")).to_have_text(name)
    expect(page.locator(".rv-history")).to_contain_text("<b>binds</b>")
    desk.press("l")
    expect(page.locator(".rv-menu")).to_contain_text(markup)
    expect(page.locator(".rv-review").locator("img, u, script")).to_have_count(0)


def test_a_site_shows_its_theme_and_can_be_given_to_another(desk, exported):
    card = desk.page.locator(".rv-inspector h2")
    desk.join("E3", "T10")
    assert desk.options == ["Site of TRAF2", "Site of CD40"]
    desk.pick("Site of CD40")
    expect(card).to_have_text("TRAF2 → binds → CD40 at Tyr641")
    assert "E3 Binding:T11 Theme:T3 Theme2:T4 Site2:T10" in exported(".a2")

    expect(desk.arc("E3", 2)).to_have_text("Site of CD40")
    desk.arc("E3", 2).click()
    desk.pick("Site of TRAF2")
    expect(card).to_have_text("TRAF2 at Tyr641 → binds → CD40")
    assert "E3 Binding:T11 Theme:T3 Theme2:T4 Site:T10" in exported(".a2")


def test_a_corrected_link_replaces_the_old_one_and_offers_to_update_its_events(desk, exported):
    for id in ("R1", "E5"):
        desk.label(id).dispatch_event("click")
        desk.press("a")
    desk.join("T14", "T4")
    expect(desk.notice).to_contain_text('Linked Mention "This protein" to Mention "CD40"')
    expect(desk.notice).to_contain_text("TRAF2 → does not regulate → expression of STAT6: CD40 in place of TRAF2")
    expect(desk.page.locator(".rv-faulty[data-id]")).to_have_attribute("data-id", "E5")
    assert sum(line[0] == "R" for line in exported(".a2", "coref")) == 1

    desk.press("u")
    assert "E5 Regulation:T13 Theme:E4 Cause:T4" in exported(".a2")
    expect(desk.page.locator(".rv-faulty")).to_have_count(0)


def test_dimmed_arcs_stay_visible_in_the_dark_theme(desk):
    desk.page.get_by_test_id("stMainMenu").get_by_role("button").click()
    desk.page.get_by_role("menuitemradio", name="Dark").click()
    desk.page.reload()
    desk.label("E1").click()
    expect(desk.page.locator('.rv-dark .rv-wire[data-key="E3"]').first).to_have_css("opacity", "0.6")
