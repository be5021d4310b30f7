"""How far curators' independent reviews agree, pair by pair and all together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, func, select

from eventmine.curation.editing.annotation_set import KEPT, AnnotationSet, as_filed
from eventmine.curation.store.records import SHARED, Record, stream_records
from eventmine.curation.store.tables import documents, reviews
from eventmine.curation.workspace import Workspace, read_schema
from eventmine.document import Document, Span, without_dangling
from eventmine.progress import Progress, silent
from eventmine.scoring.concordance import Concordance
from eventmine.scoring.mutual import compare

Curators = tuple[str, str]


class PairAgreement(NamedTuple):
    """On the documents that both have finished. The names are in alphabetical order, as in the counts."""

    curators: Curators
    documents: int
    concordance: Concordance


@dataclass(frozen=True)
class TeamAgreement:
    """Of the `documents` with two finished reviews or more, `blind` had no suggestions. `pooled` adds the pairs up."""

    documents: int
    blind: int
    pairs: list[PairAgreement]
    pooled: Concordance


class _Compared(NamedTuple):
    """One document's result, which holds while its `version` is the same."""

    version: object
    pairs: dict[Curators, Concordance]


# By document id. The Agreement page asks again at every click, and few documents have changed by then.
_REMEMBERED: WeakKeyDictionary[Workspace, dict[int, _Compared]] = WeakKeyDictionary()


def measure_agreement(
    workspace: Workspace,
    blind_only: bool = False,
    hidden: Container[str] = (),
    progress: Progress = silent,
) -> TeamAgreement:
    """Compare every two finished reviews of a document. Settling it later does not change them.

    Parameters
    ----------
    blind_only
        Only the documents that were annotated without suggestions.
    hidden
        The names of documents to leave out.
    """
    with workspace.reading() as connection:
        rows = [row for row in _reviewed_twice(connection) if row.name not in hidden and (row.blind or not blind_only)]
        compared = list(_compared(workspace, connection, rows, progress))

    by_pair: defaultdict[Curators, Concordance] = defaultdict(Concordance)
    in_common: Counter[Curators] = Counter()
    for document in compared:
        for curators, concordance in document.pairs.items():
            by_pair[curators].add(concordance)
            in_common[curators] += 1

    pooled = Concordance()
    for concordance in by_pair.values():
        pooled.add(concordance)
    pairs = [PairAgreement(curators, in_common[curators], by_pair[curators]) for curators in sorted(by_pair)]
    return TeamAgreement(len(compared), sum(row.blind for row in rows), pairs, pooled)


def _reviewed_twice(connection: Connection) -> Sequence[Any]:
    finished = select(reviews.c.document_id).where(reviews.c.finished, reviews.c.curator != SHARED)
    twice = finished.group_by(reviews.c.document_id).having(func.count() > 1)
    query = select(documents.c.id, documents.c.name, documents.c.revision, documents.c.blind)
    return connection.execute(query.where(documents.c.id.in_(twice), ~documents.c.deleted)).all()


def _compared(
    workspace: Workspace, connection: Connection, rows: Sequence[Any], progress: Progress
) -> Iterator[_Compared]:
    remembered = _REMEMBERED.setdefault(workspace, {})
    symmetric = read_schema(connection).symmetric

    outdated = {}
    for row in rows:
        version, known = (row.revision, symmetric), remembered.get(row.id)
        if known and known.version == version:
            yield known
        else:
            outdated[row.id] = version

    for number, record in enumerate(stream_records(connection, list(outdated))):
        progress("Comparing reviews", number / len(outdated))
        result = _Compared(outdated[record.row.id], _compare_reviews(record, symmetric))
        remembered[record.row.id] = result
        yield result


def _compare_reviews(record: Record, symmetric: Collection[str]) -> dict[Curators, Concordance]:
    pairs = {}
    for curators in combinations(sorted(record.finished_reviews), 2):
        both = [record.finished_reviews[curator] for curator in curators]
        first, second = (_read_by_both(record.paper, review, both) for review in both)
        pairs[curators] = compare(first, second, symmetric)
    return pairs


def _read_by_both(paper: Document, review: AnnotationSet, both: Sequence[AnnotationSet]) -> Document:
    """A review without what stands in text that either curator left unread."""
    annotations = [as_filed(annotation) for annotation in review.having(*KEPT)]
    if any(either.skipped for either in both):
        spans = (annotation for annotation in annotations if isinstance(annotation, Span))
        unread = {span.id for span in spans if not all(either.covers(span.start) for either in both)}
        annotations = [annotation for annotation in annotations if annotation.id not in unread]
    return paper.with_annotations(without_dangling(annotations))
