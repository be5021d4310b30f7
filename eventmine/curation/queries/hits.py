"""Sentences as results: quoted, with their words marked."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, and_, false, func, or_, select

from eventmine.curation.editing.annotation_set import State
from eventmine.curation.queries.names import find_folded
from eventmine.curation.store.tables import contents, documents, sentences
from eventmine.document import Range


class Hit(NamedTuple):
    """`id` is the annotation to open, if the sentence has one. `marks` are ranges of `sentence` to highlight.

    `type` is the annotation's type, or a statement in words. `number` counts the document's sentences from 0.
    """

    document: str
    id: str | None
    type: str | None
    sentence: str
    marks: tuple[Range, ...]
    state: State | None
    number: int = 0


def quote(connection: Connection, places: Iterable[Sequence[int]]) -> dict[tuple[int, ...], Row[Any]]:
    """The sentences at these pairs of a document's id and a sentence's number."""
    words = func.substr(contents.c.text, sentences.c.start + 1, sentences.c.stop - sentences.c.start).label("words")
    query = select(sentences.c.document_id, sentences.c.number, sentences.c.start, documents.c.name, words)
    query = query.select_from(sentences.join(documents).join(contents))
    rows = connection.execute(query.where(among(sentences.c.document_id, sentences.c.number, places)))
    return {(row.document_id, row.number): row for row in rows}


def among(first: ColumnElement[int], second: ColumnElement[int], pairs: Iterable[Sequence[int]]) -> ColumnElement[bool]:
    return or_(false(), *(and_(first == pair[0], second == pair[1]) for pair in pairs))


def marked(sentence: Row[Any], offsets: str = "", text: str = "") -> Hit:
    """A quoted sentence with marks on the folded `text`, and on `offsets`: starts and ends in the whole document."""
    edges = [int(offset) - sentence.start for offset in offsets.split()]
    ranges = zip(edges[::2], edges[1::2], strict=True)
    marks = {(start, end) for start, end in ranges if 0 <= start < end <= len(sentence.words)}
    if text:
        marks.update(find_folded(sentence.words, text))

    apart: list[Range] = []
    for start, end in sorted(marks):
        if apart and start < apart[-1][1]:
            start, end = apart[-1][0], max(end, apart.pop()[1])
        apart.append((start, end))
    return Hit(sentence.name, None, None, sentence.words, tuple(apart), None, sentence.number)
