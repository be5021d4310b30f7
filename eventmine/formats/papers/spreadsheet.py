"""Reference lists as CSV, TSV or Excel, with a title, an abstract or an id column."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.limits import COLLECTION_BYTES, TEXT_CHARACTERS
from eventmine.formats.files.notices import Notice, UnknownFormat
from eventmine.formats.papers.identifiers import cite, pmcid_of, pmid_of
from eventmine.formats.papers.office import office_file
from eventmine.formats.papers.records import Reference, documents

_Row = tuple[int, list[str]]

# Headers in lower case and without spaces or punctuation, the likeliest first.
_COLUMNS = {
    "title": ("title", "articletitle", "documenttitle", "papertitle", "ti", "titles"),
    "abstract": ("abstract", "abstractnote", "abstracttext", "ab", "abstracts"),
    "pmid": ("pmid", "pubmedid", "pubmed", "pmids", "pubmedids", "medlinepmid", "pm"),
    "pmcid": ("pmcid", "pmc", "pmcids"),
    "doi": ("doi", "dois", "di"),
    "year": ("year", "publicationyear", "pubyear", "py", "publicationdate", "date"),
    "journal": ("journal", "journalbook", "publicationtitle", "sourcetitle", "journaltitle", "so"),
    "extra": ("extra",),  # where Zotero notes the PMID and the PMC id
}
_CONTENT = ("title", "abstract", "pmid", "pmcid", "doi")
_BLANK = {"na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "[no abstract available]"}
_DELIMITERS = ",\t;|"
_MOST_ROWS_ABOVE_HEADER = 50
_NO_COLUMNS = "has no column headed Title, Abstract, PMID, PMCID or DOI"


def read_delimited(file: File, name: str) -> Iterator[Document | InputError]:
    text = file.text(COLLECTION_BYTES)
    csv.field_size_limit(max(csv.field_size_limit(), TEXT_CHARACTERS))

    def columns_found(delimiter: str) -> int:
        rows = enumerate(csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=delimiter), 1)
        return len(_header(rows)[1])

    delimiter = max(_DELIMITERS, key=columns_found)
    if not columns_found(delimiter):
        yield from documents(file.label, name, _bare_ids(file, text.splitlines()))
        return
    yield from documents(file.label, name, _references(file.label, iter(_rows(file, text, delimiter))))


def read_excel(file: File, name: str) -> Iterator[Document | InputError]:
    """Every sheet that has such columns. Formulas give the values that Excel last showed."""
    from openpyxl import load_workbook

    with office_file(file, "Excel") as (_, content), warnings.catch_warnings(action="ignore"):
        workbook = load_workbook(content, read_only=True, data_only=True, keep_links=False)
        sheets = {}
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            numbered = enumerate(sheet.iter_rows(values_only=True), 1)
            sheets[sheet.title] = [(number, list(map(_shown, row))) for number, row in numbered if any(row)]

    lists = [title for title, rows in sheets.items() if _header(iter(rows))[1]]
    if not lists:
        cells = (" ".join(row) for rows in sheets.values() for _, row in rows)
        yield from documents(file.label, name, _bare_ids(file, cells))
        return
    references = (reference for title in lists for reference in _references(file.label, iter(sheets[title])))
    yield from documents(file.label, name, references)
    for title, rows in sheets.items():
        if rows and title not in lists:
            yield Notice(file.label, None, f"left out the sheet {title!r}, which {_NO_COLUMNS}")


def _shown(value: object) -> str:
    return "" if value is None else str(value)


def _bare_ids(file: File, lines: Iterable[str]) -> list[Reference]:
    """A list of ids needs no header."""
    cells = [cell for line in lines if (cell := line.strip(' \t,;"'))]
    if not cells or not all(pmid_of(cell) or pmcid_of(cell) or re.fullmatch(r"10\.\d+/\S+", cell) for cell in cells):
        raise UnknownFormat(file.label, None, _NO_COLUMNS)
    return [Reference(None, cite(pmid=cell, pmcid=pmcid_of(cell), doi=cell), "") for cell in cells]


def _rows(file: File, text: str, delimiter: str) -> list[_Row]:
    """Each row with the line that it starts on."""
    rows: list[_Row] = []
    stream, line = io.StringIO(text, newline=""), 1
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    try:
        for row in reader:
            rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error:
        if delimiter == "\t":  # many programs that write tabs give quotation marks no meaning
            return [(number, row.split("\t")) for number, row in enumerate(re.split(r"\r\n?|\n", text), 1)]
        cause = "a quotation mark in this row is not closed, or not doubled inside a quoted cell"
        raise InputError(file.label, line, cause) from None
    return rows


def _key(cell: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", cell[:100]).lower()


def _header(rows: Iterator[_Row]) -> tuple[list[str], dict[str, int]]:
    """Read on to the header, and give its cells and the place of each column that it names."""
    for _, row in islice(rows, _MOST_ROWS_ABOVE_HEADER):
        keys = list(map(_key, row))
        columns = {}
        for column, names in _COLUMNS.items():
            if found := [keys.index(name) for name in names if name in keys]:
                columns[column] = found[0]
        if "document" in keys and ("sentence" in keys or "confidence" in keys):
            break  # a table of events or statements, which names each paper many times
        if not columns.keys().isdisjoint(_CONTENT):
            return keys, columns
    return [], {}


def _references(label: str, rows: Iterator[_Row]) -> Iterator[Reference | InputError]:
    keys, columns = _header(rows)
    is_empty = True
    for line, row in rows:
        cells = {column: _value(row[place]) for column, place in columns.items() if place < len(row)}
        if not any(cell.strip() for cell in row) or list(map(_key, row)) == keys:
            continue
        is_empty = False
        if any(cell.strip() for cell in row[len(keys) :]):
            yield InputError(label, line, "has more cells than the header; quote the cells that hold the separator")
        elif (pmid := _digits(cells.get("pmid", ""))) and not pmid_of(pmid):
            yield InputError(label, line, f"{cells['pmid'][:40]!r} is not a PMID, which is a number such as 22539668")
        else:
            yield _reference(line, cells | {"pmid": pmid})
    if is_empty:
        yield InputError(label, None, "has a header but no records")


def _value(cell: str) -> str:
    cell = cell.strip()
    return "" if cell.lower() in _BLANK else cell


def _digits(pmid: str) -> str:
    """Without what spreadsheets add to a long number: `22,539,668`, `22539668.00`, `'22539668` or `="22539668"`."""
    exponent = re.fullmatch(r"(\d)[.,](\d+)[Ee]\+?(\d\d?)", pmid)
    if exponent and len(exponent[2]) == int(exponent[3]):  # with fewer digits, it has been rounded
        return exponent[1] + exponent[2]
    pmid = re.sub(r"[.,]00?$", "", pmid.strip("'=\""))
    return re.sub(r"\D", "", pmid) if re.fullmatch(r"\d{1,3}(?:[,.'’\s]\d{3})+", pmid) else pmid


def _reference(line: int, cells: dict[str, str]) -> Reference:
    noted = dict(re.findall(r"\b(PMID|PMCID): ?(\w+)", cells.get("extra", "")))
    citation = cite(
        pmid=cells["pmid"] or noted.get("PMID", ""),
        pmcid=cells.get("pmcid") or noted.get("PMCID", ""),
        doi=cells.get("doi", ""),
        title=cells.get("title", ""),
        date=_digits(cells.get("year", "")),
        journal=cells.get("journal", ""),
    )
    return Reference(line, citation, cells.get("abstract", ""))
