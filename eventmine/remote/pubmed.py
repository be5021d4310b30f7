"""Papers from PubMed and PubMed Central, by id or by query."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import date, timedelta
from typing import NamedTuple

from eventmine.document import Document
from eventmine.errors import EventMineError, InputError
from eventmine.formats import read
from eventmine.formats.files.listing import Input
from eventmine.formats.files.notices import OnError, stop
from eventmine.formats.papers import jats, pubmed
from eventmine.formats.papers.identifiers import doi_in, name_of, pmcid_of, pmid_of
from eventmine.formats.papers.records import Unfetched, identifier_of
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent
from eventmine.remote.entrez import efetch, esearch

BATCH = 200
FULL_TEXT_BATCH = 20
DOI_BATCH = 50
MOST_IDS = 100_000  # for more, NCBI asks that its baseline files be used
PAGE = 5_000
MOST_PER_SEARCH = 9_999  # ESearch gives no match beyond this one, so a larger search is split by date
_DATES = (date(1700, 1, 1), date(2200, 1, 1))
_LABEL = re.compile(r"(?:PMID|PMCID|DOI)s?:?", re.I)


class Fetched(NamedTuple):
    documents: list[Document]
    missing: list[str]


class Matches(NamedTuple):
    """The PMIDs that were taken, and how many papers match in all."""

    ids: list[str]
    total: int


def parse_ids(given: str | Iterable[str]) -> list[str]:
    """The distinct PMIDs, PMC ids and DOIs in a list as people paste it: bare, labelled, or as links."""
    text = given if isinstance(given, str) else " ".join(map(str, given))
    ids: dict[str, None] = {}
    # Older DOIs end in a semicolon and a checksum, such as "3.0.CO;2-C".
    for word in re.findall(r"(?:[^\s,;\"'\ufeff]|(?<=\.[Cc][Oo]);)+", text):
        if id := _identifier(word):
            ids[id] = None
        elif not _LABEL.fullmatch(word):
            examples = "such as 22539668, PMC3381963 or 10.1093/bioinformatics/bts237"
            raise EventMineError(f"{word[:60]!r} is not a PubMed id, a PMC id or a DOI, {examples}.")
    if not ids:
        raise EventMineError("Give at least one PubMed id, PMC id or DOI.")
    if len(ids) > MOST_IDS:
        raise EventMineError(f"That is over the limit of {MOST_IDS:,} ids. Use PubMed's baseline files instead.")
    return list(ids)


def _identifier(word: str) -> str:
    is_link = word.lower().startswith("http")
    return pmid_of(word) or pmcid_of(word) or doi_in(re.split(r"[?#]", word)[0] if is_link else word)


def listed_ids(*inputs: Input, on_error: OnError | None = None) -> list[str]:
    """The id of each paper in reference lists, or in any other files that are read with their citations."""
    ids: list[str] = []
    report = on_error or stop

    def collect(error: InputError) -> None:
        if isinstance(error, Unfetched):
            ids.extend(error.identifiers)
        else:
            report(error)

    for document in read(*inputs, on_error=collect):
        if id := identifier_of(document.citation):
            ids.append(id)
        else:
            report(InputError(document.name, None, "has no PMID, PMC id or DOI to fetch it by"))
    return list(dict.fromkeys(ids))


def fetch(ids: str | Iterable[str], progress: Progress = silent, full_text: bool = False) -> Fetched:
    """The documents in the order asked for, and the ids that were not found.

    A PMC id or a DOI gives the open-access full text, named `PMC123`, and otherwise the abstract, named `PMID-123`.
    A PMID gives the abstract, unless `full_text` is true.
    """
    fetched = Fetched([], [])
    for documents, missing in fetch_batches(ids, progress, full_text):
        fetched.documents.extend(documents)
        fetched.missing.extend(missing)
    return fetched


def fetch_batches(ids: str | Iterable[str], progress: Progress = silent, full_text: bool = False) -> Iterator[Fetched]:
    wanted = parse_ids(ids)
    seen: set[str] = set()
    for start in range(0, len(wanted), BATCH):
        progress("Fetching from PubMed", start / len(wanted))
        batch = wanted[start : start + BATCH]
        found = _papers(batch, full_text)
        documents = {found[id].name: found[id] for id in batch if id in found and found[id].name not in seen}
        seen.update(documents)
        yield Fetched(list(documents.values()), [id for id in batch if id not in found])


def _papers(ids: Sequence[str], full_text: bool) -> dict[str, Document]:
    dois = [id for id in ids if id.startswith("10.")]
    found = {paper.citation.pmid: paper for paper in _abstracts([id for id in ids if id.isdecimal()])}
    # A search also finds corrections and comments that name the DOI, so each match is checked.
    found |= {paper.citation.doi: paper for paper in _abstracts(_search_dois("pubmed", dois))}

    pmcids = {id: id for id in ids if id.startswith("PMC")}
    pmcids |= {id: found[id].citation.pmcid for id in ids if id in found and (full_text or id in dois)}
    only_in_pmc = _search_dois("pmc", [doi for doi in dois if doi not in found])
    articles = _articles([*filter(None, pmcids.values()), *only_in_pmc])
    abstracts = {paper.citation.pmcid: paper for paper in found.values()}
    articles = [_with_citation(article, abstracts.get(article.citation.pmcid)) for article in articles]
    from_pmc = {key: paper for paper in articles for key in (paper.citation.pmcid, paper.citation.doi) if key}

    for id in ids:
        article = from_pmc.get(pmcids.get(id) or id)
        if article and has_full_text(article):
            found[id] = article
        elif article and id not in found:
            found[id] = replace(article, name=name_of(article.citation))
    return found


def _with_citation(article: Document, abstract: Document | None) -> Document:
    """The article, with whatever ids only PubMed knows."""
    known = {field: value for field, value in asdict(article.citation).items() if value}
    return replace(article, citation=replace(abstract.citation, **known)) if abstract else article


def _chunks(ids: Sequence[str], size: int) -> Iterator[list[str]]:
    distinct = list(dict.fromkeys(ids))
    return (distinct[start : start + size] for start in range(0, len(distinct), size))


def _abstracts(pmids: Sequence[str]) -> list[Document]:
    records = [record for chunk in _chunks(pmids, BATCH) for record in efetch("pubmed", chunk)]
    try:
        documents = [pubmed.from_element(record) for record in records if record.tag in pubmed.ARTICLES]
    except ValueError as error:
        raise EventMineError(f"PubMed's answer cannot be read: {error}.") from None
    return [document for document in documents if document.text]


def _articles(pmcids: Sequence[str]) -> list[Document]:
    articles = []
    for chunk in _chunks([id.removeprefix("PMC") for id in pmcids], FULL_TEXT_BATCH):
        articles += [jats.from_element(article, "PMC") for article in efetch("pmc", chunk).iterfind("article")]
    return [article for article in articles if article.text]


def _search_dois(database: str, dois: Sequence[str]) -> list[str]:
    ids = []
    for chunk in _chunks(dois, DOI_BATCH):
        ids += esearch(database, " OR ".join(f'"{doi}"[doi]' for doi in chunk), retmax=BATCH)[0]
    return ids


def search(query: str, most: int | None = 1000, progress: Progress = silent) -> Matches:
    """The PMIDs that match a query as PubMed's own site takes it: the `most` best, or with None all of them."""
    if not query.strip():
        raise EventMineError("Give a PubMed query, such as STAT3[Title] AND phosphorylation.")
    progress("Searching PubMed", 0)
    limit = MOST_IDS if most is None else min(most, MOST_IDS)
    ids, total = _pages(query, limit)
    if total > MOST_IDS and (most is None or most > MOST_IDS):
        raise EventMineError(
            f"{total:,} papers match, which is over the limit of {MOST_IDS:,}. Narrow the query, or take only the best."
        )
    wanted = min(limit, total)
    if wanted > MOST_PER_SEARCH:
        ids = []
        for period in _by_date(query, *_DATES):
            ids += period
            progress("Searching PubMed", min(len(ids) / wanted, 1))
            if len(ids) >= wanted:
                break
    return Matches(list(dict.fromkeys(ids))[:limit], total)


def _pages(query: str, limit: int, **options: object) -> tuple[list[str], int]:
    """Up to `limit` matches, and their total. It gives up at once if they are more than one search can give."""
    ids: list[str] = []
    while True:
        size = min(PAGE, limit - len(ids), MOST_PER_SEARCH - len(ids))
        page, total = esearch("pubmed", query, retstart=len(ids), retmax=size, sort="relevance", **options)
        ids += page
        if not page or len(ids) >= min(limit, total) or min(limit, total) > MOST_PER_SEARCH:
            return ids, total


def _by_date(query: str, first: date, last: date) -> Iterator[list[str]]:
    """The matches that entered PubMed in these days, the latest first, in periods that are halved until they fit."""
    days = {"datetype": "edat", "mindate": f"{first:%Y/%m/%d}", "maxdate": f"{last:%Y/%m/%d}"}
    ids, total = _pages(query, MOST_IDS if first < last else MOST_PER_SEARCH, **days)
    if total <= MOST_PER_SEARCH or first == last:
        yield ids
    else:
        middle = first + (last - first) // 2
        yield from _by_date(query, middle + timedelta(days=1), last)
        yield from _by_date(query, first, middle)


def has_full_text(document: Document) -> bool:
    """For a paper that is not open access, PMC sends the title and the abstract with no sign of a fault."""
    return any(section.kind not in ("title", "abstract", "caption") for section in document.sections)


def describe(documents: Sequence[Document]) -> str:
    """Which came whole, as in "2 with the full text, 1 with only the abstract (PMID-123)"."""
    names: dict[str, list[str]] = {"the full text": [], "only the abstract": [], "only the title": []}
    for document in documents:
        names[extent(document)].append(document.name)
    parts = []
    for what, group in names.items():
        listed = f" ({', '.join(group)})" if what != "the full text" and len(group) <= 5 else ""
        parts += [f"{len(group):,} with {what}{listed}"] if group else []
    return ", ".join(parts) or counted(0, "document")


def extent(document: Document) -> str:
    """How much of the paper the document holds."""
    if has_full_text(document):
        return "the full text"
    return "only the abstract" if any(section.kind == "abstract" for section in document.sections) else "only the title"


def not_found(id: str) -> str:
    if id.isdecimal():
        return f"PMID {id} was not found in PubMed."
    return f"{id} was not found in PMC." if id.startswith("PMC") else f"DOI {id} was not found in PubMed or PMC."
