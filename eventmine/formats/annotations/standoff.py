"""Standoff documents: a `.txt` with `.a1` and `.a2` as in the BioNLP shared tasks, or with brat's `.ann`."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from eventmine.document import Annotation, Document, Layer, Range, Span
from eventmine.errors import InputError
from eventmine.formats.annotations.layers import assign_layers
from eventmine.formats.annotations.lines import format_line, parse_line
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import LINE_BREAK, File
from eventmine.formats.validity import BrokenDocument, faults

_BOM = "\ufeff"
_SPACE = re.compile(r"\s+")
_MINIMAL_SPAN = re.compile(r"(.*)\t([0-9]{1,12}) ([0-9]{1,12})\t(.*)")

Place = tuple[str, int]


def read_standoff(name: str, files: Mapping[str, File], answers: bool = True) -> Document:
    """Read the document whose files are given by suffix. Its text has no byte-order mark and LF line ends."""
    if ".txt" not in files:
        label = next(iter(files.values())).label
        raise InputError(label, None, f"has no text file; put {name.rpartition('/')[2]}.txt beside it")
    saved = files[".txt"].text(limits.STANDOFF_BYTES)
    if len(files) > 1 and files[".txt"].has_byte_order_mark():
        saved = _BOM + saved  # the annotations' offsets may count it
    layers = {".a1": Layer.ENTITIES, ".a2": Layer.ANSWERS} if answers else {".a1": Layer.ENTITIES}
    parts = [(files[suffix], layer) for suffix, layer in layers.items() if suffix in files]
    document = _assemble(name, files[".txt"].label, saved, parts)
    document = replace(document, entities_given=".a1" in files, answers_given=answers and ".a2" in files)
    if ".ann" not in files or (parts and not answers):
        return document

    brat = _assemble(name, files[".txt"].label, saved, [(files[".ann"], Layer.ANSWERS)])
    if not parts:
        # brat makes an empty .ann for every text, so one with no span does not say that there are no entities.
        return replace(brat, annotations=tuple(assign_layers(brat.annotations)), entities_given=bool(brat.spans))
    if {replace(each, layer=Layer.ANSWERS) for each in document.annotations}.issuperset(brat.annotations):
        return document
    raise InputError(files[".ann"].label, None, "has annotations that the .a1 and .a2 beside it lack; keep one kind")


def plain_text(saved: str) -> str:
    return saved.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")


@dataclass
class _CountedLines:
    """The annotation files, read with one way of counting offsets."""

    text: str
    offset: Callable[[int], int]

    def __post_init__(self) -> None:
        self.annotations: list[Annotation] = []
        self.places: dict[int, Place] = {}
        self.errors: list[InputError] = []
        self.unread: set[str] = set()

    def add(self, label: str, lines: list[str], layer: Layer) -> None:
        taken = 0
        for number, line in enumerate(lines, 1):
            if number <= taken or not line.strip():
                continue
            try:
                annotation, quote = parse_line(line.lstrip(_BOM), layer)
                if isinstance(annotation, Span):
                    annotation, extra = self._verify(annotation, quote, lines, number)
                    taken = number + extra
            except ValueError as error:
                self.errors.append(InputError(label, number, str(error)))
                self.unread.add(line.split()[0])
            else:
                self.annotations.append(annotation)
                self.places[id(annotation)] = label, number

    def _verify(self, span: Span, quote: str, lines: list[str], number: int) -> tuple[Span, int]:
        """The span with its offsets into the text, and how many further lines its quote runs over."""
        written = span.fragments
        if self.offset is not int:
            span = replace(span, fragments=tuple(map(self._range, written)))
        expected = " ".join(self.text[start:end] for start, end in span.fragments)
        if quote == expected or alike(quote, expected) or not 0 <= span.start < span.end <= len(self.text):
            return span, 0  # offsets outside the text are reported with the other faults
        if found := _MINIMAL_SPAN.fullmatch(quote):
            head = self._range((int(found[2]), int(found[3])))
            if alike(found[1], expected):
                if not alike(found[4], self.text[slice(*head)]):
                    raise ValueError(disagreement(span.id, found[4], [head], self.text[slice(*head)]))
                return replace(span, head=head), 0
        extra = len(LINE_BREAK.findall(expected))
        if extra and alike("\n".join([quote, *lines[number : number + extra]]), expected):
            return span, extra
        raise ValueError(disagreement(span.id, quote, written, expected))

    def _range(self, written: Range) -> Range:
        return self.offset(written[0]), self.offset(written[1])


def alike(quote: str, expected: str) -> bool:
    """Editors and writers change white space: they strip it from line ends, and flatten tabs and line breaks."""
    return _SPACE.sub(" ", quote).rstrip() == _SPACE.sub(" ", expected).rstrip()


def respelled(quote: str, expected: str) -> bool:
    """NCBI's tools quote in ASCII, a character for a character: an apostrophe for a prime, say, or `b` for a beta."""
    if len(quote) != len(expected):
        quote, expected = quote.strip(), expected.strip()
    pairs = zip(quote, expected, strict=False)
    return len(quote) == len(expected) and all(
        ours == theirs or ours.isascii() != theirs.isascii() or (ours + theirs).isspace() for ours, theirs in pairs
    )


def disagreement(what: str, quote: str, fragments: Iterable[Range], found: str) -> str:
    offsets = ";".join(f"{start} {end}" for start, end in fragments)
    return f"{what} quotes {quote[:60]!r}, but the text at offsets {offsets[:60]} is {found[:60]!r}"


def _countings(saved: str) -> Iterator[Callable[[int], int]]:
    """Maps from written offsets to ours: CRLF may count as one character or two, and a byte-order mark as one."""
    body = saved.removeprefix(_BOM)
    returns = [found.start() for found in re.finditer("\r\n", body)]
    for mark in range(1 + len(saved) - len(body)):
        if returns:
            yield lambda offset, mark=mark: offset - mark - bisect_left(returns, offset - mark)  # type: ignore[misc]
        yield (lambda offset: offset - 1) if mark else int


def _assemble(name: str, text_label: str, saved: str, parts: Iterable[tuple[File, Layer]]) -> Document:
    text = plain_text(saved)
    contents = [(file.label, LINE_BREAK.split(file.text(limits.STANDOFF_BYTES)), layer) for file, layer in parts]
    failures = []
    for counting in _countings(saved):
        reading = _CountedLines(text, counting)
        for content in contents:
            reading.add(*content)
        document = Document(name, text, tuple(reading.annotations))
        for each, cause in faults(document, reading.unread):
            if each is None:
                raise InputError(text_label, None, cause)
            reading.errors.append(InputError(*reading.places[id(each)], cause))
        if not reading.errors:
            return document
        failures.append(reading.errors)
    fewest = min(failures, key=len)
    raise BrokenDocument.of(sorted(fewest, key=lambda error: (error.file, error.line)))


def format_lines(document: Document, annotations: Iterable[Annotation]) -> str:
    return "".join(format_line(document, each) for each in annotations)


def standoff_files(document: Document) -> dict[str, str]:
    """The document's files by suffix, whatever the layers of its annotations other than the entities."""
    files = {".txt": document.text}
    entities = [each for each in document.annotations if each.layer is Layer.ENTITIES]
    others = [each for each in document.annotations if each.layer is not Layer.ENTITIES]
    # An empty file says that there is nothing to find, which is not known until a model or a curator has looked.
    examined = document.sentences or document.coverage or not document.text.strip()
    if entities or document.entities_given or examined:
        files[".a1"] = format_lines(document, entities)
    if others or document.answers_given or examined:
        files[".a2"] = format_lines(document, others)
    return files
