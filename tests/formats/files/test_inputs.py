import pickle

import pytest

from eventmine.errors import EventMineError
from eventmine.formats import document_files, pasted, read, sources, write
from eventmine.formats.files import limits
from tests.formats.examples import A1, A2, TEXT, example, files, read_all, save, tarred, zipped

DEBRIS = {
    "README": b"\xff",
    "README.txt": b"Read me",
    "LICENSE.TXT": b"Terms",
    ".DS_Store": b"\0",
    "._a.txt": b"\0\5",
    "__MACOSX/._a.a1": b"\0\5",
    "evaluate.pl": b"print",
    "statistics.json": b'{"events": 3}',
}
COLLECTION = {
    **files("a"),
    **files("sub/a"),
    **files("sub/deep/v1.2 final"),
    "Cafe\u0301.TXT": TEXT.encode(),
    "Cafe\u0301.A1": A1.encode(),
    "Cafe\u0301.A2": A2.encode(),
    **DEBRIS,
}


@pytest.mark.parametrize("kind", ["folder", "zip", "tar.gz", "upload", "nested"])
def test_folders_and_archives_give_the_same_documents(tmp_path, kind):
    shipped = {f"Task_train_rev1/{name}": content for name, content in COLLECTION.items()}
    given = {
        "folder": lambda: save(tmp_path, COLLECTION),
        "zip": lambda: save(tmp_path, {"c.ZIP": zipped(shipped)}) / "c.ZIP",
        "tar.gz": lambda: save(tmp_path, {"c.tar.gz": tarred(shipped)}) / "c.tar.gz",
        "upload": lambda: ("c.zip", zipped(COLLECTION)),
        "nested": lambda: ("c.zip", zipped({"c.tar.gz": tarred(shipped)})),
    }[kind]()
    documents, errors = read_all(given)
    assert (list(documents), errors) == (["Café", "a", "sub/a", "sub/deep/v1.2 final"], [])
    assert {each.annotations for each in documents.values()} == {example().annotations}


def test_a_file_brings_its_companions_and_a_shell_glob_reads_each_once(tmp_path):
    save(tmp_path, {**files("a"), **files("b"), "LICENSE": b"Terms", "README.txt": b"Read me"})
    assert list(read(tmp_path / "a.a2")) == [example()]
    assert [each.name for each in read(*tmp_path.iterdir())] == ["a", "b"]
    assert [each.text for each in read(tmp_path / "README.txt")] == ["Read me"]


def test_equal_names_in_different_inputs_take_their_folders(tmp_path):
    save(tmp_path, {**files("x/train/a"), **files("y/train/a"), **files("y/train/b")})
    assert list(read_all(tmp_path / "x/train", tmp_path / "y/train")[0]) == ["b", "x/train/a", "y/train/a"]


def test_standoff_hides_its_copy_in_another_format_but_a_bare_text_does_not(tmp_path):
    bare = example().with_annotations(())
    save(
        tmp_path,
        {**files(), **document_files(bare, "bioc-xml"), "all.json": document_files(bare, "bioc-json")["a.json"]},
    )
    assert read_all(tmp_path) == ({"a": example()}, [])
    documents, errors = read_all(("a.txt", TEXT.encode()), *document_files(example(), "pubannotation").items())
    assert (documents["a"].events, errors) == (example().events, [])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("figure.png", b"PNG"), "figure.png: is not a kind of file that can be read"),
        (("c.zip", b"PK nonsense"), "c.zip: is not an archive that can be read"),
        (("c.tar.gz", tarred(files())[:150]), "c.tar.gz: is "),
        (("c.zip", zipped({"README": b""})), "c: holds no documents"),
        ("no-such-folder", "no-such-folder: there is no such file or folder"),
    ],
)
def test_an_unusable_input_is_named(given, message):
    documents, errors = read_all(given)
    assert not documents
    assert len(errors) == 1
    assert errors[0].startswith(message)


@pytest.mark.parametrize(("name", "pack"), [("c.zip", zipped), ("c.tar.gz", tarred)])
def test_members_that_lead_outside_are_refused(name, pack):
    documents, errors = read_all((name, pack({"../up.txt": b"x", "/root.txt": b"x", "..\\win.txt": b"x", **files()})))
    assert list(documents) == ["a"]
    assert len(errors) == 3
    assert all("leads outside its folder" in error for error in errors)


@pytest.mark.parametrize(("name", "pack"), [("c.zip", zipped), ("c.tar.gz", tarred)])
@pytest.mark.parametrize(("limit", "value"), [("ARCHIVE_BYTES", 100), ("ARCHIVE_MEMBERS", 2)])
def test_archives_are_limited(monkeypatch, name, pack, limit, value):
    monkeypatch.setattr(limits, limit, value)
    documents, errors = read_all((name, pack(files())))
    assert not documents
    assert "unpacks to more than the limit" in errors[0]


def test_archives_inside_archives_are_limited():
    packed = zipped(files())
    for _ in range(limits.ARCHIVE_DEPTH):
        packed = zipped({"inner.zip": packed})
    assert "limit of 3 archives" in read_all(("c.zip", packed))[1][0]


def test_a_folder_that_links_to_itself_is_read_once(tmp_path):
    (save(tmp_path, files()) / "again").symlink_to(tmp_path)
    assert list(read_all(tmp_path)[0]) == ["a"]


def test_listing_opens_no_document_and_can_be_sent_to_a_worker(tmp_path):
    (source,) = sources(save(tmp_path, files(txt=b"\xff")))
    save(tmp_path, files())
    assert list(pickle.loads(pickle.dumps(source)).read()) == [example()]


def test_earlier_output_inside_the_input_is_not_input(tmp_path):
    write(read(save(tmp_path, files())), tmp_path / "out")
    assert [each.name for each in sources(tmp_path, out=tmp_path / "out")] == ["a"]


def test_a_document_is_not_taken_for_paperwork(tmp_path):
    save(tmp_path, {"changes_in_IL2.txt": b"a", "License-to-kill.txt": b"b", **files("README")})
    assert list(read_all(tmp_path)[0]) == ["License-to-kill", "README", "changes_in_IL2"]


def test_pasted_text():
    document = pasted("IL-4 acts\r\non STAT6.")
    assert document.text == "IL-4 acts\non STAT6."
    assert document.name.startswith("IL-4-acts-on-")
    assert document.name != pasted("IL-4 acts on STAT3.").name
    with pytest.raises(EventMineError, match="no text"):
        pasted(" \n")
