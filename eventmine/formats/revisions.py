"""PubMed's files as a series: a later record of a citation replaces the earlier ones, and a deletion removes them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.notices import LeaveOut, Unbuilt, Withdrawal

if TYPE_CHECKING:
    from lxml import etree

_DELETION = "DeleteCitation"
_FIRST_VERSION = re.compile(r"PMID-([1-9][0-9]{0,11})")
_PAGE = 4096


class CitationSet:
    """A set of names such as `PMID-123`, at a bit each, so that all of PubMed takes 5 MB."""

    def __init__(self) -> None:
        self._pages: defaultdict[int, int] = defaultdict(int)
        self._others: set[str] = set()

    def add(self, name: str) -> bool:
        """Returns whether the name is new."""
        if found := _FIRST_VERSION.fullmatch(name):
            page, bit = divmod(int(found[1]), _PAGE)
            is_new = not self._pages[page] >> bit & 1
            self._pages[page] |= 1 << bit
        else:
            is_new = name not in self._others
            self._others.add(name)
        return is_new


def read_pubmed(file: File, name: str) -> Iterator[Unbuilt | Withdrawal]:
    for element in _records(file):
        if element.tag == _DELETION:
            yield from (Withdrawal(file.label, element.sourceline, deleted) for deleted in _names(element))
        else:
            yield Unbuilt(element.sourceline, None, partial(_article, element))


def series_order(label: str) -> list[str | int]:
    """NLM numbers its files in the order in which they apply, across the baseline and the updates."""
    name = re.split(r"[/\\]", label)[-1]
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]{1,18})", name))]


def outdated(files: Sequence[File]) -> dict[File, Counter[str]]:
    """For each file, how many of its records of each citation have a later record, there or in a later file."""
    seen, counts = CitationSet(), {}
    for file in reversed(sorted(files, key=lambda file: series_order(file.label))):  # noqa: C413
        names: list[str] = []
        with suppress(InputError):  # it is reported when the file is read
            for element in _records(file):
                names += _names(element)
        counts[file] = Counter(name for name in names if not seen.add(name))
    return counts


def _records(file: File) -> Iterator["etree._Element"]:
    from eventmine.formats.files.markup import elements
    from eventmine.formats.papers import pubmed

    return elements(file, (*pubmed.ARTICLES, _DELETION))


def _article(element: "etree._Element", leave_out: LeaveOut) -> Document:
    from eventmine.formats.papers import pubmed

    return pubmed.from_element(element)


def _names(record: "etree._Element") -> list[str]:
    """The citations that a record gives or deletes."""
    names = []
    for pmid in record.findall("PMID" if record.tag == _DELETION else "*/PMID"):
        version = pmid.get("Version", "1")
        names.append(f"PMID-{(pmid.text or '').strip()}" + ("" if version == "1" else f".{version}"))
    return names
