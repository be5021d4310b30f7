import gzip
import json
import time
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import count, islice

import pytest

from eventmine.batch import Summary, run, units
from eventmine.batch.workers import in_order
from eventmine.errors import EventMineError, InputError
from eventmine.formats import read, write


@dataclass(frozen=True)
class Suffixing:
    """A quick task whose result shows its option. It refuses one text and stops the whole run at another."""

    suffix: str = "!"
    stop_at: str = ""

    def fingerprint(self):
        return self.suffix

    def schema(self):
        return None

    def load(self, threads):
        def annotate(documents):
            for each in documents:
                if each.text.startswith("Refused"):
                    raise InputError(each.name, None, "is refused")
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
        assert len(errors) == 2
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
