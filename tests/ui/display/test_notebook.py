"""The drawing by itself, as a notebook shows it."""

import random
import subprocess
import sys
from itertools import islice

import pytest
from playwright.sync_api import expect

from eventmine.display.notebook import html
from eventmine.document import Argument, Attribute, Document, Equivalence, Event, Link, Span
from eventmine.formats import read
from tests.ui.editor.desk import collisions
from tests.ui.editor.paper import paper


def tangle(seed):
    """Far denser than any real document: spans that nest, overlap and break off, and events on any of them."""
    rng = random.Random(seed)
    words = ["a", "of", "IL-2", "binds", "😀", "phosphorylation", "Stop.\nNew", "ACGT" * 30]
    text = " ".join(rng.choices(words, [9, 9, 9, 9, 2, 4, 2, 0.3], k=70))
    types = ["X", "Protein", "Positive_regulation", "A_type_with_a_very_long_name_indeed"]
    spans = []
    for number in range(40):
        first = rng.randrange(len(text) - 60)
        ends = sorted(rng.sample(range(first, first + rng.choice([6, 15, 60])), rng.choice([2, 2, 2, 4])))
        spans.append(Span(f"T{number}", rng.choice(types), tuple(zip(ends[::2], ends[1::2], strict=True))))
    entities, events = spans[:25], []
    for number in range(25):
        trigger, targets = rng.choice(spans[25:]), rng.choices([*entities, *events], k=rng.choice([0, 1, 2, 2, 12]))
        arguments = tuple(Argument(rng.choice(["Theme", "Participant2"]), each.id) for each in targets)
        events.append(Event(f"E{number}", trigger.type, trigger.id, arguments))
    marks = [Attribute(f"M{n}", rng.choice(["Negation", "Speculation"]), rng.choice(events).id) for n in range(8)]
    links = [
        Link(f"R{n}", "Coref", (Argument("Anaphora", one.id), Argument("Antecedent", other.id)))
        for n, (one, other) in enumerate(rng.sample(entities, 2) for _ in range(4))
    ]
    equivalence = Equivalence("*", "Equiv", tuple(each.id for each in rng.sample(entities, 3)))
    return Document(str(seed), text, (*spans, *events, *marks, *links, equivalence))


def assert_drawn_cleanly(page, documents, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.set_content("".join(map(html, documents)))
    expect(page.locator(".rv-drawing:has(.rv-sentence)")).to_have_count(len(documents))
    drawn = page.locator("[data-id]").evaluate_all("nodes => nodes.map((node) => node.dataset.id)")
    assert sorted(drawn) == sorted(each.id for document in documents for each in document.annotations)
    assert collisions(page) == []


@pytest.mark.browser
@pytest.mark.parametrize("width", [520, 1200])
def test_every_annotation_is_drawn_once_and_no_label_covers_another(page, sample_docs, width):
    assert_drawn_cleanly(page, [*read(sample_docs), paper("paper"), *map(tangle, range(6))], width)


@pytest.mark.browser
@pytest.mark.corpora
def test_no_label_covers_another_in_the_public_corpora(page, shared):
    corpora = ("ge11", "id11", "cg13", "epi11", "coref11")
    assert_drawn_cleanly(
        page, [each for name in corpora for each in islice(read(shared / "corpora" / name / "devel"), 4)], 900
    )


@pytest.mark.browser
def test_markup_stays_text_in_a_notebook(page):
    text = "</script><!-- <img src=x> & binds"
    page.set_content(html(Document("name", text, (Span("T1", "<b>", ((0, 9),)),))))
    expect(page.locator(".rv-words")).to_have_text(text)
    expect(page.locator('[data-id="T1"]')).to_have_text("<b>")
    expect(page.locator("img, b")).to_have_count(0)


def test_a_notebook_does_not_import_streamlit():
    code = "import sys, eventmine.display.notebook; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
