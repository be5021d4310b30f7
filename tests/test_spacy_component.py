import pytest
import spacy
from spacy.tokens import Doc

import eventmine.spacy_component


def pipeline(*patterns, **config):
    nlp = spacy.blank("en")
    if patterns:
        nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": text} for text, label in patterns])
    nlp.add_pipe("eventmine", config={"model": "ge"} | config)
    return nlp


def bindings(doc):
    return [[theme.text for theme in event.role("Theme")] for event in doc._.events if event.type == "Binding"]


def test_it_leaves_events_and_statements_on_the_doc():
    text = "🧬 TRAF2 binds to CD40."
    doc = pipeline()(text)
    assert bindings(doc) == [["TRAF2", "CD40"]]
    assert doc._.events == eventmine.load("ge")(text).events
    assert [statement.effect for statement in doc._.statements] == ["binds"]
    assert [(span.text, span.label_) for span in doc.spans["eventmine"]] == [
        ("TRAF2", "Protein"),
        ("CD40", "Protein"),
        ("binds", "Binding"),
    ]
    assert doc.ents == ()


@pytest.mark.parametrize("label", ["Protein", "PROTEIN", "GENE_OR_GENE_PRODUCT", "GGP"])
def test_it_uses_the_pipelines_entities_and_tags_the_rest(label):
    text = "The sonic porcupine binds to CD40."
    assert bindings(pipeline()(text)) != [["sonic porcupine", "CD40"]]
    doc = pipeline(("sonic porcupine", label))(text)
    assert bindings(doc) == [["sonic porcupine", "CD40"]]
    assert [(entity.text, entity.label_) for entity in doc.ents] == [("sonic porcupine", label)]


def test_an_untyped_mention_does_not_hide_a_protein():
    assert bindings(pipeline(("TRAF2 binds", "ENTITY"))("TRAF2 binds to CD40.")) == [["TRAF2", "CD40"]]


def test_its_own_tagger_can_be_switched_off():
    doc = pipeline(("TRAF2", "GENE"), tag_entities=False)("TRAF2 binds to CD40.")
    assert [entity.text for entity in doc._.eventmine.entities] == ["TRAF2"]


def test_docs_and_pipelines_can_be_saved(tmp_path):
    pipeline().to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    docs = [Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in nlp.pipe(["TRAF2 binds to CD40.", "", "Nothing."])]
    assert [bindings(doc) for doc in docs] == [[["TRAF2", "CD40"]], [], []]
    assert nlp.make_doc("TRAF2 binds to CD40.")._.events == ()
