"""Tools that have only spans and arcs between them draw an event as arcs from its trigger, labelled with roles."""

from collections import defaultdict
from collections.abc import Sequence

from eventmine.document import ANAPHOR, ANTECEDENT, COREFERENCE, Annotation, Argument, Equivalence, Event, Link, Span
from eventmine.formats.annotations.adoption import ROLES, number_roles
from eventmine.schema import base_role

EQUIVALENT = "Equiv"
# "Cause" or "Site" alone may well be a relation between two entities.
_ONLY_IN_EVENTS = ("Theme", "Participant", "Product")


def default_roles(type: str) -> tuple[str, str]:
    return (ANAPHOR, ANTECEDENT) if type == COREFERENCE else ("Arg1", "Arg2")


def arc(id: str, type: str, source: str, target: str, roles: Sequence[str] = ()) -> Link:
    first, second = roles if len(roles) == 2 else default_roles(type)
    return Link(id, type, (Argument(first, source), Argument(second, target)))


def from_arcs(annotations: Sequence[Annotation]) -> list[Annotation]:
    """Turn arcs that bear roles into events, and those called Equiv into groups of names.

    An event takes its span's id, so that what referred to the span refers to the event.
    """
    spans = {span.id: span for span in annotations if isinstance(span, Span)}
    links = [link for link in annotations if isinstance(link, Link) and len(link.arguments) == 2]
    with_roles = [link for link in links if base_role(link.type) in ROLES and link.references[0] in spans]
    event_types = {spans[link.references[0]].type for link in with_roles if base_role(link.type) in _ONLY_IN_EVENTS}

    absorbed = set()
    arguments: defaultdict[str, list[Argument]] = defaultdict(list)
    for link in with_roles:
        source, target = link.references
        if spans[source].type in event_types:
            arguments[source].append(Argument(link.type, target))
            absorbed.add(link)
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for link in links:
        if link.type == EQUIVALENT:
            groups[link.references[0]].append(link.references[1])
            absorbed.add(link)

    result: list[Annotation] = [Equivalence("*", EQUIVALENT, (first, *others)) for first, others in groups.items()]
    triggers = Triggers()
    for annotation in annotations:
        if isinstance(annotation, Span) and annotation.id in arguments:
            result += triggers.event(annotation, arguments[annotation.id])
        elif annotation not in absorbed:
            result.append(annotation)
    return result


class Triggers:
    """Events of one type on the same words share their trigger."""

    def __init__(self) -> None:
        self._ids: dict[object, str] = {}

    def event(self, span: Span, arguments: Sequence[Argument]) -> list[Annotation]:
        """The event that this span stands for, after its trigger if that is new."""
        key = (span.type, span.fragments)
        added: list[Annotation] = []
        if key not in self._ids:
            self._ids[key] = f"trigger of {span.id}"
            added.append(Span(self._ids[key], span.type, span.fragments))
        return [*added, Event(span.id, span.type, self._ids[key], number_roles(arguments))]
