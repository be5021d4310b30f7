from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventmine.document import Coverage, Document
from eventmine.errors import EventMineError, InputError
from eventmine.formats import guard_output, read, write
from eventmine.formats.files.output import atomic, safe_path
from tests.formats.examples import A2, example, files, save


def without_events(document):
    return replace(document.with_annotations(document.entities), answers_given=False)


def test_gold_files_are_not_overwritten_and_no_document_is_half_written(tmp_path):
    save(tmp_path, {"a.a2": A2.encode() + b"\n"})
    errors = []
    written = write([example(), replace(example(), name="b")], tmp_path, on_error=errors.append)
    assert written.documents == 1
    assert "not overwritten" in str(errors[0])
    assert sorted(path.name for path in tmp_path.glob("[ab].*")) == ["a.a2", "b.a1", "b.a2", "b.txt"]
    assert (tmp_path / "a.a2").read_text() == A2 + "\n"


def test_own_output_is_replaced_until_somebody_changes_it(tmp_path):
    write([example()], tmp_path)
    write([without_events(example())], tmp_path)
    assert list(read(tmp_path)) == [without_events(example())]
    (tmp_path / "a.a1").write_text("")
    with pytest.raises(InputError, match="not overwritten"):
        write([example()], tmp_path)


def test_one_command_does_not_replace_the_output_of_another(tmp_path):
    write([example()], tmp_path, author="export")
    with pytest.raises(InputError, match="not overwritten"):
        write([without_events(example())], tmp_path, author="model")


def test_the_output_folder_cannot_be_where_the_inputs_are(tmp_path):
    save(tmp_path, {**files("in/a"), "in/b.json": b"{}"})
    (tmp_path / "alias").symlink_to(tmp_path / "in")
    for given_input in ("in", "in/a.txt", "in/b.json"):
        with pytest.raises(EventMineError, match="holds the input"):
            guard_output(tmp_path / "alias", [tmp_path / given_input])
    guard_output(tmp_path, [tmp_path / "in"])


@given(st.text("./\\a\0:é", min_size=1) | st.text("é", min_size=150, max_size=200))
def test_no_name_leads_outside_the_folder(name):
    parts = safe_path(name).split("/")
    assert all(part and part[0] != "." and len(part.encode()) <= 200 for part in parts)
    assert not {"\\", "\0"} & set("".join(parts))


def test_nothing_is_written_through_a_link_to_elsewhere(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/up").symlink_to(tmp_path)
    with pytest.raises(InputError, match="leads outside"):
        write([Document("up/a", "text")], tmp_path / "out")
    write([Document("../a", "text")], tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_two_documents_cannot_share_a_name(tmp_path):
    with pytest.raises(InputError, match="another document has this name"):
        write([Document("a", "first"), Document("a", "second")], tmp_path)
    assert (tmp_path / "a.txt").read_text() == "first"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_coverage_survives_later_writes_of_other_documents(tmp_path):
    partial = replace(example(), coverage=Coverage(((0, 36),), (replace(example()["E3"], id="E9"),)))
    write([partial], tmp_path)
    write([replace(partial, name="sub/b")], tmp_path)
    assert [each.coverage for each in read(tmp_path)] == [partial.coverage] * 2
    assert next(read(tmp_path / "a.txt")).coverage == partial.coverage
    write([example()], tmp_path)
    assert [each.coverage for each in read(tmp_path)] == [None, partial.coverage]


def test_a_manifest_from_a_newer_version_is_refused(tmp_path):
    save(tmp_path, {**files(), "manifest.json": b'{"format": "eventmine-corpus", "version": 99}'})
    with pytest.raises(InputError, match="newer EventMine"):
        list(read(tmp_path))
