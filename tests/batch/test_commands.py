"""The commands, on real processes with the bundled model."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
from distributed import Client, LocalCluster

import eventmine
from eventmine.batch import job
from eventmine.batch.cluster import on_cluster
from eventmine.batch.tasks import Extraction
from eventmine.errors import EventMineError
from eventmine.formats import write
from eventmine.progress import silent

GE = ("--model", "ge")
TEXTS = [
    "IL-{} induced the phosphorylation of STAT3, which binds JAK2.",
    "STAT{} was purified. Its expression rose in T cells.",
    "Nothing happened in sample {}.",
]


def texts(count):
    return [TEXTS[number % 3].format(number) for number in range(count)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def started(*arguments):
    command = [sys.executable, "-m", "eventmine", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_extract_goes_on_past_a_bad_document_and_ignores_answers(cli, tmp_path):
    folder, out = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    for name in ("given", "raw", "bad"):
        (folder / f"{name}.txt").write_text("IL-4 induced the phosphorylation of STAT6.")
    entities = "T1\tProtein 0 4\tIL-4\nT2\tProtein 36 41\tSTAT6\n"
    (folder / "given.a1").write_text(entities)
    (folder / "given.a2").write_text("not standoff at all")
    (folder / "bad.a1").write_text("T1\tProtein 0 400\tIL-4\n")

    result = cli("extract", folder, *GE, "--out", out)
    assert result.returncode == 1
    assert "bad.a1:1" in result.stderr
    assert "takes only" not in result.stderr
    assert result.stdout == f"Wrote 2 documents to {out}.\n"
    assert (out / "given.a1").read_text() == entities
    for document in eventmine.read(out):
        assert "STAT6" in map(document.quote, document.entities)
        assert "Phosphorylation" in {event.type for event in document.events}

    cli("extract", folder, *GE, "--out", out, "--threshold", 1)
    assert [document.events for document in eventmine.read(out)] == [(), ()]


def test_entity_types_that_the_model_cannot_take_are_named_once(cli, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    for name, type in {"a": "GGP", "b": "GGP", "c": "Cytokine"}.items():
        (folder / f"{name}.txt").write_text("IL-4 induced the phosphorylation of STAT6.")
        (folder / f"{name}.a1").write_text(f"T1\t{type} 0 4\tIL-4\nT2\tProtein 36 41\tSTAT6\n")
    result = cli("extract", folder, *GE, "--out", tmp_path / "out")
    assert result.returncode == 0
    assert result.stderr.count("GGP") == 1
    assert "entities of type Cytokine, GGP: the model takes only Protein." in result.stderr


def test_coref_writes_the_coref_format_also_for_raw_text(cli, tmp_path):
    folder, out = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    for name in ("given", "raw"):
        (folder / f"{name}.txt").write_text("STAT3 was purified. Its phosphorylation rose.")
    (folder / "given.a1").write_text("T1\tProtein 0 5\tSTAT3\n")
    result = cli("coref", folder, *GE, "--out", out)
    assert result.returncode == 0
    assert "non-profit" in result.stderr
    expected = "T2\tExp 0 5\tSTAT3\nT3\tExp 20 23\tIts\nR1\tCoref Anaphora:T3 Antecedent:T2\t[T1]\n"
    assert (out / "given.a2").read_text() == (out / "raw.a2").read_text() == expected


def test_a_killed_run_leaves_no_worker_and_resumes_to_what_python_gives(cli, tmp_path):
    folder, out = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    for number, text in enumerate(texts(1200)):
        (folder / f"{number:04}.txt").write_text(text)
    write(eventmine.load("ge").pipe(list(eventmine.read(folder))[::-1]), tmp_path / "whole")
    whole = contents(tmp_path / "whole")

    with started("extract", folder, *GE, "--out", out, "--jobs", 2) as process:
        wait_for((out / "0010.a2").exists)
        workers = psutil.Process(process.pid).children()
    assert len(workers) >= 2
    wait_for(lambda: all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in workers))
    assert contents(out).items() < whole.items()

    assert "were there already" in cli("extract", folder, *GE, "--out", out, "--jobs", 2).stdout
    assert contents(out) == whole


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_that_loses_a_worker_gives_what_one_process_gives(cli, client, tmp_path, write_baseline):
    files = [tmp_path / "pubmed1.xml.gz", tmp_path / "pubmed2.xml.gz"]
    write_baseline(files[0], texts(200))
    write_baseline(files[1], texts(1100), start=1000)
    assert cli("extract", *files, *GE, "--out", tmp_path / "one", "--format", "documents", "--jobs", 1).returncode == 0

    out = tmp_path / "many"
    (victim, pid), (survivor, _) = client.run(os.getpid).items()
    with started("extract", *files, *GE, "--out", out, "--scheduler", client.scheduler.address) as process:
        wait_for(lambda: any(out.glob("*.jsonl")) and client.processing()[victim])
        os.kill(pid, signal.SIGKILL)
        _, errors = process.communicate()
    assert process.returncode == 0, errors
    assert contents(out) == contents(tmp_path / "one")
    assert sorted(contents(out)) == ["pubmed1.00000.jsonl", "pubmed2.00000.jsonl", "pubmed2.00001.jsonl"]
    first = json.loads(contents(out)["pubmed1.00000.jsonl"].splitlines()[0])
    assert "Phosphorylation" in {each["type"] for each in first["annotations"]}
    assert client.run(lambda: job._load.cache_info().misses, workers=[survivor]) == {survivor: 1}


def test_a_cluster_gives_the_statements_that_python_gives(cli, client, tmp_path, write_baseline):
    write_baseline(bulk := tmp_path / "pubmed1.xml.gz", texts(9))
    options = ["--format", "statements", *GE, "--scheduler", client.scheduler.address]
    assert cli("extract", bulk, "--out", tmp_path / "many", *options).returncode == 0
    write(eventmine.load("ge").pipe(eventmine.read(bulk)), tmp_path / "one", "statements")
    assert contents(tmp_path / "many") == contents(tmp_path / "one")
    assert b"STAT3" in contents(tmp_path / "many")["statements.tsv"]


def test_a_worker_with_another_model_is_refused(client):
    other = job.BatchJob(Extraction("ge"), "another fingerprint", "standoff", remote=True)
    with pytest.raises(EventMineError, match="another version"):
        list(on_cluster(other, [[eventmine.Document("d", "Text.")]], client.scheduler.address, silent))


def test_an_absent_scheduler_is_a_clear_error(cli, tmp_path, sample_docs):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        patience = {**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
        result = cli("extract", sample_docs, "--out", tmp_path / "out", "--scheduler", address, env=patience)
    assert result.returncode == 1
    assert f"No Dask scheduler answers at {address}" in result.stderr
