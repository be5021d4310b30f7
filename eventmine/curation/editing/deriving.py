"""Derives a review's statements sentence by sentence, so that an edit costs only the sentences that it changed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from math import inf

from eventmine.curation.editing.annotation_set import reach
from eventmine.document import Annotation, Document, Event, Link, Range, Span
from eventmine.statements.derivation import derive_statements
from eventmine.statements.meanings import Meanings, TypeMeaning
from eventmine.statements.statement import Statement

_FrozenMeanings = frozenset[tuple[str, TypeMeaning]]


def statements_by_sentence(paper: Document, annotations: Iterable[Annotation], meanings: Meanings) -> list[Statement]:
    """As `derive_statements` gives them for all these annotations, whose ids must differ."""
    sentences = paper.sentences or ((0, len(paper.text)),)
    return list(_statements(paper.text, sentences, frozenset(meanings.items()), tuple(annotations)))


def sentence_index(sentences: tuple[Range, ...], offset: int) -> int:
    return max(bisect_right(sentences, (offset, inf)) - 1, 0)


@lru_cache(maxsize=16)
def _statements(
    text: str, sentences: tuple[Range, ...], meanings: _FrozenMeanings, annotations: tuple[Annotation, ...]
) -> list[Statement]:
    """Cached, since an edit starts from what the last one gave, and accepting changes no statement."""
    by_id = {annotation.id: annotation for annotation in annotations}

    def start(id: str) -> int:
        annotation = by_id[id]
        return annotation.start if isinstance(annotation, Span) else start(annotation.references[0])

    ranks = {id: rank for rank, id in enumerate(by_id)}
    structures, marks = defaultdict(list), defaultdict(list)
    for id, annotation in by_id.items():
        if isinstance(annotation, Event | Link):
            structures[sentences[sentence_index(sentences, start(id))]].append(id)
        else:
            for target in annotation.references:
                marks[target].append(id)

    derive = _deriver(text, sentences, meanings)
    statements: list[Statement] = []
    for sentence, ids in sorted(structures.items()):
        needed = reach(ids, lambda id: (*by_id[id].references, *marks.get(id, ())))
        statements += derive(sentence, tuple(by_id[id] for id in sorted(needed, key=ranks.__getitem__)))
    return statements


@lru_cache(maxsize=8)
def _deriver(
    text: str, sentences: tuple[Range, ...], meanings: _FrozenMeanings
) -> Callable[[Range, tuple[Annotation, ...]], list[Statement]]:
    paper, table = Document("", text, sentences=sentences), dict(meanings)

    @lru_cache(maxsize=4000)
    def derive(sentence: Range, annotations: tuple[Annotation, ...]) -> list[Statement]:
        found = derive_statements(replace(paper, annotations=annotations), table)
        return [statement for statement in found if statement.sentence == sentence]

    return derive
