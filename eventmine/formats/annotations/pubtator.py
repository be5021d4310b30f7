"""PubTator: a line for each passage, as in `id|t|title`, and one for each mention. Genes are read as proteins."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from eventmine.document import Annotation, Document, Normalization, Span
from eventmine.errors import InputError
from eventmine.formats.annotations import ncbi
from eventmine.formats.annotations.adoption import adopt, ncbi_type, word
from eventmine.formats.annotations.standoff import alike, disagreement, respelled
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import LeaveOut, Unbuilt

_PASSAGE = re.compile(r"([^\t|]+)\|([A-Za-z][\w ]{0,40})\|(.*)")
_MENTION = re.compile(
    r"[^\t]+\t(?P<start>[0-9]{1,12})\t(?P<end>[0-9]{1,12})\t(?P<quote>[^\t]*)\t(?P<type>[^\t]*[^\s][^\t]*)"
    r"(?:\t(?P<identifiers>[^\t]*))?.*"
)
_RELATION = re.compile(r"[^\t]+\t[A-Za-z][^\t]*\t[^\t]+\t.+")  # between concepts, so on no span of the text
# What PubTator's readers cannot look up. They are written only as their counterparts at the NCBI.
_FOREIGN = ("HGNC:", "FPLX:", "MGI:", "RGD:", "CHEBI:")

Line = tuple[int, str]


def read(file: File, name: str) -> Iterator[Unbuilt]:
    for record in _records(file.lines()):
        yield Unbuilt(record[0][0], None, partial(_from_lines, file.label, record))


def _records(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The lines of each document, whether or not a blank line comes between two."""
    record: list[Line] = []
    is_closed = False  # by a blank line
    for number, line in lines:
        if record and (passage := _PASSAGE.match(line)):
            is_title = passage[2] == "t" or (passage[2] == "title" and is_closed)
            if is_title or passage[1].strip() != _owner(record[0][1]):
                yield record
                record = []
        is_closed = not line.strip()
        if not is_closed:
            record.append((number, line))
    if record:
        yield record


def _owner(line: str) -> str:
    return re.split(r"[\t|]", line, maxsplit=1)[0].strip()


def _from_lines(label: str, record: Sequence[Line], leave_out: LeaveOut) -> Document:
    """Offsets run through the passages, with one separator after each."""
    if not _PASSAGE.match(record[0][1]):
        raise InputError(label, record[0][0], "a PubTator document starts with a line such as 123|t|Title")
    name = _owner(record[0][1])
    passages, mentions, unanchored = [], {}, 0
    for number, line in record:
        if _owner(line) != name:
            raise InputError(label, number, f"a line of {_owner(line)[:40]!r} is inside document {name}")
        if passage := _PASSAGE.match(line):
            passages.append(passage[3])
        elif mention := _MENTION.fullmatch(line):
            mentions[number] = mention
        elif _RELATION.fullmatch(line):
            unanchored += 1
        else:
            cause = "a field is missing or malformed; a mention has id, start, end, text and type, separated by tabs"
            raise InputError(label, number, cause)

    # The quotes tell whether the spaces at the end of a passage count, and the line break before an empty last one.
    whole = "\n".join(passages)
    texts = [whole.rstrip("\n"), whole, "\n".join([*map(str.rstrip, passages[:-1]), passages[-1]])]
    text = min(texts, key=lambda text: sum(bool(_fault(mention, text)) for mention in mentions.values()))

    annotations: list[Annotation] = []
    for number, mention in mentions.items():
        if fault := _fault(mention, text):
            leave_out(f"line {number}, where {fault}")
        else:
            span = Span(f"line {number}", ncbi_type(word(mention["type"])), (_range(mention),))
            annotations += [span, *ncbi.identifiers(span, mention["identifiers"] or "")]
    return replace(adopt(name, text, annotations), unanchored=unanchored)


def _range(mention: re.Match[str]) -> tuple[int, int]:
    return int(mention["start"]), int(mention["end"])


def _fault(mention: re.Match[str], text: str) -> str | None:
    start, end = _range(mention)
    quote, found = mention["quote"], text[start:end]
    if start >= end:
        return "the mention covers no text"
    if end > len(text) or not (alike(quote, found) or respelled(quote, found)):
        return disagreement("the mention", quote, [(start, end)], found)
    return None


def files(document: Document) -> dict[str, str]:
    """The first line of the text is the title. A discontinuous entity is written from its start to its end."""
    from eventmine.entities.types import GENE_TYPES

    id = re.sub(r"[\s|]", "_", document.name.rpartition("/")[2])
    flat = re.sub(r"[\t\r\n]", " ", document.text)
    split = len(document.text.partition("\n")[0])
    identifiers = _ncbi_identifiers(document)
    lines = [f"{id}|t|{flat[:split]}", f"{id}|a|{flat[split + 1 :]}"]
    for span in document.entities:
        type = "Gene" if span.type in GENE_TYPES else span.type
        listed = _listed(type, identifiers.get(span.id, []))
        lines.append("\t".join(map(str, (id, span.start, span.end, flat[span.start : span.end], type, listed))))
    return {".pubtator": "\n".join(lines) + "\n\n"}


def without_counterpart(document: Document) -> int:
    """How many identifiers cannot be written."""
    return sum(
        identifier.startswith(_FOREIGN) for listed in _ncbi_identifiers(document).values() for identifier in listed
    )


def _ncbi_identifiers(document: Document) -> dict[str, list[str]]:
    if not document.all(Normalization):
        return {}
    from eventmine.entities.ncbi import ncbi_identifiers

    return ncbi_identifiers(document)


def _listed(type: str, identifiers: list[str]) -> str:
    """A gene's and a species' ids are bare numbers, and a gene's species follows it in brackets."""
    known = [identifier for identifier in identifiers if not identifier.startswith(_FOREIGN)]
    if type == "Species":
        return ";".join(identifier.removeprefix(f"{ncbi.TAXON}:") for identifier in known) or "-"
    if type != "Gene":
        return ";".join(known) or "-"
    parts: list[str] = []
    for identifier in known:
        database, _, number = identifier.partition(":")
        if database == ncbi.TAXON and parts:
            parts[-1] += f"(Tax:{number})"
        else:
            parts.append(number if database == ncbi.GENE else identifier)
    return ";".join(parts) or "-"
