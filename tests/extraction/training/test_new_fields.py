"""What a base model's knowledge is worth in a field with other types, or another use for its names."""

from dataclasses import replace

import pytest

import eventmine
from eventmine.document import Argument, Event, Span
from eventmine.extraction.config import Config
from eventmine.extraction.thesaurus import Thesaurus
from eventmine.extraction.training import joint
from eventmine.extraction.training.adaptation import adapt
from tests.curation.drugs import study
from tests.extraction.pharmacology import link, said, typed
from tests.written import marked, phrases


@pytest.fixture(scope="module")
def pathway():
    model = eventmine.load("pathway")
    return replace(model, config=replace(model.config, tag_entities=False))


def finished(text, type, word, role="Theme"):
    """A sentence whose one event is of this type, on this word, with the first entity in this role."""
    document = marked(text, name=text)
    start = document.text.index(word)
    trigger = Span("T99", type, ((start, start + len(word)),))
    event = Event("E1", type, trigger.id, (Argument(role, "T1"),))
    return document.with_annotations([*document.entities, trigger, event])


@pytest.mark.parametrize("name", ["Making", "Transcription"])
def test_a_type_under_another_name_is_found_on_words_that_the_corrections_lack(pathway, name, tmp_path):
    texts = [f"The expression of [IL-{n}] was measured on day {n}. The cells were then washed." for n in range(1, 25)]
    adapt(pathway, [finished(text, name, "expression") for text in texts]).save(tmp_path)
    found = eventmine.load(tmp_path)(marked("We measured the production of [TNF] by monocytes."))
    assert phrases(found) == {f"{name}(Theme=TNF)"}


def cell_biology():
    """A field in which cells move and die. Nothing but the word tells the sentences apart."""
    words = {
        "Moving": ["migration", "motility", "movement", "locomotion"],
        "Dying": ["apoptosis", "death", "killing", "anoikis"],
        None: ["shape", "colour", "weight", "history"],
    }
    corpus = []
    for type, own in words.items():
        for number, word in enumerate(own * 3):
            text = f"On day {number}, we saw the {word} of [HL{number}]."
            corpus.append(finished(text, type, word) if type else marked(text, name=text))
    return corpus


@pytest.mark.parametrize("learn", [adapt, lambda base, corpus: eventmine.train(corpus, stack=[base])])
def test_a_new_type_is_found_on_other_words_of_like_meaning(pathway, learn, tmp_path, monkeypatch):
    learn(pathway, cell_biology()).save(tmp_path)
    monkeypatch.delattr(Thesaurus, "bundled")  # a saved model has its own
    text = "We saw the homing of [U937]. We saw the demise of [A549]. We saw the size of [PC3]."
    found = eventmine.load(tmp_path)(marked(text))
    assert phrases(found) == {"Moving(Theme=U937)", "Dying(Theme=A549)"}


@pytest.mark.corpora
def test_twenty_documents_of_a_new_field_keep_their_accuracy(pathway, shared):
    learned_from, unseen = joint.split(list(eventmine.read(shared / "corpora" / "cg13" / "train")))
    model = adapt(pathway, learned_from[:20])
    assert eventmine.evaluate(unseen, model.pipe(unseen)).total.f > 48


def test_a_role_under_another_name_is_told_apart_in_constructions_that_the_corrections_lack(pathway):
    corpus = [
        finished(f"The expression of [IL-{n}] was measured beside [CD{n}].", "Making", "expression", "Product")
        for n in range(1, 25)
    ]
    text = "Cells that were treated with [TNF] showed [MMP9] expression. [MMP2] is expressed after [EGF]."
    found = adapt(pathway, corpus)(marked(text), threshold=0.05)
    assert phrases(found) == {"Making(Product=MMP9)", "Making(Product=MMP2)"}


def related(text, type):
    document = typed(text, name=text)
    drug, enzyme = sorted(document.entities, key=lambda span: span.type)
    return document.with_annotations([*document.entities, *([link("R1", type, drug.id, enzyme.id)] if type else [])])


def test_a_relation_is_found_in_other_words_that_have_the_same_effect(pathway):
    corpus = []
    for number, letter in enumerate("abcdefgh"):
        corpus += [
            related(f"[{letter}linib] decreased the expression of [AK{number}].", "Lowers"),
            related(f"[{letter}linib] increased the expression of [BK{number}].", "Raises"),
            related(f"[{letter}linib] was given before [CK{number}] was measured.", None),
        ]
    unseen = typed("[KIT] levels were suppressed by [zorinib]. [SRC] production was stimulated by [fenib].")
    assert said(adapt(pathway, corpus)(unseen)) == {("Lowers", "zorinib", "KIT"), ("Raises", "fenib", "SRC")}


def test_a_value_is_learned_from_one_word_in_a_small_corpus():
    model = eventmine.train([study(number) for number in (*range(12), 12, 14, 16)], Config(tag_entities=False))
    for gold in (study(21), study(22)):
        found = model(gold.with_annotations(gold.entities))
        assert [mark.value for mark in found.attributes] == [mark.value for mark in gold.attributes]
