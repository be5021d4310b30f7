"""The bundled classes of event words, and how a word finds its class."""

import pytest

import eventmine
from eventmine.extraction.preparation import prepare
from eventmine.extraction.thesaurus import Thesaurus
from tests.written import marked

THESAURUS = Thesaurus.bundled()
CLASSES = [(name, entries.split()) for family in THESAURUS.families.values() for name, entries in family.items()]


def test_an_entry_has_one_class():
    entries = [entry for _, own in CLASSES for entry in own]
    assert len(entries) == len(set(entries)) > 1000
    assert all(entry.strip("-").isalpha() and entry.islower() for entry in entries)


@pytest.mark.parametrize(
    "prefix, word, lemma, expected",
    [
        ("", "motility", "motility", "migration"),
        ("", "demethylated", "demethylate", "demethylation"),  # not methylation
        ("", "hyperphosphorylated", "hyperphosphorylate", "phosphorylation"),
        ("", "internalised", "internalise", "uptake"),
        ("", "over-expression", "over-expression", "overexpression"),
        ("", "nephrectomy", "nephrectomy", "surgery"),
        ("", "actin", "actin", None),  # "act" is a whole word
        ("down", "regulated", "regulate", "decrease"),
        ("hypoxia", "induced", "induce", "induction"),
        ("", "a" * 100_000, "a" * 100_000, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_word_finds_its_class(prefix, word, lemma, expected):
    entry = THESAURUS.entry(word, lemma, prefix)
    assert next((name for name, entries in CLASSES if entry in entries), None) == expected


def test_words_of_a_class_have_the_same_features_and_those_of_a_family_some():
    model = eventmine.load("ge")
    text = "[TNF] reduced the cells' growth, down-regulated [IL-2] and blocked mice."
    batch = prepare([marked(text)], model.schema, model.config, None)
    features = dict(zip(batch.words, THESAURUS.features(batch, batch.active_tokens), strict=True))
    [lowered] = (word for word in features if word.endswith("regulated"))

    assert (features["reduced"] == features[lowered]).all()
    assert features["reduced"] @ features[lowered] > features["reduced"] @ features["blocked"]
    assert features["reduced"] @ features["blocked"] > features["reduced"] @ features["growth"]
    assert not features["mice"].any()
