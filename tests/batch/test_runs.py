import gzip
import json
import os
import time
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import count, islice

import pytest

from eventmine.batch import Summary, run, units, workers
from eventmine.batch.workers import in_order
from eventmine.errors import EventMineError, InputError
from eventmine.formats import read, write
from eventmine.formats.files.notices import Notice
from tests.formats.examples import as_paper, example, pubmed_series


@dataclass(frozen=True)
class Suffixing:
    """A quick task whose result shows its option. It refuses one text and stops the whole run at another."""

    suffix: str = "!"
    stop_at: str = ""

    def fingerprint(self):
        return self.suffix

    def schema(self, entity_types=()):
        return None

    def load(self, threads):
        def annotate(documents):
            for each in documents:
                if each.text.startswith("Refused"):
                    raise InputError(each.name, None, "is refused")
                if each.text.startswith("Hungry"):
                    raise MemoryError
                if each.text.startswith("Deadly"):
                    os._exit(137)
                if each.name == self.stop_at:
                    raise KeyboardInterrupt
                yield replace(each, text=each.text + self.suffix)

        return annotate


def contents(folder):
    visible = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in visible}


def names(shard):
    return [json.loads(line)["name"] for line in shard.read_text().splitlines()]


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    for number in range(150):
        (folder / f"d{number:03}.txt").write_text(f"Text {number}.")
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(units, "SHARD_DOCUMENTS", 20)


@pytest.mark.parametrize("format", ["standoff", "documents", "brat"])
def test_a_stopped_run_resumes_to_the_same_output(corpus, out, tmp_path, format):
    run(Suffixing(), [corpus], tmp_path / "whole", format, jobs=1)
    with pytest.raises(KeyboardInterrupt):
        run(Suffixing(stop_at="d140"), [corpus], out, format, jobs=1)
    assert contents(tmp_path / "whole").items() >= {
        (name, content) for name, content in contents(out).items() if not name.startswith(".")
    }
    summary = run(Suffixing(), [corpus], out, format, jobs=1)
    assert summary.kept >= 120
    assert summary.written == 150 - summary.kept
    assert contents(out) == contents(tmp_path / "whole")


def test_only_what_changed_is_done_again(corpus, out):
    run(Suffixing(), [corpus], out, jobs=1)
    (corpus / "d001.txt").write_text("New.")
    (corpus / "d002.a1").write_text("T1\tProtein 0 4\tText\n")
    (out / "d003.txt").unlink()
    summary = run(Suffixing(), [corpus], out, jobs=1)
    assert (summary.written, summary.kept) == (3, 147)
    assert (out / "d001.txt").read_text() == "New.!"
    assert run(Suffixing("?"), [corpus], out, jobs=1).written == 150
    assert (out / "d001.txt").read_text() == "New.?"


def test_a_document_that_has_gone_bad_keeps_no_old_output(corpus, out):
    run(Suffixing(), [corpus], out, jobs=1)
    (corpus / "d001.a1").write_text("T1\tProtein 0 400\tText\n")
    (corpus / "d002.txt").write_text("Refused.")
    for _ in range(2):
        errors = []
        assert run(Suffixing(), [corpus], out, jobs=1, on_error=errors.append).kept == 148
        assert len([error for error in errors if not isinstance(error, Notice)]) == 2
    assert not [*out.glob("d001*"), *out.glob("d002*")]


def test_other_inputs_and_a_users_edits_are_kept(corpus, out):
    run(Suffixing(), [corpus], out, jobs=1)
    (out / "d001.txt").write_text("Mine.")
    errors = []
    run(Suffixing("?"), [corpus / "d001.txt", corpus / "d002.txt"], out, jobs=1, on_error=errors.append)
    assert [(out / f"d00{number}.txt").read_text() for number in (1, 2, 3)] == ["Mine.", "Text 2.?", "Text 3.!"]
    assert "d001.txt" in str(*errors)


def test_a_refused_document_spares_its_shard_and_is_named_each_time(corpus, out):
    (corpus / "d002.txt").write_text("Refused.")
    for _ in range(2):
        errors = []
        run(Suffixing(), [corpus], out, "documents", jobs=1, on_error=errors.append)
        assert list(map(str, errors)) == ["d002: is refused"]
    assert len(list(read(out))) == 149


def test_a_bulk_file_has_its_own_shards_and_loses_those_that_it_outgrows(tmp_path, out, write_baseline, monkeypatch):
    first, second = tmp_path / "pubmed1.xml.gz", tmp_path / "pubmed2.xml.gz"
    write_baseline(first, ["One."] * 50)
    write_baseline(second, ["Two."] * 5, start=100)
    run(Suffixing(), [second, first], out, "documents", jobs=1)
    assert {path.name: len(names(path)) for path in out.glob("*.jsonl")} == {
        "pubmed1.00000.jsonl": 20,
        "pubmed1.00001.jsonl": 20,
        "pubmed1.00002.jsonl": 10,
        "pubmed2.00000.jsonl": 5,
    }
    write_baseline(first, ["One."] * 21)
    assert run(Suffixing(), [first, second], out, "documents", jobs=1).kept == 5
    assert sum(len(names(path)) for path in out.glob("pubmed1*")) == 21

    monkeypatch.setattr(gzip, "GzipFile", None)  # finished files are not unpacked again
    assert run(Suffixing(), [first, second], out, "documents", jobs=1).kept == 26


def test_an_updated_citation_stays_updated_on_resuming(tmp_path, out, write_baseline):
    files = [tmp_path / "pubmed1.xml.gz", tmp_path / "pubmed2.xml.gz"]
    write_baseline(files[0], ["Old."])
    write_baseline(files[1], ["New."])
    for _ in range(2):
        run(Suffixing(), files, out, jobs=1)
        assert (out / "PMID-1.txt").read_text() == "Study.\nNew.\n!"


def test_a_cut_journal_and_a_half_written_file_are_cleared_up(corpus, out):
    run(Suffixing(), [corpus], out, jobs=1)
    [journal] = out.glob(".eventmine-done*")
    journal.write_bytes(journal.read_bytes()[:-9])
    (out / f".{'0' * 16}.part").write_text("Te")
    time.sleep(0.02)
    assert run(Suffixing(), [corpus], out, jobs=1).written == 1
    assert not list(out.glob(".*.part"))
    assert run(Suffixing(), [corpus], out, jobs=1).written == 0


def test_the_input_is_never_the_output(corpus):
    with pytest.raises(EventMineError, match="overwritten"):
        run(Suffixing(), [corpus], corpus)


def test_output_inside_the_input_is_not_read_next_time(corpus):
    run(Suffixing(), [corpus], corpus / "out", jobs=1)
    assert run(Suffixing(), [corpus], corpus / "out", jobs=1) == Summary(written=0, kept=150)


def test_an_export_is_never_replaced(corpus, out):
    write(read(corpus), out)
    with pytest.raises(InputError):
        run(Suffixing(), [corpus], out, jobs=1)
    assert contents(out) == contents(corpus)


def test_few_chunks_are_in_flight():
    submitted = []

    def submit(chunk):
        submitted.append(chunk)
        future = Future()
        future.set_result(chunk)
        return future

    assert list(islice(in_order(submit, count(), lambda: 2), 100)) == list(range(100))
    assert len(submitted) <= 106


def texts(folder):
    return {document.name: document.text.strip().rstrip("!").strip() for document in read(folder)}


def saved(folder, text):
    folder.mkdir(exist_ok=True)
    (folder / "abstract.txt").write_text(text)
    return folder / "abstract.txt"


@pytest.mark.parametrize("format", ["standoff", "brat", "pubannotation", "bioc-xml", "pubtator"])
def test_a_different_text_of_the_same_name_is_kept_beside_the_first(tmp_path, out, format):
    first, second = saved(tmp_path / "first", "First."), saved(tmp_path / "second", "Second.")
    said = []
    for given in (first, second, first, second):
        run(Suffixing(), [given], out, format, jobs=1, on_error=said.append)
    assert texts(out) == {"abstract": "First.", "abstract-2": "Second."}
    assert "is written as 'abstract-2'" in str(said[0])


def test_a_folder_from_before_the_register_is_safe_too(tmp_path, out):
    run(Suffixing(""), [saved(tmp_path / "first", "First.")], out, jobs=1)
    (out / ".eventmine-texts").unlink()
    for given in (saved(tmp_path / "second", "Second."), tmp_path / "first"):
        run(Suffixing(""), [given], out, jobs=1)
    assert texts(out) == {"abstract": "First.", "abstract-2": "Second."}


@pytest.mark.parametrize(("folder", "replacing"), [("first", False), ("second", True)])
def test_an_edited_input_or_one_asked_to_replace_leaves_the_old_output_restorable(tmp_path, out, folder, replacing):
    run(Suffixing(), [saved(tmp_path / "first", "First.")], out, jobs=1)
    said = []
    run(Suffixing(), [saved(tmp_path / folder, "Second.")], out, jobs=1, on_error=said.append, replacing=replacing)
    kept = out / ".eventmine-replaced" / "1"
    assert (texts(out), texts(kept)) == ({"abstract": "Second."}, {"abstract": "First."})
    assert str(kept) in str(*said)


def test_the_shards_of_other_inputs_are_set_aside_but_not_those_of_a_part(tmp_path, out):
    first, second = saved(tmp_path / "first", "First."), saved(tmp_path / "second", "Second.")
    for given in (first, first.parent, second, second):
        run(Suffixing(), [given], out, "documents", jobs=1)
    assert sorted(contents(out)) == ["documents-00000.earlier-1.jsonl", "documents-00000.jsonl"]
    assert sorted(texts(out).values()) == ["First.", "Second."]


@pytest.mark.parametrize("format", ["standoff", "documents", "brat", "bioc-json"])
@pytest.mark.parametrize("suffix", [".xml", ".xml.gz"])
@pytest.mark.parametrize("together", [True, False])
def test_pubmeds_updates_revise_and_delete(tmp_path, out, format, suffix, together):
    series = pubmed_series(tmp_path, suffix)
    for _ in range(2):
        for inputs in [series[::-1]] if together else [series[:1], series[1:]]:
            run(Suffixing(), inputs, out, format, jobs=1)
        assert texts(out) == {"PMID-101": "Revised.", "PMID-103": "Stays."}


def test_a_table_is_made_from_the_bulk_files_as_their_updates_leave_them(tmp_path, out):
    summary = run(Suffixing(), pubmed_series(tmp_path, ".xml.gz"), out, "statements", jobs=1)
    assert summary.notes == ("Took out 2 citations that later files revise or delete.",)
    assert list(contents(out)) == ["statements.tsv"]


def test_an_update_does_not_have_the_baseline_done_again(tmp_path, out):
    series = pubmed_series(tmp_path, ".xml.gz")
    run(Suffixing(), series[:1], out, "documents", jobs=1)
    assert run(Suffixing(), series, out, "documents", jobs=1).written == 1
    assert run(Suffixing(), series, out, "documents", jobs=1) == Summary(written=0, kept=2)


def test_a_papers_sections_and_citation_reach_the_output(tmp_path, out):
    paper = as_paper(example())
    write([paper], tmp_path / "in", "documents")
    run(Suffixing(""), [tmp_path / "in"], out, jobs=1)
    [back] = read(out)
    assert (back.sections, back.citation) == (paper.sections, paper.citation)


@pytest.mark.parametrize(("text", "jobs"), [("Hungry.", 1), ("Deadly.", 2), ("Deadly, and long.", 1)])
def test_a_document_that_runs_out_of_memory_is_named_and_the_rest_are_done(corpus, out, monkeypatch, text, jobs):
    monkeypatch.setattr(workers, "LONG_CHARACTERS", 10)
    (corpus / "d070.txt").write_text(text)
    errors = []
    assert run(Suffixing(), [corpus], out, jobs=jobs, on_error=errors.append).written == 149
    assert str(*errors).startswith("d070: ran out of memory")


@pytest.mark.parametrize(
    ("sizes", "expected"), [([], []), ([1], [1]), ([8, 8, 8, 5], [8, 8, 2, 2, 2, 2, 2, 2, 1])], ids=str
)
def test_the_last_chunks_are_smaller_and_keep_the_order(sizes, expected):
    numbers = count()
    chunks = list(workers.tapered([list(islice(numbers, size)) for size in sizes], 2))
    assert list(map(len, chunks)) == expected
    assert [number for chunk in chunks for number in chunk] == list(range(sum(sizes)))
