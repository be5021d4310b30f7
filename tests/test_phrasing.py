import pytest

from eventmine.document import Argument, Attribute, Document, Event, Span
from eventmine.phrasing import Phrases
from tests.ui.editor.paper import paper


@pytest.mark.parametrize(
    ("id", "phrase"),
    [
        ("E2", "IL-4 → increases → phosphorylation of STAT6 at Tyr641"),
        ("E3", "TRAF2 → binds → CD40"),
        ("E5", "TRAF2 → does not regulate → expression of STAT6"),
        ("E6", "TRAF2 → binds → CD30"),
        ("R1", "This protein → refers to → TRAF2"),
    ],
)
def test_events_and_links_read_as_phrases(id, phrase):
    assert Phrases(paper("paper"))[id] == phrase


def test_unknown_types_and_roles_are_read_by_name():
    annotations = (
        Span("T1", "Gene", ((0, 3),)),
        Span("T2", "DNA_repair", ((4, 10),)),
        Event("E1", "DNA_repair", "T2", (Argument("Theme", "T1"), Argument("Helper2", "T1"))),
        Event("E2", "Cell_death", "T2"),
        Attribute("M1", "Speculation", "E2"),
    )
    phrases = Phrases(Document("name", "p53 repair", annotations))
    assert [phrases["E1"], phrases["E2"]] == ["DNA repair of p53 (helper: p53)", "possible cell death"]


def test_shared_parts_do_not_make_a_phrase_grow_without_end():
    events = [
        Event(f"E{n}", "Regulation", "E0", (Argument("Theme", f"E{n - 1}"), Argument("Cause", f"E{n - 1}")))
        for n in range(1, 60)
    ]
    assert len(Phrases(Document("name", "p53", (Span("E0", "Gene", ((0, 3),)), *events)))["E59"]) < 1000
