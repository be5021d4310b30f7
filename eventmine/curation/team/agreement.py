"""How far curators agree, and where they differ."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

from sqlalchemy import func, select

from eventmine.curation.editing.annotation_set import STANDING, as_filed
from eventmine.curation.reviews import ReviewTransaction
from eventmine.curation.store.records import SHARED, load_record, stream_records
from eventmine.curation.store.tables import documents, reviews
from eventmine.curation.team.consensus import combine
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.scoring import Scores, score


class Agreement(NamedTuple):
    """The core task's scores on the documents that both have finished, with the first curator as gold."""

    curators: tuple[str, str]
    documents: int
    scores: Scores


class Difference(NamedTuple):
    """`document` holds what any curator kept, and `id` is the annotation in it that they differ on."""

    document: Document
    id: str
    kept_by: tuple[str, ...]
    not_by: tuple[str, ...]


def agreements(workspace: Workspace) -> list[Agreement]:
    """For each pair of curators. Settling a document later does not change their independent reviews."""
    query = select(reviews.c.document_id).join(documents).where(reviews.c.finished, reviews.c.curator != SHARED)
    query = query.where(~documents.c.deleted).group_by(reviews.c.document_id).having(func.count() > 1)
    scores: defaultdict[tuple[str, str], Scores] = defaultdict(Scores)
    counts: Counter[tuple[str, str]] = Counter()
    with workspace.reading() as connection:
        for record in stream_records(connection, connection.scalars(query).all()):
            finished = {
                name: record.paper.with_annotations(map(as_filed, annotation_set.having(*STANDING)))
                for name, annotation_set in record.annotation_sets.items()
                if annotation_set.finished
            }
            for pair in combinations(sorted(finished), 2):
                scores[pair] += score(finished[pair[0]], finished[pair[1]])
                counts[pair] += 1
    return [Agreement(pair, counts[pair], scores[pair]) for pair in sorted(scores)]


def differences(workspace: Workspace, name: str) -> list[Difference]:
    """What one curator kept and another denied, in text order. An event's trigger is not listed beside it."""
    with workspace.reading() as connection:
        record = load_record(connection, name)
    if len(record.annotation_sets) < 2:
        return []
    settled = combine(record.annotation_sets, record.paper.sentences)
    document = record.paper.with_annotations(map(as_filed, settled.annotation_set.having(*STANDING)))
    return [
        Difference(document, id, *settled.disputes[id])
        for id in settled.annotation_set.pending
        if id in settled.disputes
    ]


def start_settling(workspace: Workspace, name: str, curator: str) -> None:
    """From now on the document's curators share one review, in which their differences are suggestions."""
    with workspace.writing() as connection:
        record = load_record(connection, name)
        if SHARED in record.reviews:
            return
        if len(record.annotation_sets) < 2:
            raise EventMineError(f"{name} has not been reviewed by two curators, so there is nothing to settle.")
        annotation_set = combine(record.annotation_sets, record.paper.sentences).annotation_set
        ReviewTransaction(connection, record, curator, SHARED).begin(
            annotation_set, f"Began to settle the reviews by {', '.join(record.annotation_sets)}"
        )
