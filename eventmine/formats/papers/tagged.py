"""Reference lists with a tag on each line: MEDLINE (PubMed's `.nbib`) and RIS."""

import re
from collections import defaultdict
from collections.abc import Iterator

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import UnknownFormat
from eventmine.formats.papers.identifiers import cite, doi_in, pmcid_of, pmid_of
from eventmine.formats.papers.records import Reference, documents

_MEDLINE_TAG = re.compile(r"(?=.{4}[-–])([A-Z]{2,4})\s*[-–](?:\s|$)")
_RIS_TAG = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)")


class _Fields(defaultdict[str, list[str]]):
    def first(self, *tags: str) -> str:
        return next((value for value in self.every(*tags) if value), "")

    def every(self, *tags: str) -> list[str]:
        return [value for tag in tags for value in self[tag]]


def read_medline(file: File, name: str) -> Iterator[Document | InputError]:
    records = _records(file, "MEDLINE", _MEDLINE_TAG, "PMID")
    return documents(file.label, name, (_from_medline(line, fields) for line, fields in records))


def read_ris(file: File, name: str) -> Iterator[Document | InputError]:
    records = _records(file, "RIS", _RIS_TAG, "TY")
    return documents(file.label, name, (_from_ris(line, fields) for line, fields in records))


def _records(file: File, format: str, tag: re.Pattern[str], opening: str) -> Iterator[tuple[int, _Fields]]:
    """Each record with its first line. A line with no tag goes on with the field before it."""
    start = 0
    values: list[tuple[str, list[str]]] = []

    def finished() -> tuple[int, _Fields]:
        fields = _Fields(list)
        for key, lines in values:
            fields[key].append(" ".join(lines).strip())
        return start, fields

    for number, line in file.lines():
        found = tag.match(line := line.lstrip("\ufeff"))
        if found and found[1] == opening:
            if start:
                yield finished()
            start, values = number, []
        if found:
            values.append((found[1], [line[found.end() :].strip()]))
        elif values:
            values[-1][1].append(line.strip())
    if not start:
        raise UnknownFormat(file.label, None, f"holds no {format} records, which begin with a line tagged {opening}")
    yield finished()


def _from_medline(line: int, fields: _Fields) -> Reference:
    citation = cite(
        pmid=fields.first("PMID"),
        pmcid=fields.first("PMC"),
        doi=next((id for id in fields.every("AID", "LID") if id.endswith("[doi]")), ""),
        title=fields.first("TI", "BTI", "TT"),
        date=fields.first("DP"),
        journal=fields.first("JT", "TA"),
    )
    return Reference(line, citation, " ".join(fields["AB"]) or fields.first("OAB"))


def _from_ris(line: int, fields: _Fields) -> Reference:
    links = fields.every("UR", "L2")
    citation = cite(
        pmid=_ris_pmid(fields),
        pmcid=next(filter(pmcid_of, fields.every("C2", "UR")), ""),
        doi=next(filter(doi_in, fields.every("DO", "DI") + [link for link in links if "doi.org/" in link]), ""),
        title=fields.first("TI", "T1", "CT", "BT"),
        date=fields.first("PY", "Y1", "DA"),
        journal=fields.first("JF", "T2", "JO", "JA", "J2"),
    )
    return Reference(line, citation, " ".join(fields["AB"] or fields["N2"]))


def _ris_pmid(fields: _Fields) -> str:
    """RIS has no tag for it. An accession number is one only in a record from PubMed."""
    noted = re.search(r"\bPMID:? ?(\d+)", " ".join(fields.every("N1", "AN", "M1")))
    source = " ".join(fields.every("DB", "DP"))
    candidates = [noted[1] if noted else "", *fields["PM"], *(link for link in fields["UR"] if "pubmed" in link)]
    if re.search(r"pubmed|medline|nlm", source, re.I) or (not source and len(fields.first("AN")) <= 8):
        candidates += fields["AN"]
    return next(filter(pmid_of, candidates), "")
