"""Derives a review's statements sentence by sentence, so that an edit costs only the sentences that it changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from eventmine.curation.editing.annotation_set import reach
from eventmine.document import Annotation, Document, Event, Link, Range
from eventmine.statements.derivation import derive_statements
from eventmine.statements.meanings import Meanings, TypeMeaning
from eventmine.statements.statement import Statement


def statements_by_sentence(
    paper: Document, annotations: Iterable[Annotation], sentence_of: Callable[[str], Range], meanings: Meanings
) -> list[Statement]:
    """As `derive_statements` gives them for all these annotations, whose ids must differ."""
    by_id = {annotation.id: annotation for annotation in annotations}
    ranks = {id: rank for rank, id in enumerate(by_id)}
    structures, marks = defaultdict(list), defaultdict(list)
    for id, annotation in by_id.items():
        if isinstance(annotation, Event | Link):
            structures[sentence_of(id)].append(id)
        else:
            for target in annotation.references:
                marks[target].append(id)

    derive = _deriver(paper.text, paper.sentences, frozenset(meanings.items()))
    statements: list[Statement] = []
    for sentence, ids in sorted(structures.items()):
        needed = reach(ids, lambda id: (*by_id[id].references, *marks.get(id, ())))
        statements += derive(sentence, tuple(by_id[id] for id in sorted(needed, key=ranks.__getitem__)))
    return statements


@lru_cache(maxsize=8)
def _deriver(
    text: str, sentences: tuple[Range, ...], meanings: frozenset[tuple[str, TypeMeaning]]
) -> Callable[[Range, tuple[Annotation, ...]], list[Statement]]:
    paper, table = Document("", text, sentences=sentences), dict(meanings)

    @lru_cache(maxsize=4000)
    def derive(sentence: Range, annotations: tuple[Annotation, ...]) -> list[Statement]:
        found = derive_statements(replace(paper, annotations=annotations), table)
        return [statement for statement in found if statement.sentence == sentence]

    return derive
