import time

import pytest

from eventmine.errors import EventMineError
from eventmine.formats import read
from eventmine.remote.corpora import download
from eventmine.remote.pubmed import fetch, parse_ids
from tests.formats.examples import A1, TEXT, example, files, zipped


def test_ids_as_people_paste_them():
    pasted = "PMID: 11, 12;PMID-13\r\nhttps://pubmed.ncbi.nlm.nih.gov/14/?from=x pmid:011 15."
    assert parse_ids(pasted) == ["11", "12", "13", "14", "15"]
    with pytest.raises(EventMineError, match="'PMC123' is not a PubMed id"):
        parse_ids("11 PMC123")


def test_ids_are_fetched_in_batches_within_the_rate_limit(service):
    start = time.monotonic()
    documents, missing = fetch(map(str, range(1, 602)))
    assert [len(each.form["id"].split(",")) for each in service.requests] == [200, 200, 200, 1]
    assert service.requests[3].time - start >= 1
    assert service.requests[0].form.items() >= {"db": "pubmed", "retmode": "xml", "tool": "eventmine"}.items()
    assert [(each.name, each.text) for each in documents[:2]] == [
        (f"PMID-{n}", f"Abc{n} binds Xyzα.\n") for n in (1, 2)
    ]
    assert missing == [str(number) for number in range(10, 601, 10)]


def test_passing_failures_are_retried_and_others_are_named(service, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "my-key")
    service.failures = [(429, b"", {"Retry-After": 0}), (502, b"", {}), (200, b"<Pubmed", {"Content-Length": 99})]
    assert len(fetch("1").documents) == 1
    assert [each.form["api_key"] for each in service.requests] == ["my-key"] * 4
    for failures, message in [
        ([(503, b"", {})] * 4, "503"),
        ([(400, b"", {})], "400"),
        ([(200, b"<html/>", {})], "root"),
    ]:
        service.failures = failures
        with pytest.raises(EventMineError, match=message):
            fetch("1")
        assert not service.failures


def test_the_fetch_command_reports_missing_ids(service, cli, tmp_path):
    (tmp_path / "ids.csv").write_text("\ufeffPMID\n1\n20\n")
    result = cli("fetch", tmp_path / "ids.csv", "3," * 200, "--out", tmp_path / "out")
    assert result.returncode == 1
    assert "PMID 20 was not found" in result.stderr
    assert [each.name for each in read(tmp_path / "out")] == ["PMID-1", "PMID-3"]


def test_the_corpus_command_shows_the_terms_and_keeps_the_splits(service, cli, tmp_path):
    members = {**files("train/a"), **files("devel/a"), **files("test/b"), "train/LICENSE": b"Credit us"}
    packed = zipped({f"repository-master/original-data/{name}": content for name, content in members.items()})
    service.answer = lambda request: (200, packed, {})
    result = cli("corpus", "download", "ge11", "--out", tmp_path)
    assert "non-profit research only" in result.stderr
    assert [each.path for each in service.requests] == ["/openbiocorpora/bionlp-st-2011-ge/archive/HEAD.zip"]
    assert [list(read(folder)) for folder in result.stdout.splitlines()] == [[example()]] * 2
    assert sorted(path.name for path in (tmp_path / "ge11").glob("[!.]*")) == ["LICENSE", "devel", "train"]
    assert (tmp_path / "ge11/LICENSE").read_text() == "Credit us"
    assert download("ge11", tmp_path) == tmp_path / "ge11"


def test_the_coreference_corpus_comes_from_two_places(service, tmp_path):
    links = "T6\tExp 31 36\tSTAT1\nT7\tExp 37 39\tIt\nR1\tCoref Anaphora:T7 Antecedent:T6\n"
    train = zipped(files("x/BioNLP-ST_2011_coreference_training_data/a", a2=links))
    devel = zipped({"y/DATA/BIONLP/GOLD_DEV/b.ann": A1 + links, "y/DATA/BIONLP/TEXT/b.txt": TEXT})
    service.answer = lambda request: (200, train if "thesis" in request.path else devel, {})
    folder = download("coref11", tmp_path)
    assert {path.name: path.read_bytes() for path in folder.glob("devel/b.*")} == files("b", a2=links)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((404, b"", {}), "404"),
        ((200, b"<html>", {}), "not a zip"),
        ((200, zipped(files("x/y/a")), {}), "no longer has"),
    ],
)
def test_a_failed_download_leaves_nothing(service, tmp_path, answer, message):
    service.answer = lambda request: answer
    with pytest.raises(EventMineError, match=message):
        download("ge09", tmp_path)
    assert not list(tmp_path.iterdir())
