"""One line of standoff, read and written. The grammar is brat's, with the COREF task's extra fields."""

import re
from collections.abc import Sequence

from eventmine.document import (
    Annotation,
    Argument,
    Attribute,
    Document,
    Equivalence,
    Event,
    Layer,
    Link,
    Normalization,
    Note,
    Span,
)

_OFFSETS = re.compile(r" *(\S+) +([0-9]{1,12} +[0-9]{1,12}(?: *; *[0-9]{1,12} +[0-9]{1,12})*) *")
_SHAPES = {
    "T": "T1<TAB>Protein 0 5<TAB>text",
    "E": "E1<TAB>Binding:T2 Theme:T1",
    "R": "R1<TAB>Type Arg1:T1 Arg2:T2",
    "M": "M1<TAB>Negation E1",
    "A": "A1<TAB>Type E1 [value]",
    "N": "N1<TAB>Reference T1 Database:id<TAB>name",
    "#": "#1<TAB>AnnotatorNotes T1<TAB>text",
    "*": "*<TAB>Equiv T1 T2",
}


def parse_line(line: str, layer: Layer) -> tuple[Annotation, str]:
    """The line's annotation and its last field, which for a span is the quoted text. Raises ValueError."""
    id, _, rest = line.partition("\t")
    body, _, tail = rest.partition("\t")
    id = id.strip()
    kind, words = id[:1], body.split()
    if kind == "T":
        if (found := _OFFSETS.fullmatch(body)) and "\t" in rest:
            offsets = list(map(int, found[2].replace(";", " ").split()))
            return Span(id, found[1], tuple(zip(offsets[::2], offsets[1::2], strict=True)), layer=layer), tail
    elif kind == "E":
        if pairs := _pairs(words := rest.split()):
            # The shared tasks leave a space where an argument is absent; other trailing space is noise.
            written = body.strip() + " " * (len(words) == 1 and body.endswith(" "))
            (type, trigger), *arguments = pairs
            unusual = written if written != " ".join(words) and not tail.strip() else None
            return Event(id, type, trigger, tuple(arguments), layer=layer, written=unusual), tail
    elif kind == "R":
        listed = tail.strip()
        if len(words) > 2 and (pairs := _pairs(words[1:])):
            proteins = listed[1:-1].replace(",", " ").split() if listed.startswith("[") else ()
            return Link(id, words[0], pairs, tuple(proteins), layer=layer), tail
    elif kind in ("M", "A"):
        if len(words := rest.split()) > 1:
            return Attribute(id, words[0], words[1], " ".join(words[2:]) or None, layer=layer), tail
    elif kind == "N":
        if len(words) == 3:
            return Normalization(id, words[0], words[1], words[2], tail.rstrip(), layer=layer), tail
    elif kind == "#":
        if len(words) == 2:
            return Note(id, words[0], words[1], tail.rstrip(), layer=layer), tail
    elif kind == "*":
        if len(words := rest.split()) > 1:
            return Equivalence(id, words[0], tuple(words[1:]), layer=layer), tail
    else:
        raise ValueError(f"{line[:40]!r} is not an annotation: an id starts with one of {' '.join(_SHAPES)}")
    raise ValueError(f"{id.split()[0][:40]} has a field missing or malformed; such a line looks like {_SHAPES[kind]}")


def _pairs(words: Sequence[str]) -> tuple[Argument, ...]:
    """The `role:id` pairs, or nothing if one is malformed."""
    pairs = tuple(Argument(*word.rpartition(":")[::2]) for word in words)
    return pairs if all(role and target for role, target in pairs) else ()


def format_line(document: Document, each: Annotation) -> str:
    """A line break inside a quote, a name or a note is written as a space."""
    match each:
        case Span():
            offsets = ";".join(f"{start} {end}" for start, end in each.fragments)
            rest = f"{each.type} {offsets}\t{document.quote(each)}"
            if each.head:
                rest += f"\t{each.head[0]} {each.head[1]}\t{document.text[slice(*each.head)]}"
        case Event():
            words = [f"{each.type}:{each.trigger}", *map(":".join, each.arguments)]
            rest = each.written if each.written and each.written.split() == words else " ".join(words)
        case Link():
            rest = " ".join([each.type, *map(":".join, each.arguments)])
            if each.proteins:
                rest += f"\t[{', '.join(each.proteins)}]"
        case Attribute():
            rest = f"{each.type} {each.target} {each.value or ''}".rstrip()
        case Normalization():
            rest = f"{each.type} {each.target} {each.identifier}\t{each.name}"
        case Note():
            rest = f"{each.type} {each.target}\t{each.text}"
        case _:
            rest = " ".join([each.type, *each.references])
    return f"{each.id}\t{rest}".replace("\r", " ").replace("\n", " ") + "\n"
