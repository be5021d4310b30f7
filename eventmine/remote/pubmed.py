"""Titles and abstracts by PubMed id, from NCBI's EFetch service and within its usage guidelines."""

import io
import os
import re
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.formats import read
from eventmine.formats.files.limits import COLLECTION_BYTES
from eventmine.progress import Progress, silent
from eventmine.remote.transfer import transfer

URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"
BATCH = 200
MOST_IDS = 100_000  # for more, NCBI asks that its baseline files be used
_ID = re.compile(r"(?:PMID[:-]?|\S*pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)?0*([1-9][0-9]{0,9})/?(?:[?#]\S*)?\.?", re.I)


class Fetched(NamedTuple):
    documents: list[Document]
    missing: list[str]


class _Pace:
    """NCBI allows an address 3 requests a second, or 10 with an API key. All threads share the allowance."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next = 0.0

    def __call__(self) -> None:
        with self._lock:
            time.sleep(max(0.0, self._next - time.monotonic()))
            self._next = time.monotonic() + (0.11 if os.environ.get("NCBI_API_KEY") else 0.36)


_pace = _Pace()


def parse_ids(given: str | Iterable[str]) -> list[str]:
    """The distinct ids in a list as people paste it: bare, as `PMID: 123`, or as links to PubMed."""
    text = given if isinstance(given, str) else " ".join(map(str, given))
    ids: dict[str, None] = {}
    for word in re.findall(r"[^\s,;\"'\ufeff]+", text):
        if found := _ID.fullmatch(word):
            ids[found[1]] = None
        elif not re.fullmatch(r"PMIDs?:?", word, re.I):
            raise EventMineError(f"{word[:60]!r} is not a PubMed id. An id is a number such as 22539668.")
    if not ids:
        raise EventMineError("Give at least one PubMed id.")
    if len(ids) > MOST_IDS:
        raise EventMineError(f"That is over the limit of {MOST_IDS:,} ids. Use PubMed's baseline files instead.")
    return list(ids)


def fetch(ids: str | Iterable[str], progress: Progress = silent) -> Fetched:
    """The documents, named `PMID-123`, in the order asked for, and the ids that PubMed does not have."""
    fetched = Fetched([], [])
    for documents, missing in fetch_batches(ids, progress):
        fetched.documents.extend(documents)
        fetched.missing.extend(missing)
    return fetched


def fetch_batches(ids: str | Iterable[str], progress: Progress = silent) -> Iterator[Fetched]:
    wanted = parse_ids(ids)
    for start in range(0, len(wanted), BATCH):
        progress("Fetching from PubMed", start / len(wanted))
        batch = wanted[start : start + BATCH]
        found = {each.name.removeprefix("PMID-").partition(".")[0]: each for each in _request(batch) if each.text}
        yield Fetched([found[id] for id in batch if id in found], [id for id in batch if id not in found])


def _request(ids: Sequence[str]) -> Iterator[Document]:
    form = {"db": "pubmed", "retmode": "xml", "tool": "eventmine", "id": ",".join(ids)}
    form |= {key: value for key in ("api_key", "email") if (value := os.environ.get(f"NCBI_{key.upper()}"))}
    body = io.BytesIO()
    transfer(os.environ.get("EVENTMINE_PUBMED_URL", URL), body, COLLECTION_BYTES, urlencode(form).encode(), _pace)
    return read(("PubMed's answer.xml", body.getvalue()))
