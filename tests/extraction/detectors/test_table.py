"""A detector that is one class and one line in the table is trained, saved, run and retrained."""

from itertools import pairwise

import numpy as np

import eventmine
from eventmine.document import Argument, Link
from eventmine.extraction.detectors import features
from eventmine.extraction.detectors.candidates import Detector, Facts, Questions
from eventmine.extraction.detectors.table import DETECTORS
from eventmine.extraction.training.adaptation import adapt
from eventmine.extraction.training.from_corpus import train
from tests.written import marked


def neighbours(batch):
    """Each two entities that follow each other in a sentence, with their document's number and their ids."""
    return {
        (first, second): (batch.document_of(first), batch.entities[first][0].id, batch.entities[second][0].id)
        for first, second in pairwise(sorted(batch.entities))
        if second in batch.sentence(first)
    }


def relation(id, first, second):
    return Link(id, "Listed", (Argument("Arg1", first), Argument("Arg2", second)))


class RelationCandidates(Detector):
    stage = "relations"

    def __init__(self, batch, schema):
        self.batch, self.schema, self.items = batch, schema, list(neighbours(batch))
        self.tokens, self.ends = np.array(self.items, np.int64).reshape(-1, 2).T

    @classmethod
    def propose(cls, detection):
        return cls(detection.batch, detection.schema)

    @staticmethod
    def labels_of(schema):
        return ("Listed",)

    def _groups(self):
        return {"the words between": features.pair_ngrams("listed", self.batch, self.tokens, self.ends)}

    def questions(self):
        return Questions(np.column_stack([self.tokens, self.ends]), [()] * len(self))

    @classmethod
    def facts(cls, batch, schema):
        facts = Facts()
        for item, (number, *ids) in neighbours(batch).items():
            facts.true[item] = {link.type for link in batch.documents[number].links if link.references == tuple(ids)}
        return facts

    def annotator(self, probabilities):
        places = neighbours(self.batch)
        found = [places[self.items[row]] for row in np.flatnonzero(probabilities[:, 0] > 0.5)]
        return lambda written: [
            relation(written.fresh_id("R"), *ids)
            for number, *ids in found
            if number == written.document and not written.near_misses
        ]


def listed(document):
    links = (link for link in document.links if link.type == "Listed")
    return [tuple(document.quote(document[id]) for id in link.references) for link in links]


def test_a_new_detector_needs_only_a_line_in_the_table(samples, small, tmp_path):
    lessons = []
    for noun in ("cells", "mice", "rats", "flies", "worms", "patients"):
        lesson = marked(f"In {noun}, [A] as well as [B] rose without [C].")
        lessons.append(lesson.with_annotations([*lesson.entities, relation("R1", "T1", "T2")]))
    unseen = marked("In yeast, [X] as well as [Y] rose without [Z].")

    DETECTORS.append(RelationCandidates)
    try:
        train([*samples[:2], *lessons]).save(tmp_path / "model")
        assert listed(eventmine.load(tmp_path / "model")(unseen)) == [("X", "Y")]
        assert listed(small(unseen)) == []
        assert listed(adapt(small, lessons)(lessons[0])) == [("A", "B")]
    finally:
        DETECTORS.remove(RelationCandidates)
