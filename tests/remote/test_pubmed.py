import re
import time
from datetime import date, timedelta

import pytest

from eventmine.document import Citation
from eventmine.errors import EventMineError
from eventmine.formats import read
from eventmine.remote import entrez, pubmed
from eventmine.remote.pubmed import describe, fetch, parse_ids, search

# PMID 1 is open access, 2 is in PMC but closed, and 3 is only in PubMed. PMC40 is only in PMC.
PMCIDS = {"1": "PMC10", "2": "PMC20"}
MATCHES = {str(number): date(2020, 1, 1) + timedelta(days=number // 2) for number in range(1, 31)}


def record(pmid):
    pmcid = f'<ArticleId IdType="pmc">{PMCIDS[pmid]}</ArticleId>' if pmid in PMCIDS else ""
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>Paper {pmid}.</ArticleTitle>"
        "<Abstract><AbstractText>TRAF2 binds.</AbstractText></Abstract></Article></MedlineCitation><PubmedData>"
        f'<ArticleIdList><ArticleId IdType="doi">10.5555/P{pmid}</ArticleId>{pmcid}</ArticleIdList>'
        "</PubmedData></PubmedArticle>"
    )


def article(number):
    if number not in ("10", "20", "40"):
        return f'<error id="{number}">The following PMCID is not available: {number}</error>'
    body = "" if number == "20" else "<body><sec><title>Results</title><p>JAK1 binds.</p></sec></body>"
    return (
        f'<article><front><article-meta><article-id pub-id-type="pmcid">PMC{number}</article-id>'
        f'<article-id pub-id-type="doi">10.5555/P{number[0]}</article-id>'
        f"<title-group><article-title>Paper {number[0]}.</article-title></title-group>"
        f"<abstract><p>TRAF2 binds.</p></abstract></article-meta></front>{body}</article>"
    )


def searched(form):
    if dois := re.findall(r'"10.5555/p(\d+)"\[doi\]', form["term"]):
        known = {"pubmed": {"1": "1", "2": "2", "3": "3", "5": "3"}, "pmc": {"4": "40"}}[form["db"]]
        ids = [known[doi] for doi in dois if doi in known]
    else:
        first, last = form.get("mindate", "0"), form.get("maxdate", "9")
        ids = [id for id, day in MATCHES.items() if first <= f"{day:%Y/%m/%d}" <= last and "STAT3" in form["term"]]
    start = int(form.get("retstart", 0))
    page = ids[: pubmed.MOST_PER_SEARCH][start : start + int(form["retmax"])]
    listed = "".join(f"<Id>{id}</Id>" for id in page)
    return f"<eSearchResult><Count>{len(ids)}</Count><IdList>{listed}</IdList></eSearchResult>"


def answer(request):
    if request.path == "/esearch.fcgi":
        body = searched(request.form)
    elif request.form["db"] == "pmc":
        body = f"<pmc-articleset>{''.join(map(article, request.form['id'].split(',')))}</pmc-articleset>"
    else:
        body = f"<PubmedArticleSet>{''.join(map(record, request.form['id'].split(',')))}</PubmedArticleSet>"
    return 200, body.encode(), {}


@pytest.fixture
def ncbi(service, monkeypatch):
    monkeypatch.setattr(entrez, "_pace", lambda: None)
    monkeypatch.setenv("NCBI_API_KEY", "my-key")
    service.answer = answer
    return service


def test_ids_as_people_paste_them():
    pasted = "PMID: 11, 12;PMID-13\r\nhttps://pubmed.ncbi.nlm.nih.gov/14/?from=x pmid:011 15."
    assert parse_ids(pasted) == ["11", "12", "13", "14", "15"]
    pasted = (
        "PMCID: pmc7 https://pmc.ncbi.nlm.nih.gov/articles/PMC8/ doi:10.5555/A(1)2. https://doi.org/10.5555%2Fb?via=x"
    )
    assert parse_ids(pasted) == ["PMC7", "PMC8", "10.5555/a(1)2", "10.5555/b"]
    assert parse_ids("10.5555/(SICI)1:2<3::AID>3.0.CO;2-C;9") == ["10.5555/(sici)1:2<3::aid>3.0.co;2-c", "9"]
    with pytest.raises(EventMineError, match="'STAT3' is not a PubMed id"):
        parse_ids("11 STAT3")


def test_ids_are_fetched_in_batches_within_the_rate_limit(service):
    start = time.monotonic()
    documents, missing = fetch(map(str, range(1, 602)))
    assert [len(request.form["id"].split(",")) for request in service.requests] == [200, 200, 200, 1]
    assert service.requests[3].time - start >= 1
    assert service.requests[0].form.items() >= {"db": "pubmed", "retmode": "xml", "tool": "eventmine"}.items()
    assert [(document.name, document.text) for document in documents[:2]] == [
        (f"PMID-{n}", f"Abc{n} binds Xyzα.\n") for n in (1, 2)
    ]
    assert missing == [str(number) for number in range(10, 601, 10)]


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        ((429, b'{"error":"API rate limit exceeded","api-key":"my-key"}', {"Retry-After": 0}), "429, API rate limit"),
        ((502, b"", {}), "502"),
        ((400, b"<eFetchResult><ERROR>Cannot connect</ERROR></eFetchResult>", {}), "400, Cannot connect"),
        ((200, b"<eFetchResult><ERROR>Backend failed</ERROR></eFetchResult>", {}), "Backend failed"),
        ((200, b"<PubmedArticleSet><ERROR>Timed out</ERROR></PubmedArticleSet>", {}), "Timed out"),
        ((200, b"<PubmedArticleSet><Pubmed", {}), "cut short"),
        ((200, b"<Pubmed", {"Content-Length": 99}), "IncompleteRead"),
        ((200, b"", {}), "empty"),
        ((200, b"<html/>", {}), "root"),
    ],
)
def test_a_passing_fault_is_tried_again_and_never_taken_for_a_missing_id(ncbi, failure, message):
    ncbi.failures = [failure] * 3
    assert [document.name for document in fetch("3").documents] == ["PMID-3"]
    assert [request.form["api_key"] for request in ncbi.requests] == ["my-key"] * 4

    ncbi.failures = [failure] * 4
    with pytest.raises(EventMineError, match=message) as raised:
        fetch("3")
    assert "my-key" not in str(raised.value)


def test_a_refusal_is_not_tried_again(ncbi):
    ncbi.failures = [(403, b"", {}), (400, b"<eFetchResult><ERROR>ID list is empty!</ERROR></eFetchResult>", {})]
    with pytest.raises(EventMineError, match="403"):
        fetch("3")
    assert fetch("9999999999") == ([], ["9999999999"])
    assert len(ncbi.requests) == 2


def test_pmc_ids_and_dois_give_the_full_text_or_else_the_abstract(ncbi):
    documents, missing = fetch("PMC20 PMC30 10.5555/P1 10.5555/p3 10.5555/p4 10.5555/p5 PMC10")
    assert [document.name for document in documents] == ["PMC20", "PMC10", "PMID-3", "PMC40"]
    assert missing == ["PMC30", "10.5555/p5"]  # the search for this DOI finds another paper
    assert documents[1].text == "Paper 1.\nTRAF2 binds.\nResults\nJAK1 binds.\n"
    assert documents[1].citation == Citation("1", "PMC10", "10.5555/p1", "Paper 1.")
    assert describe(documents) == "2 with the full text, 2 with only the abstract (PMC20, PMID-3)"


def test_a_pmid_gives_the_abstract_unless_more_is_asked_for(ncbi):
    assert [document.name for document in fetch("1 2 3").documents] == ["PMID-1", "PMID-2", "PMID-3"]
    assert [document.name for document in fetch("1 2 3", full_text=True).documents] == ["PMC10", "PMID-2", "PMID-3"]


def test_a_query_is_paged_and_beyond_the_reach_of_one_search_is_split_by_date(ncbi, monkeypatch):
    monkeypatch.setattr(pubmed, "PAGE", 4)
    assert search("STAT3", most=6) == (list(MATCHES)[:6], 30)
    assert search("STAT3", most=None) == (list(MATCHES), 30)
    monkeypatch.setattr(pubmed, "MOST_PER_SEARCH", 7)
    assert sorted(search("STAT3", most=None).ids, key=int) == list(MATCHES)
    monkeypatch.setattr(pubmed, "MOST_IDS", 20)
    with pytest.raises(EventMineError, match="30 papers match"):
        search("STAT3", most=None)


def test_the_command_reports_missing_ids(service, cli, tmp_path):
    (tmp_path / "ids.csv").write_text("\ufeffPMID\n1\n20\n")
    result = cli("fetch", tmp_path / "ids.csv", "3," * 200, "--out", tmp_path / "out")
    assert result.returncode == 1
    assert "PMID 20 was not found" in result.stderr
    assert [document.name for document in read(tmp_path / "out")] == ["PMID-1", "PMID-3"]


def test_the_command_takes_a_query_and_says_which_papers_came_whole(ncbi, cli, tmp_path):
    result = cli("fetch", "STAT3[Title] AND binding", "--most", 2, "--out", tmp_path)
    assert "PubMed has 30 papers" in result.stderr
    assert "PMC10: the full text\nPMID-2: only the abstract" in result.stderr
    assert result.stdout.endswith("1 with the full text, 1 with only the abstract.\n")
    assert list(read(tmp_path)) == fetch("1 2", full_text=True).documents

    assert "'ids.txt' is not a PubMed id" in cli("fetch", "ids.txt", "--out", tmp_path).stderr


def test_the_command_fetches_the_records_of_a_reference_list(ncbi, cli, tmp_path):
    (tmp_path / "list.csv").write_text("Title,PMID,DOI\nA title,3,\n,,10.5555/p1\nNo ids,,\n")
    result = cli("fetch", tmp_path / "list.csv", "--out", tmp_path / "out")
    assert "list-3: has no PMID, PMC id or DOI" in result.stderr
    assert [document.name for document in read(tmp_path / "out")] == ["PMC10", "PMID-3"]
