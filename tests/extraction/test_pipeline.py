from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eventmine
from eventmine.document import ANAPHOR, ANTECEDENT, COREFERENCE, MENTION, Argument, Layer, Link, Span
from eventmine.encoder.inputs import LONGEST
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import BUNDLED, HOME
from eventmine.extraction.preparation import prepare
from eventmine.formats import validate
from eventmine.scoring import evaluate
from tests.written import marked, phrases


@pytest.mark.parametrize(
    ("model", "text", "phrase"),
    [
        ("ge", "[TRAF2] binds to [CD40].", "Binding(Theme=TRAF2, Theme2=CD40)"),
        ("ge", "[TRAF2] did not bind to [CD40].", "Negation Binding(Theme=TRAF2, Theme2=CD40)"),
        (
            "ge",
            "[IL-4] induced the phosphorylation of [STAT6].",
            "Positive_regulation(Theme=Phosphorylation(Theme=STAT6), Cause=IL-4)",
        ),
        ("ge", "[STAT6] was phosphorylated on tyrosine.", "Phosphorylation(Theme=STAT6, Site=tyrosine)"),
        ("ge", "[STAT3] was purified. Its phosphorylation rose.", "Phosphorylation(Theme=STAT3)"),
        ("epi", "[Histone H3] was acetylated at lysine 9.", "Acetylation(Theme=Histone H3, Site=lysine 9)"),
        ("id", "The expression of [phoP] rose during infection.", "Process()"),
    ],
)
def test_bundled_models_find(model, text, phrase):
    assert phrase in phrases(eventmine.load(model)(marked(text)))


def test_raw_text_is_tagged_but_given_entities_are_final(ge):
    tagged = ge("TRAF2 binds to CD40.")
    assert phrases(tagged) == {"Binding(Theme=TRAF2, Theme2=CD40)"}
    assert [(tagged.quote(span), span.confidence > 0.5) for span in tagged.entities] == [
        ("TRAF2", True),
        ("CD40", True),
    ]
    assert ge(marked("TRAF2 binds to CD40.")).annotations == ()
    given = marked("TRAF2 binds to [CD40].")
    assert ge(given).entities == given.entities


def test_overlapping_entities_can_each_be_an_argument():
    document = marked("These cells express [salKR].")
    inner = Span("T2", "Protein", ((document.entities[0].start, document.entities[0].end - 1),), layer=Layer.ENTITIES)
    operon = replace(document.entities[0], type="Regulon-operon")
    found = eventmine.load("id")(document.with_annotations([operon, inner]), threshold=0)
    assert {"Gene_expression(Theme=salKR)", "Gene_expression(Theme=salK)"} <= phrases(found)


def test_a_curators_link_replaces_the_resolvers(ge):
    document = marked("[STAT3] was purified with [JAK2]. Its phosphorylation rose.")
    start = document.text.index("Its")
    for entity in document.entities:
        mentions = [
            Span(id, MENTION, fragments, layer=Layer.COREFERENCE)
            for id, fragments in (("T8", ((start, start + 3),)), ("T9", entity.fragments))
        ]
        link = Link("R1", COREFERENCE, (Argument(ANAPHOR, "T8"), Argument(ANTECEDENT, "T9")), layer=Layer.COREFERENCE)
        found = phrases(ge(document.with_annotations([*document.entities, *mentions, link])))
        assert {each for each in found if each.startswith("Phos")} == {
            f"Phosphorylation(Theme={document.quote(entity)})"
        }


def test_the_threshold_moves_events_to_near_misses(ge, samples):
    usual, strict = ge(samples[0]), ge(samples[0], threshold=0.9)
    assert 0 < len(strict.events) < len(usual.events)
    assert min(event.confidence for event in strict.events) >= 0.9
    assert phrases(usual) <= phrases(strict.with_annotations([*strict.annotations, *strict.near_misses]))
    with pytest.raises(EventMineError, match="from 0 to 1"):
        ge("text", threshold=50)


def test_reasons_give_the_path(ge):
    [event] = ge(marked("We measured phosphorylation of [STAT6].")).events
    assert "phosphorylation –prep_of→ STAT6" in event.reasons[1]


def test_results_do_not_depend_on_the_batch(ge, samples):
    raw = [replace(each, annotations=(), entities_given=False) for each in samples[:3]]
    documents = [*samples, *raw]
    assert list(ge.pipe(documents[::-1]))[::-1] == [ge(each) for each in documents]


WORDS = [
    "[A]",
    "[B]",
    "[C]",
    "its",
    "expression",
    "binds",
    "inhibits",
    "induced",
    "by",
    "of",
    "and",
    "not",
    ",",
    ".",
    "\n",
    "phosphorylation",
    "Ser9",
    "which",
    "-",
    "(",
    "😀",
]


@given(
    st.sampled_from(BUNDLED), st.lists(st.sampled_from(WORDS), max_size=30), st.sampled_from([0, None]), st.booleans()
)
def test_output_is_always_valid(models, name, words, threshold, entities_given):
    document = marked(" ".join(words))
    model = models[name]
    found = model(document if entities_given else document.text, threshold)
    everything = found.with_annotations([*found.annotations, *found.near_misses])
    validate(found)
    validate(replace(everything, near_misses=()))
    for event in everything.events:
        assert model.schema.faults(everything, event) == []
        assert 0 <= event.confidence <= 1


@pytest.fixture(scope="module")
def models():
    return {name: eventmine.load(name) for name in BUNDLED}


def test_a_sentence_longer_than_the_encoder_is_windowed(ge):
    document = marked(f"In {'oligodendroglioma ' * 60}[P1] bound, and the cells expressed [END].")
    batch = prepare([document], ge.schema, ge.config)
    assert len(batch.sentences) == 1 and len(batch.words) * 4 > LONGEST  # the long word has four pieces or more
    assert np.abs(ge.encoder.vectors(batch)).sum(axis=1).min() > 0
    assert "Gene_expression(Theme=END)" in phrases(ge(document))


def test_bundled_models_fit_their_budget():
    sizes = [path.stat().st_size for path in HOME.rglob("*") if path.is_file()]
    assert sum(sizes) < 100e6 and max(sizes) < 45e6  # PyPI takes a wheel of 100 MB, and they pack to about four fifths


@pytest.mark.corpora
@pytest.mark.parametrize(
    ("model", "corpus", "task", "target"),
    [("ge", "ge11", "core", 62.5), ("epi", "epi11", "full", 68), ("id", "id11", "full", 58)],
)
def test_bundled_models_keep_their_accuracy(shared, model, corpus, task, target):
    gold = list(eventmine.read(shared / "corpora" / corpus / "devel"))
    assert evaluate(gold, eventmine.load(model).pipe(gold), task).total.f >= target


def test_gene_names_are_found_inside_tokens(ge):
    found = ge("CD4+CD25hi cells were stimulated with anti-CD28 antibody, and PU.1 was induced.")
    assert [found.quote(span) for span in found.entities] == ["CD4", "CD25", "CD28", "PU.1"]
