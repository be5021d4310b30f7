"""PubTator: `id|t|title`, `id|a|abstract`, and a line for each mention. Genes are read as proteins."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from eventmine.document import Annotation, Document, Normalization, Span
from eventmine.errors import InputError
from eventmine.formats.annotations.adoption import adopt, ncbi_identifiers, ncbi_type, word
from eventmine.formats.annotations.standoff import alike, disagreement
from eventmine.formats.files.inputs import File
from eventmine.formats.records import LeaveOut, Unbuilt

_PASSAGE = re.compile(r"([^\t|]+)\|([ta])\|(.*)")
_MENTION = re.compile(r"([^\t]+)\t([0-9]{1,12})\t([0-9]{1,12})\t([^\t]*)\t([^\t]*[^\s][^\t]*)(?:\t([^\t]*))?.*")
_RELATION = re.compile(r"[^\t]+\t[A-Za-z][^\t]*\t[^\t]+\t.+")  # between concepts, so on no span of the text

Line = tuple[int, str]


def read(file: File, name: str) -> Iterator[Unbuilt]:
    for record in records(file.lines()):
        yield Unbuilt(record[0][0], None, partial(from_lines, file.label, record))


def files(document: Document) -> dict[str, str]:
    return {".pubtator": dumps(document)}


def records(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The lines of each document: it starts at its title, whether or not a blank line comes first."""
    record: list[Line] = []
    for number, line in lines:
        if record and (found := _PASSAGE.match(line)) and found[2] == "t":
            yield record
            record = []
        if line.strip():
            record.append((number, line))
    if record:
        yield record


def from_lines(label: str, record: Sequence[Line], leave_out: LeaveOut) -> Document:
    """Offsets run through the title, one separator, and the abstract.

    The quoted mentions tell whether spaces at the end of the title count.
    """
    try:
        return _assemble(label, record)
    except InputError:
        (number, title), *others = record
        return _assemble(label, [(number, title.rstrip()), *others])


def _assemble(label: str, record: Sequence[Line]) -> Document:
    title = _PASSAGE.match(record[0][1])
    if not title or title[2] != "t":
        raise InputError(label, record[0][0], "a PubTator document starts with a line such as 123|t|Title")
    name = title[1].strip()
    abstract = _PASSAGE.match(record[1][1]) if len(record) > 1 else None
    text = f"{title[3]}\n{abstract[3]}" if abstract and abstract[3] else title[3]
    annotations: list[Annotation] = []
    unanchored = 0
    for index, (number, line) in enumerate(record[1:]):
        if (owner := re.split(r"[\t|]", line, maxsplit=1)[0].strip()) != name:
            raise InputError(label, number, f"a line of {owner[:40]!r} is inside document {name}")
        if found := _MENTION.fullmatch(line):
            start, end = int(found[2]), int(found[3])
            span = Span(f"line {number}", ncbi_type(word(found[5])), ((start, end),))
            if not alike(found[4], text[start:end]):
                cause = disagreement("the mention", found[4], span.fragments, text[start:end])
                raise InputError(label, number, cause)
            annotations += [span, *ncbi_identifiers(span, found[6] or "")]
        elif abstract and index == 0:
            continue
        elif _RELATION.fullmatch(line):
            unanchored += 1
        else:
            cause = "a field is missing or malformed; a mention has id, start, end, text and type, separated by tabs"
            raise InputError(label, number, cause)
    return adopt(name, text, annotations, unanchored=unanchored)


def dumps(document: Document) -> str:
    """The first line of the text is the title. A discontinuous entity is written from its start to its end."""
    id = re.sub(r"[\s|]", "_", document.name.rpartition("/")[2])
    flat = re.sub(r"[\t\r\n]", " ", document.text)
    split = len(document.text.partition("\n")[0])
    identifiers: dict[str, list[str]] = {}
    for each in document.all(Normalization):
        identifiers.setdefault(each.target, []).append(each.identifier.removeprefix("NCBIGene:"))
    lines = [f"{id}|t|{flat[:split]}", f"{id}|a|{flat[split + 1 :]}"]
    for span in document.entities:
        type = "Gene" if span.type == "Protein" else span.type
        fields = id, span.start, span.end, flat[span.start : span.end], type, ";".join(identifiers.get(span.id, "-"))
        lines.append("\t".join(map(str, fields)))
    return "\n".join(lines) + "\n\n"
