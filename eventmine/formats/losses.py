"""What a format may have no place for. Each entry counts it in a document, under the words that tell the user."""

from collections.abc import Callable
from types import UnionType

from eventmine.document import COREFERENCE, Attribute, Document, Event, Layer, Link, Normalization, Note, Span
from eventmine.formats.annotations.brat_names import LINE_END, storable, storable_value
from eventmine.formats.files.output import NOT_XML
from eventmine.phrasing import counted

# The function may be given by its name, as in `table.py`.
Loss = tuple[str, Callable[[Document], int] | str]


def unanchored_note(count: int) -> str:
    """For the sum of some documents' `unanchored`, which no format of ours can hold."""
    return f"Left out {counted(count, 'annotation')} on no span of the text, such as relations between concepts."


def _each(what: str, test: Callable[..., object], kind: type | UnionType = object) -> Loss:
    return what, lambda document: sum(1 for each in document.annotations if isinstance(each, kind) and test(each))


def _all(what: str, kind: type) -> Loss:
    return _each(what, lambda each: True, kind)


def _broken_spans(document: Document) -> int:
    return sum(bool(LINE_END.search(document.quote(span))) for span in document.spans)


def _on_triggers(document: Document) -> int:
    triggers = {event.trigger for event in document.events}
    others = (annotation for annotation in document.annotations if not isinstance(annotation, Event))
    return sum(not triggers.isdisjoint(annotation.references) for annotation in others)


def _links_beyond_entities(document: Document) -> int:
    entities = {span.id for span in document.spans} - {event.trigger for event in document.events}
    return sum(not entities.issuperset(link.references) for link in (*document.links, *document.equivalences))


def _repeats_role(annotation: Event | Link) -> bool:
    return len({role for role, _ in annotation.arguments}) < len(annotation.arguments)


def _unused_entities(document: Document) -> int:
    used = {id for each in (*document.events, *document.links) for id in each.references}
    return sum(span.id not in used for span in document.entities)


def _respelled(each: Span | Event | Link | Attribute) -> object:
    roles = "".join(role for role, _ in getattr(each, "arguments", ()))
    value = getattr(each, "value", None) or ""
    return storable(each.type + roles) != each.type + roles or storable_value(value) != value


CONFIDENCES = _each("confidences", lambda each: each.confidence is not None)
OWN_COREFERENCE = _each(
    "the resolver's and curators' coreference links", lambda each: each.layer is Layer.COREFERENCE, Link
)
EVENTS = _all("events", Event)
LINKS = _all("relations and coreference links", Link)
RELATIONS = _each("relations", lambda link: link.type != COREFERENCE, Link)
ATTRIBUTES = _all("modifications and attributes", Attribute)
ANSWER_ATTRIBUTES = _each("modifications and attributes", lambda each: each.layer is Layer.ANSWERS, Attribute)
OTHER_ATTRIBUTES = _each("attributes", lambda each: each.type not in ("Negation", "Speculation"), Attribute)
NOTES = _all("notes", Note)
IDENTIFIERS = _all("identifiers", Normalization)
EQUIVALENCES: Loss = "Equiv groups", lambda document: len(document.equivalences)
UNUSED_ENTITIES: Loss = "entities that are in no event", _unused_entities
MINIMAL_SPANS = _each("minimal spans", lambda span: span.head, Span)
PROTEIN_LISTS = _each("links' protein lists", lambda link: link.proteins, Link)
WIDE_LINKS = _each("relations with more than two ends (written as pairs)", lambda link: len(link.arguments) > 2, Link)
GAPS = _each("gaps in discontinuous spans", lambda span: len(span.fragments) > 1 and span.layer is Layer.ENTITIES, Span)
SPELLINGS = _each("characters that brat forbids in names (written as _)", _respelled)
BROKEN_SPANS: Loss = "spans across lines (written as a fragment on each)", _broken_spans
LINE_BREAKS: Loss = (
    "line breaks inside the abstract (written as spaces)",
    lambda document: max(document.text.rstrip("\n").count("\n") - 1, 0),
)
CONTROLS: Loss = (
    "control characters (written as spaces)",
    lambda document: len(NOT_XML.findall(document.text)),
)
COVERAGE: Loss = "records of which sentences were reviewed", lambda document: document.coverage is not None
ALL_GAPS = _each("gaps in discontinuous spans", lambda span: len(span.fragments) > 1, Span)
REPEATED_ROLES = _each("repeats of a role's name (written with a number)", _repeats_role, Event | Link)
ON_TRIGGERS: Loss = "annotations on a trigger (written on its event)", _on_triggers
LINKS_BEYOND_ENTITIES: Loss = "relations that end on an event or a relation", _links_beyond_entities
IDENTIFIER_NAMES = _each("the names that go with identifiers", lambda named: named.name, Normalization)
SECTIONS: Loss = "sections", lambda document: len(document.sections)

IN_STANDOFF = (OWN_COREFERENCE, CONFIDENCES)
IN_BRAT = (CONFIDENCES, MINIMAL_SPANS, PROTEIN_LISTS, WIDE_LINKS, BROKEN_SPANS, SPELLINGS, REPEATED_ROLES, ON_TRIGGERS)
IN_COREF = (EVENTS, ANSWER_ATTRIBUTES, RELATIONS, EQUIVALENCES, CONFIDENCES)
IN_PUBTATOR = (
    *(EVENTS, LINKS, ATTRIBUTES, EQUIVALENCES, NOTES, GAPS, LINE_BREAKS, CONFIDENCES, COVERAGE, SECTIONS),
    ("identifiers that have no counterpart in NCBI Gene or MeSH", "annotations.pubtator:without_counterpart"),
)
IN_UIMA = (
    *(CONFIDENCES, MINIMAL_SPANS, PROTEIN_LISTS, WIDE_LINKS, LINKS_BEYOND_ENTITIES, ALL_GAPS),
    *(REPEATED_ROLES, ON_TRIGGERS, IDENTIFIER_NAMES, CONTROLS, COVERAGE, SECTIONS),
)
IN_TABLES = (UNUSED_ENTITIES, NOTES, COVERAGE, LINKS, EQUIVALENCES, OTHER_ATTRIBUTES)
IN_GRAPHS = (UNUSED_ENTITIES, NOTES, COVERAGE)
