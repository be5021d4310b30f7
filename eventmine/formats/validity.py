"""What every document must satisfy, whichever format it came from and whatever its schema."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from eventmine.document import Annotation, Attribute, Document, Equivalence, Event, Link, Normalization, Note, Span
from eventmine.errors import InputError
from eventmine.formats.files import limits

# The first character of a standoff id says what its line is.
PREFIXES: Mapping[type[Annotation], str] = {
    Span: "T",
    Event: "E",
    Attribute: "AM",
    Link: "R",
    Normalization: "N",
    Note: "#",
    Equivalence: "*",
}
_ID = re.compile(r"[^\s:,\[\]\x00\ud800-\udfff]+")
_WORD = re.compile(r"[^\s\x00\ud800-\udfff]+")
_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")

Fault = tuple[Annotation | None, str]


class BrokenDocument(InputError):
    """The first fault of a document, with the `others` that were found beside it."""

    others: Sequence[InputError] = ()

    @classmethod
    def of(cls, errors: Sequence[InputError]) -> "BrokenDocument":
        first = cls(errors[0].file, errors[0].line, errors[0].cause)
        first.others = errors[1:]
        return first


def validate(document: Document, file: str | None = None, line: int | None = None) -> Document:
    """Return the document, or raise an InputError that names its first fault."""
    where = f"document {document.name!r}: " if file else ""
    if errors := [InputError(file or document.name, line, where + cause) for _, cause in faults(document)]:
        raise BrokenDocument.of(errors)
    return document


def faults(document: Document, unread: Collection[str] = ()) -> Iterator[Fault]:
    """Each fault, with the annotation that has it. Ids in `unread` are on lines already reported as broken."""
    if len(document.text) > limits.TEXT_CHARACTERS:
        yield None, f"the text is over the limit of {limits.TEXT_CHARACTERS:,} characters; split it"
    if not document.name or _NOT_TEXT.search(document.name):
        yield None, "the name is empty or is not UTF-8; rename it"
    if found := _NOT_TEXT.search(document.text):
        yield None, f"the text has U+{ord(found[0]):04X} at offset {found.start()}, so it is not UTF-8 text"
    for section in document.sections:
        if not 0 <= section.start <= section.end <= len(document.text):
            yield None, f"the section {section.heading[:60]!r} lies outside the text"

    defined: dict[str, Annotation] = {}
    for each in document.annotations:
        if each.id in defined and not isinstance(each, Equivalence):
            yield each, f"{each.id} is defined twice"
        defined.setdefault(each.id, each)
    for each in document.annotations:
        for cause in _own_faults(each, defined, len(document.text), unread):
            yield each, cause
    yield from _nesting_faults(defined)


def _own_faults(
    each: Annotation, defined: Mapping[str, Annotation], length: int, unread: Collection[str]
) -> Iterator[str]:
    prefixes = PREFIXES[type(each)]
    if not _ID.fullmatch(each.id) or each.id[0] not in prefixes:
        yield f"{each.id!r} is not a usable id: it must be one word that starts with {' or '.join(prefixes)}"
    words = [each.type]
    if isinstance(each, Span):
        if not each.fragments:
            yield f"{each.id} has no offsets"
        for start, end in (*each.fragments, each.head) if each.head else each.fragments:
            if start >= end:
                yield f"{each.id} starts at {start} and ends at {end}, so it covers no text"
            elif start < 0 or end > length:
                yield f"{each.id} has offsets {start} {end}, outside the text's {length} characters"
    elif isinstance(each, Event | Link):
        words += (role for role, _ in each.arguments)
        if isinstance(each, Event) and each.trigger in defined and not isinstance(defined[each.trigger], Span):
            yield f"{each.id} has {each.trigger} as its trigger, which is not a span"
        if isinstance(each, Link) and len(each.arguments) < 2:
            yield f"{each.id} is a relation with fewer than two arguments"
        for _, target in each.arguments:
            if target in defined and not isinstance(defined[target], Span | Event | Link):
                yield f"{each.id} has {target} as an argument, which is not a span, an event or a relation"
    elif isinstance(each, Equivalence) and not each.members:
        yield f"{each.type} has no members"
    elif isinstance(each, Normalization):
        words.append(each.identifier)
    if isinstance(each, Attribute | Normalization | Note) and any("\0" in str(value) for value in vars(each).values()):
        yield f"{each.id} has U+0000 in it, so it is not UTF-8 text"
    for word in words:
        if not _WORD.fullmatch(word):
            yield f"{each.id} has {word!r} where one word is needed"
    for target in each.references:
        if (target not in defined and target not in unread) or target == "*":
            yield f"{each.type if each.id == '*' else each.id} refers to {target}, which is not defined"


def _nesting_faults(defined: Mapping[str, Annotation]) -> Iterator[Fault]:
    """Walk the references depth first, without recursion, since a file can nest to any depth."""
    depths = {id: 0 for id, each in defined.items() if isinstance(each, Span | Equivalence)}
    for root in defined:
        path = {} if root in depths else {root: iter(defined[root].references)}
        while path:
            id = next(reversed(path))
            target = next((each for each in path[id] if each in defined and each not in depths), None)
            if target is None:
                del path[id]
                own = isinstance(defined[id], Event | Link)
                depths[id] = own + max((depths.get(each, 0) for each in defined[id].references), default=0)
            elif target in path:
                cycle = [*path][[*path].index(target) :]
                yield defined[target], f"{target} refers to itself in a cycle: {' -> '.join([*cycle, target])}"
            else:
                path[target] = iter(defined[target].references)
            if max(len(path) - 1, depths.get(id, 0)) > limits.EVENT_DEPTH:
                yield defined[root], f"{root} is nested deeper than the limit of {limits.EVENT_DEPTH} events"
                return
