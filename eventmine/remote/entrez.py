"""Requests to NCBI's E-utilities, within its usage guidelines."""

import io
import os
import re
import threading
import time
from urllib.parse import urlencode, urljoin

from lxml import etree

from eventmine.formats.files.limits import COLLECTION_BYTES
from eventmine.remote.transfer import PASSING, PassingFault, transfer

URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"
_ROOTS = {"pubmed": "PubmedArticleSet", "pmc": "pmc-articleset"}
_NO_SUCH_IDS = re.compile(rb"ID list is empty")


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


def efetch(database: str, ids: list[str]) -> etree._Element:
    """The set of records from `pubmed` or `pmc`, which lacks those that the database does not have."""
    return _request(_efetch_url(), {"db": database, "id": ",".join(ids)}, _ROOTS[database])


def esearch(database: str, term: str, **options: object) -> tuple[list[str], int]:
    """One page of the ids that match, and how many match in all."""
    form = {"db": database, "term": term, **options}
    result = _request(urljoin(_efetch_url(), "esearch.fcgi"), form, "eSearchResult")
    return [id.text for id in result.iterfind("IdList/Id")], int(result.findtext("Count") or 0)


def _efetch_url() -> str:
    return os.environ.get("EVENTMINE_PUBMED_URL", URL)


def _request(url: str, form: dict[str, object], root: str) -> etree._Element:
    form = {**form, "retmode": "xml", "tool": "eventmine"}
    form |= {key: value for key in ("api_key", "email") if (value := os.environ.get(f"NCBI_{key.upper()}"))}
    body, answers = io.BytesIO(), []

    def accept(status: int) -> bool:
        content = body.getvalue()
        if _NO_SUCH_IDS.search(content[:1000]):
            answers.append(etree.Element(root))
        elif status == 200:
            answers.append(_parse(content, root))
        elif status in (400, *PASSING):  # EFetch answers 400 when its own back end fails
            if reason := re.search(rb'<ERROR>([^<]{1,200})|"error" ?: ?"([^"]{1,200})', content):
                raise PassingFault(f"it answered {status}, {(reason[1] or reason[2]).decode(errors='replace').strip()}")
            raise PassingFault(f"it answered {status}")
        return bool(answers)

    transfer(url, body, COLLECTION_BYTES, urlencode(form).encode(), _pace, accept=accept)
    return answers[0]


def _parse(content: bytes, root: str) -> etree._Element:
    """A fault on NCBI's side can come with status 200: as an ERROR, as a web page, or as XML that breaks off."""
    try:
        answer = etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True))
    except etree.XMLSyntaxError:
        raise PassingFault("its answer was empty, cut short or not XML") from None
    for error in answer.xpath("self::ERROR | ERROR"):
        raise PassingFault(f"it reported the error {' '.join((error.text or '').split())[:200]!r}")
    if answer.tag != root:
        raise PassingFault(f"its answer had the root <{answer.tag}>, not <{root}>")
    return answer
