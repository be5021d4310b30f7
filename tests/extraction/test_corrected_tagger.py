"""Retraining a model that has a `Tagger`."""

from dataclasses import replace

import pytest

import eventmine
from eventmine.document import Coverage, Document
from eventmine.extraction.training.adaptation import adapt
from tests.written import marked

UNSEEN = "In HeLa cells, rapamycin lowered the expression of STAT3 and induced apoptosis."


@pytest.fixture(scope="module")
def base():
    return eventmine.load("pathway")


def entities(model, text=UNSEEN):
    return {(span.text, span.type) for span in model(text).entities}


def test_a_corpus_of_proteins_alone_leaves_the_other_types_as_they_are_tagged(base):
    texts = [f"Rapamycin and cisplatin induced apoptosis, and [STAT{n % 6 + 1}] rose on day {n}." for n in range(20)]
    model = adapt(base, [marked(text, name=text) for text in texts])
    assert entities(model) == entities(base) >= {("rapamycin", "Chemical"), ("STAT3", "Protein")}


def test_a_new_type_of_entity_is_learned_beside_the_tagger_s_own(base, tmp_path):
    lines = ["HeLa", "Jurkat", "HepG2", "MCF7", "U2OS"] * 3
    texts = [f"In [{line}] cells, the level rose {n}-fold." for n, line in enumerate(lines)]
    model = adapt(base, [marked(text, "Cell_line", text) for text in texts])
    model.save(tmp_path)
    assert entities(eventmine.load(tmp_path)) == entities(base) | {("HeLa", "Cell_line")}


def test_a_name_that_curators_always_reject_is_no_longer_tagged(base):
    corrections = []
    frames = [
        "Rapamycin induced apoptosis",
        "We saw apoptosis after autophagy",
        "Less apoptosis was seen with autophagy",
    ]
    for n, frame in enumerate(frames * 5):
        tagged = base(f"{frame} in {n} wells.")
        rejected = tuple(span for span in tagged.entities if span.text == "apoptosis")
        kept = tuple(span for span in tagged.entities if span not in rejected)
        corrections.append(Document(str(n), tagged.text, kept, True, coverage=Coverage((), rejected)))
    model = adapt(base, corrections)
    assert entities(base) - entities(model) == {("apoptosis", "Biological_process")}
    assert ("autophagy", "Biological_process") in entities(model, "Starvation caused autophagy.")


def test_a_project_s_own_names_for_genes_and_chemicals_take_the_place_of_the_tagger_s(base):
    pairs = zip(
        ["Ketoconazole", "Ritonavir", "Aspirin", "Imatinib"] * 2,
        ["CYP3A4", "PTGS2", "ABL1", "cyclooxygenases"] * 2,
        strict=True,
    )
    corrections = []
    for number, (drug, enzyme) in enumerate(pairs):
        document = marked(f"[{drug}] blocked [{enzyme}] in {number} patients.", name=str(number))
        types = zip(document.entities, ("Drug", "Enzyme"), strict=True)
        corrections.append(document.with_annotations(replace(span, type=type) for span, type in types))
    found = entities(adapt(base, corrections), "Gefitinib bound EGFR and induced apoptosis.")
    assert found == {("Gefitinib", "Drug"), ("EGFR", "Enzyme"), ("apoptosis", "Biological_process")}


def test_a_model_without_weights_for_word_vectors_only_adds_to_the_tagger(base, monkeypatch):
    """As version 0.3 trained them."""
    texts = [f"In [HeLa] cells, the level of [STAT3] rose {number}-fold." for number in range(15)]
    with monkeypatch.context() as patch:
        patch.setattr("eventmine.extraction.corrected_tagger._dense_features", lambda base, candidates, marks: marks)
        model = adapt(base, [marked(text, "Reagent", text) for text in texts])
    assert entities(model) == entities(base) | {("HeLa", "Reagent")}
