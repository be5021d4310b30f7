"""Identity by content, so that a decision still applies when ids change and curators can be compared."""

from collections.abc import Hashable, Mapping

from eventmine.document import Annotation, Attribute, Equivalence, Event, Link, Normalization, Note, Span
from eventmine.phrasing import SITE, THEME
from eventmine.schema import base_role


class Identities:
    """Numbers annotations so that those with the same type, spans and arguments get the same number."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def __call__(self, annotations: Mapping[str, Annotation]) -> dict[str, int]:
        """Each id's number. An id comes after all that it refers to."""
        found: dict[str, int] = {}

        def number(id: str) -> int:
            if id not in found:
                for reference in annotations[id].references:
                    number(reference)
                found[id] = self._numbers.setdefault(_content(annotations[id], found), len(self._numbers))
            return found[id]

        for id in annotations:
            number(id)
        return found


def _content(annotation: Annotation, numbers: Mapping[str, int]) -> Hashable:
    details: Hashable
    match annotation:
        case Span():
            details = annotation.fragments
        case Event():
            details = numbers[annotation.trigger], _arguments(annotation, numbers)
        case Link():
            details = tuple(sorted((role, numbers[target]) for role, target in annotation.arguments))
        case Equivalence():
            details = frozenset(numbers[member] for member in annotation.members)
        case Attribute():
            details = numbers[annotation.target], annotation.value
        case Normalization():
            details = numbers[annotation.target], annotation.identifier
        case Note():
            details = numbers[annotation.target], annotation.text
    return type(annotation).__name__, annotation.type, details


def _arguments(event: Event, numbers: Mapping[str, int]) -> Hashable:
    filled = {role: numbers[target] for role, target in event.arguments}

    def owner(role: str) -> int:
        return filled.get(role.replace(SITE, THEME), -1) if base_role(role) == SITE else -1

    return tuple(sorted((base_role(role), numbers[target], owner(role)) for role, target in event.arguments))
