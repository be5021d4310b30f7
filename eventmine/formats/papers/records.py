"""What the reference lists share: each record becomes a document, and those with only ids can be fetched."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from eventmine.document import Citation, Document
from eventmine.errors import InputError
from eventmine.formats.files.notices import Notice
from eventmine.formats.papers.identifiers import name_of
from eventmine.formats.papers.inline import lowered, raised, tidy
from eventmine.formats.papers.outline import abstract_document
from eventmine.phrasing import counted

# Reference managers keep these HTML tags, and entities, in titles and abstracts.
_SHIFTED = re.compile(r"<(sup|sub|inf)>([^<]*)</\1>", re.I)
_STYLED = re.compile(r"</?(?:i|b|em|strong|italic|bold|sc)>", re.I)
_HOW_TO_FETCH = "give the file to `eventmine fetch`, or fetch on the Import page"


class Reference(NamedTuple):
    line: int | None
    citation: Citation
    abstract: str


class Unfetched(InputError):
    """Records of a reference list whose texts can be fetched by their `identifiers`."""

    identifiers: Sequence[str] = ()


class OnlyIds(Unfetched):
    """They have no text at all, so they gave no documents."""


class OnlyTitles(Unfetched, Notice):
    """Their documents hold a title and nothing more."""


def identifier_of(citation: Citation) -> str:
    return citation.pmid or citation.pmcid or citation.doi


def documents(label: str, name: str, references: Iterable[Reference | InputError]) -> Iterator[Document | InputError]:
    """A document for each record, named by its id or else by its number, and then what could not be read."""
    only_ids, only_titles = [], []
    for number, reference in enumerate(references, 1):
        if isinstance(reference, InputError):
            yield reference
            continue
        citation = replace(reference.citation, title=_plain(reference.citation.title))
        abstract, identifier = _plain(reference.abstract), identifier_of(citation)
        if citation.title or abstract:
            yield abstract_document(name_of(citation) or f"{name}-{number}", citation, [abstract])
            only_titles += [identifier] if identifier and not abstract else []
        elif identifier:
            only_ids.append(identifier)
        else:
            yield InputError(label, reference.line, "a record has no title, abstract or id")

    for kind, identifiers, lack in ((OnlyIds, only_ids, "ids but no text"), (OnlyTitles, only_titles, "no abstract")):
        if identifiers:
            report = kind(label, None, f"has {counted(len(identifiers), 'record')} with {lack}; {_HOW_TO_FETCH}")
            report.identifiers = identifiers
            yield report


def _plain(text: str) -> str:
    shifted = _SHIFTED.sub(
        lambda found: (raised if found[1].lower() == "sup" else lowered)(found[2]), _STYLED.sub("", text)
    )
    return tidy(re.sub(r"&#?\w{1,31};", lambda entity: html.unescape(entity[0]), shifted))
