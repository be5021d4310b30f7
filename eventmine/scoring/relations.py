"""Relations and attributes. One is right if its type, its value, and what fills each of its roles are right."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from eventmine.document import Annotation, Attribute, Document, Layer, Link, Span
from eventmine.scoring.events import entity_key
from eventmine.scoring.scores import Score, Scores

Claims = dict[tuple[str, Hashable], list[str]]  # by its type and all else that it says, the ids that say it


class _Ends:
    """Gives an end of a relation, on either side, the name of the gold annotation that it matches."""

    def __init__(self, gold: Document, strict: bool) -> None:
        self._strict = strict
        self._found: defaultdict[str, list[Span]] = defaultdict(list)  # the triggers and secondary spans of each type
        for span in gold.spans:
            if span.layer is Layer.ANSWERS:
                self._found[span.type].append(span)
        self._same: dict[Hashable, Hashable] = {}
        for equivalence in gold.equivalences:
            keys = [entity_key(gold.anchor(id)) for id in equivalence.members]
            self._same |= dict.fromkeys(keys, keys[0])

    def __call__(self, document: Document, id: str) -> Hashable:
        span = document.anchor(id)
        if span.layer is Layer.ANSWERS and not self._strict:
            overlapping = (
                other for other in self._found[span.type] if other.start < span.end and span.start < other.end
            )
            span = next(overlapping, span)
        key = entity_key(span)
        return document[id].type, self._same.get(key, key)


def _claims(document: Document, kind: type[Annotation], ends: _Ends) -> Claims:
    claims: Claims = defaultdict(list)
    for annotation in document.all(kind):
        if annotation.layer is not Layer.ANSWERS:
            continue
        if isinstance(annotation, Link):
            fillers = frozenset((role, ends(document, target)) for role, target in annotation.arguments)
            claims[annotation.type, fillers].append(annotation.id)
        elif isinstance(annotation, Attribute):
            claims[annotation.type, (annotation.value, ends(document, annotation.target))].append(annotation.id)
    return claims


def claims(gold: Document, answer: Document, task: str, strict: bool) -> tuple[Claims, Claims]:
    """The gold and the answered claims of the task `relations` or `attributes`."""
    kind, ends = Link if task == "relations" else Attribute, _Ends(gold, strict)
    return _claims(gold, kind, ends), _claims(answer, kind, ends)


def claim_scores(wanted: Claims, given: Claims) -> Scores:
    golds, answers, right = (Counter(type for type, _ in keys) for keys in (wanted, given, wanted.keys() & given))
    return Scores({type: Score(golds[type], answers[type], right[type], right[type]) for type in golds | answers})


def matched_ids(wanted: Claims, given: Claims) -> tuple[set[str], set[str]]:
    both = wanted.keys() & given
    return {id for key in both for id in wanted[key]}, {id for key in both for id in given[key]}
