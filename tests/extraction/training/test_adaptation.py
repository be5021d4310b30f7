"""Retraining on reviews that are not finished, and on identifiers."""

from dataclasses import replace

import pytest

import eventmine
from benchmarks.learning import only_adding
from eventmine.document import Argument, Coverage, Event, Normalization, Span
from eventmine.extraction.training.adaptation import BaseCorpus, adapt
from eventmine.scoring import evaluate
from tests.written import marked, phrases


def with_added(document, type, word, theme):
    """The document as a curator leaves it who adds this one event and judges nothing else."""
    start = document.text.index(word)
    trigger = Span("T99", type, ((start, start + len(word)),))
    event = Event("E99", type, trigger.id, (Argument("Theme", theme),))
    return replace(document, annotations=(*document.entities, trigger, event), coverage=Coverage())


@pytest.mark.corpora
def test_a_curator_who_only_adds_events_gets_precise_suggestions_of_the_added_kinds(ge, shared):
    documents = list(eventmine.read(*sorted((shared / "corpora" / "pc13" / "train").glob("*.txt"))[:45]))
    reviewed, unseen = documents[:15], documents[15:]
    untagged = replace(ge, config=replace(ge.config, tag_entities=False))
    model = adapt(untagged, list(map(only_adding, reviewed, ge.pipe(reviewed))))
    scores = evaluate(unseen, model.pipe(unseen)).total
    assert scores.precision > 52 and scores.recall > 25


def test_adding_one_kind_of_event_leaves_the_suggestions_beside_it_alone(ge):
    texts = [f"[IL-{n}] misfolds after [TRAF{n}] binds to [CD40]. The cells expressed [CD{n}]." for n in range(1, 9)]
    added = [with_added(marked(text, name=text), "Misfolding", "misfolds", "T1") for text in texts]
    unseen = marked("Monocytes expressed [CD14]. [STAT6] misfolds when [JAK1] binds to [SOCS1].")
    assert phrases(adapt(ge, added)(unseen)) == phrases(ge(unseen)) | {"Misfolding(Theme=STAT6)"}


def test_a_chosen_identifier_is_given_to_the_same_name_in_other_text(ge, tmp_path):
    base = replace(ge, config=replace(ge.config, entity_kinds=True, tag_entities=False))
    reviewed = marked("[ER] was phosphorylated.")
    chosen = Normalization("N1", "Reference", "T1", "HGNC:3468", layer=reviewed.entities[0].layer)
    reviewed = replace(reviewed, annotations=(*reviewed.annotations, chosen), coverage=Coverage())
    adapt(base, [reviewed]).save(tmp_path)

    def identifiers(model):
        return [found.identifier for found in model(marked("The cells expressed [ER].")).all(Normalization)]

    assert "HGNC:3468" in identifiers(eventmine.load(tmp_path))
    assert "HGNC:3468" not in identifiers(base)


def test_pathway_is_retrained_against_a_base_corpus(samples):
    pathway = eventmine.load("pathway")
    texts = [f"[IL-{n}] misfolds slowly. [MEK{n}] phosphorylates [ERK2]." for n in range(1, 9)]
    added = [with_added(marked(text, name=text), "Misfolding", "misfolds", "T1") for text in texts]
    model = adapt(pathway, added, BaseCorpus.prepare(pathway, samples[:2]))
    unseen = marked("[STAT6] misfolds rapidly. [JAK1] phosphorylates [STAT1].")
    assert phrases(model(unseen)) >= {"Misfolding(Theme=STAT6)", "Phosphorylation(Theme=STAT1, Cause=JAK1)"}


def test_a_base_corpus_may_name_its_entities_otherwise(ge, samples):
    def renamed(document):
        types = {"Protein": "Gene_or_gene_product"}
        return document.with_annotations(replace(a, type=types.get(a.type, a.type)) for a in document.annotations)

    base = replace(ge, config=replace(ge.config, entity_kinds=True, tag_entities=False))
    own, other = (
        adapt(base, samples[:1], BaseCorpus.prepare(base, corpus)).detectors["arguments"]
        for corpus in (samples[1:4], [renamed(document) for document in samples[1:4]])
    )
    assert own.hashed.nnz and (own.hashed != other.hashed).nnz == 0
