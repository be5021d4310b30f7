import subprocess
import sys
from textwrap import dedent

import pytest

import eventmine
from eventmine.batch import Extraction, sharing
from eventmine.document import Document, Layer, Span
from eventmine.formats.serialization import document_to_json


def test_workers_give_what_one_process_gives_and_follow_the_list_of_names(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "_CHUNK_DOCUMENTS", 2)
    documents = [Document(f"d{number}", f"Zorkin phosphorylates STAT{number}.") for number in range(1, 6)]
    for identifier in ("HGNC:6192", "HGNC:6190"):
        (names := tmp_path / "names.csv").write_text(f"name,id,type\nZorkin,{identifier},Protein\n")
        shared = sharing.on_all_cores(Extraction("pathway", names=names), documents)
        alone = eventmine.load().with_names(names).pipe(documents)
        assert list(map(document_to_json, shared)) == list(map(document_to_json, alone))
        assert shared[0].entities[0].identifiers == (identifier,)

    with pytest.raises(eventmine.EventMineError, match="T1"):
        outside = Span("T1", "Protein", ((0, 99),), layer=Layer.ENTITIES)
        sharing.on_all_cores(Extraction("pathway", names=names), [Document("bad", "Short.", (outside,))])


@pytest.mark.parametrize(
    ("lengths", "expected"), [([], False), ([1500] * 10, False), ([1500] * 100, True), ([500_000, 1500], False)]
)
def test_only_much_work_that_can_be_divided_is_shared(monkeypatch, lengths, expected):
    monkeypatch.setattr(sharing, "default_workers", lambda: 4)
    assert sharing.is_worth_sharing([Document("d", "x" * length) for length in lengths]) is expected


def test_workers_end_when_their_parent_is_killed():
    script = """
        import os, time
        from eventmine.batch import sharing
        pid, busy = sharing._pool().submit(os.getpid), sharing._pool().submit(time.sleep, 90)
        print(pid.result(), flush=True)
        busy.result()
    """
    with subprocess.Popen([sys.executable, "-c", dedent(script)], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # it ends only once no worker holds the output open
