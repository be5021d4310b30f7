import pytest

from eventmine.errors import EventMineError
from eventmine.formats import read
from eventmine.remote.corpora import download
from tests.formats.examples import A1, TEXT, example, files, zipped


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


def test_the_coreference_corpus_takes_its_development_texts_out_of_xml(service, tmp_path):
    links = "T6\tExp 31 36\tSTAT1\nT7\tExp 37 39\tIt\nR1\tCoref Anaphora:T7 Antecedent:T6\n"
    parse = (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<document id="b">\n    <text xml:space="preserve">{TEXT}</text>\n'
        '    <sentence charOffset="0-12" id="S1"><text xml:space="preserve">Interferon-γ</text></sentence>\n</document>'
    )
    train = zipped(files("x/BioNLP-ST_2011_coreference_training_data/a", a2=links))
    devel = zipped({"y/DATA/BIONLP/GOLD_DEV/b.ann": A1 + links, "y/DATA/BIONLP/XML_DEV/b.xml": parse})
    service.answer = lambda request: (200, train if "thesis" in request.path else devel, {})
    folder = download("coref11", tmp_path)
    assert {path.name: path.read_bytes() for path in folder.glob("devel/b.*")} == files("b", a2=links)


def test_the_pathway_corpus_leaves_its_sample_out(service, tmp_path):
    packed = zipped(files("x/original-data/train/a") | files("x/original-data/sample/b"))
    service.answer = lambda request: (200, packed, {})
    assert list(read(download("pc13", tmp_path) / "train")) == [example()]


def test_an_entity_corpus_is_a_pubtator_file_for_each_split(service, tmp_path):
    record = b"7|t|TRAF2 binds.\n7|a|It does.\n7\t0\t5\tTRAF2\tGene\t7186\n\n"
    service.answer = lambda request: (200, record, {})
    folder = download("biored", tmp_path)
    assert [request.path for request in service.requests] == [
        f"/yookontian/RE_on_BioRED/raw/HEAD/data/BioRED/{name}.PubTator" for name in ("Train", "Dev")
    ]
    (document,) = read(folder / "devel")
    assert [entity.text for entity in document.entities] == ["TRAF2"]

    service.answer = lambda request: (200, b"<html>Moved</html>", {})
    with pytest.raises(EventMineError, match="no longer has"):
        download("tmvar3", tmp_path)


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
