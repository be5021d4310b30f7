"""Nothing is skipped in silence, and a file as people save it reads like a clean one."""

import gzip
import logging

import pytest

from eventmine.formats import document_files, read, sources, write
from eventmine.formats.files.notices import Withdrawal
from eventmine.formats.reading import read_with_origins
from tests.formats.examples import as_paper, example, files, notices, one, pubmed_series, read_all, save, tarred, zipped

PASSED_OVER = {
    "figure.png": (b"PNG", "not a kind of file"),
    "draft.doc": (b"old", "save it as .docx"),
    "empty.txt": (b"", "is empty"),
    "blank.txt": (b"\xef\xbb\xbf \r\n", "is empty"),
    "statistics.json": (b'{"events": 3}', "holds no document"),
    "layout.xml": (b"<page/>", "its root is <page>"),
    ".draft.txt": (b"Text.", "hidden"),
    "README.txt": (b"About", "not a document"),
    "events.csv": (b"pmid,title\n1,A", "EventMine's reports"),
}
LITTER = {".DS_Store": b"\0", "._a.txt": b"\0", "Thumbs.db": b"\0", "~$draft.docx": b"\0", ".git/x.txt": b"x"}


@pytest.mark.parametrize("kind", ["folder", "zip", "tar.gz"])
def test_every_file_that_is_passed_over_is_named_with_its_reason(tmp_path, kind):
    contents = {**files(), **LITTER, **{name: content for name, (content, _) in PASSED_OVER.items()}}
    given = (
        save(tmp_path, contents) if kind == "folder" else (f"c.{kind}", (zipped if kind == "zip" else tarred)(contents))
    )
    assert read_all(given) == ({"a": example()}, [])
    said = notices(given)
    assert len(said) == len(PASSED_OVER)
    for name, (_, reason) in PASSED_OVER.items():
        assert any(f"{name}: passed over" in notice and reason in notice for notice in said), name


def test_by_default_a_notice_is_logged_and_reading_goes_on(tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        assert list(read(save(tmp_path, {**files(), "figure.png": b"PNG"}))) == [example()]
    assert "figure.png: passed over" in caplog.text


def test_texts_that_look_like_paperwork_or_are_compressed_are_read(tmp_path):
    save(tmp_path, {"Changes.txt": b"One.", "Notice.txt": b"Two.", "packed.txt.gz": gzip.compress(b"Three.")})
    assert {each.name: each.text for each in read(tmp_path)} == {
        "Changes": "One.",
        "Notice": "Two.",
        "packed": "Three.",
    }


@pytest.mark.parametrize("companions", [{}, {"a.a1": b""}])
def test_a_text_beside_a_json_with_another_text_gives_both(companions):
    given = {"a.txt": b"Another text.", **companions, **document_files(example(), "pubannotation")}.items()
    assert {each.name: len(each.events) for each in read(*given)} == {"a": 0, "a.json": 3}
    assert "is read as 'a.json'" in notices(*given)[0]


def test_a_text_beside_its_annotated_copy_is_named():
    given = {**files(a1=None, a2=None), **document_files(example(), "pubannotation")}.items()
    assert notices(*given) == ["a.txt: passed over 'a': it is read from a.json"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "contents",
    [
        {"a.txt": "“Café” – 5 µM\r\nIL-4.", "a.a1": "T1\tProtein 1 5\tCafé\r\n"},
        {"a.txt": "1|t|“Café” – 5 µM\r\n1|a|IL-4.\r\n1\t1\t5\tCafé\tGene\t7\r\n"},
        {"a.jsonl": '{"text": "“Café” – 5 µM", "label": [[1, 5, "Protein"]]}\r\n'},
    ],
)
def test_text_as_notepad_saves_it_reads_like_utf8(contents, encoding):
    mark = "\ufeff" * (encoding == "utf-16-be")
    document = one({name: (mark + text).encode(encoding) for name, text in contents.items()})
    assert document == one({name: text.encode() for name, text in contents.items()})
    assert [entity.text for entity in document.entities] == ["Café"]


@pytest.mark.parametrize("name", ["Müller.txt".encode("cp437"), "Müller.txt".encode()])
def test_a_zips_names_may_be_in_code_page_437_or_unflagged_utf8(name):
    placeholder = b"X" * len(name)
    packed = zipped({placeholder.decode(): b"One.", "other.txt": b"Two."}).replace(placeholder, name)
    assert [each.name for each in read(("c.zip", packed))] == ["Müller", "other"]


def test_a_citation_comes_only_as_its_latest_record_has_it(tmp_path):
    baseline, update = pubmed_series(tmp_path, ".xml.gz")
    (tmp_path / "updates").mkdir()
    update.rename(tmp_path / "updates" / update.name)
    said = []
    found = list(read_with_origins(sources(tmp_path), said.append))
    assert [(each.document.text.strip(), each.revises) for each in found] == [("Stays.", True), ("Revised.", True)]
    assert [notice.name for notice in said if isinstance(notice, Withdrawal)] == ["PMID-102"]
    assert f"{baseline}: left out 2 citations that later records revise or delete" in map(str, said)


@pytest.mark.parametrize(
    ("contents", "finished"),
    [
        (files(a1=None, a2=None), False),
        (files(a2=None), False),
        (files(a1=None, a2=None, ann=" \n"), False),
        (files(a2=None, ann=""), False),
        ({"a.pubtator": b"1|t|Abc1\n1\t0\t4\tAbc1\tGene\t7\n"}, False),
        (files(a2=""), True),
        (files(a1=None, a2=None, ann="T1\tProtein 31 36\tSTAT1\n"), True),
        (files(), True),
    ],
)
def test_only_a_document_that_brings_answers_may_be_finished(contents, finished):
    [found] = read_with_origins(sources(*contents.items()))
    assert found.may_be_finished == finished


def test_sections_are_not_laid_over_a_text_that_has_changed(tmp_path):
    paper = as_paper(example())
    write([paper], tmp_path)
    save(tmp_path, files(txt=paper.text + "More."))
    [back] = read(tmp_path)
    assert (back.sections, back.citation) == ((), paper.citation)
    assert "whose text has changed" in notices(tmp_path)[0]
