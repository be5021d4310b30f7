"""Nothing is lost: kills at random moments, and many curators at once during a retraining.

python -m benchmarks.durability [--kills 100] [--curators 8]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

from eventmine import read
from eventmine.curation import reviews
from eventmine.curation.edits import SetNote
from eventmine.curation.exporting import export
from eventmine.curation.importing import add_documents
from eventmine.curation.queries import collection
from eventmine.curation.retraining import jobs, worker
from eventmine.curation.store.location import resolve_model
from eventmine.curation.workspace import Workspace
from eventmine.document import Note
from eventmine.extraction.manifest import read_manifest
from eventmine.resources import resource

# How long each task may run before the kill, in seconds. A retraining is sometimes allowed to finish.
TASKS = {"edit": 0.5, "import": 0.5, "export": 0.5, "retrain": 8.0}
SAMPLES = list(read(resource("sample_docs")))
EDITED = SAMPLES[0]


def prepare(workspace: Workspace) -> None:
    add_documents(workspace, SAMPLES, "first", reviewed=True)


def leave_note(workspace: Workspace, curator: str, number: int) -> None:
    reviews.apply(workspace, EDITED.name, curator, SetNote(EDITED.entities[0].id, str(number)))


def saved(workspace: Workspace, curator: str) -> int:
    """How many of a curator's numbered notes are there. The log and the document must agree on it."""
    notes = reviews.view(workspace, EDITED.name, curator).document.all(Note)
    last = int(notes[-1].text) if notes else 0
    assert len(reviews.history(workspace, EDITED.name, curator, limit=10**6)) == last
    return last


def start(folder: Path, task: str, curator: str) -> "subprocess.Popen[str]":
    """A process that prints the number of each edit once it is acknowledged, and meanwhile repeats the task."""
    command = [sys.executable, "-m", "benchmarks.durability", "--work", str(folder), task, curator]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parent.parent)
    assert process.stdout and process.stdout.readline() == "ready\n"
    return process


def stop(process: "subprocess.Popen[str]") -> int:
    """Kill it, and return how many edits it had acknowledged."""
    assert process.poll() is None, "the process failed by itself"
    process.kill()
    return process.communicate()[0].count("\n")


def work(folder: str, task: str, curator: str) -> None:
    workspace = Workspace(folder)

    def once(round: int) -> None:
        if task == "import":
            copies = (replace(each, name=f"{curator}-{round}-{each.name}") for each in SAMPLES)
            add_documents(workspace, copies, curator)
        elif task == "export":
            export(workspace, workspace.folder / f"out-{curator}" / str(round), names=[each.name for each in SAMPLES])
        elif task == "retrain":
            worker.run(workspace, jobs.register(workspace, "retrain", curator, None)[0])
        else:
            time.sleep(1)

    def edit() -> None:
        for number in count(1):
            leave_note(workspace, curator, number)
            print(number, flush=True)
            time.sleep(0.2 * (task in ("retrain", "curate")))

    if task == "import":
        once(0)  # loads the parser
    print("ready", flush=True)
    editor = threading.Thread(target=edit, daemon=True)
    editor.start()
    for round in count(1):
        once(round)
        assert editor.is_alive()


def kill_once(folder: Path, task: str, curator: str, delay: float) -> int:
    """Kill a busy process and check all that it touched. Returns the number of acknowledged edits."""
    process = start(folder, task, curator)
    time.sleep(delay)
    acknowledged = stop(process)
    with Workspace(folder) as workspace:
        assert saved(workspace, curator) >= acknowledged
        if workspace.database.is_sqlite:
            with workspace.reading() as connection:
                assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        imported = collection.list_documents(workspace, name=f"{curator}-", limit=10**6).rows
        assert len(imported) % len(SAMPLES) == 0
        assert all(reviews.view(workspace, row.name, curator).document.events for row in imported[-3:])
        for out in folder.glob(f"out-{curator}/*"):
            whole = folder / "whole"
            export(workspace, whole, names=[each.name for each in SAMPLES])
            assert all(file.read_bytes() == (whole / file.name).read_bytes() for file in out.glob("sample*"))
        if task == "retrain":
            job = jobs.latest(workspace)
            if job and job.state == "running":  # killed in the moment between recording the job and claiming it
                jobs.cancel(workspace)
            read_manifest(resolve_model(folder, workspace.active_model))
    return acknowledged


def crowd(workspace: Workspace, curators: int) -> tuple[int, int]:
    """Half the curators are threads, as in the app, and half are processes. Returns acknowledged and saved edits."""
    names = [f"curator{number}" for number in range(curators)]
    processes = {name: start(workspace.folder, "curate", name) for name in names[::2]}
    jobs.start(workspace, "retrain", "first")

    def edit(name: str) -> int:
        for number in count(1):
            leave_note(workspace, name, number)
            collection.totals(workspace)
            if (job := jobs.latest(workspace)) and job.state != "running":
                assert job.state == "done", job.message
                return number
            time.sleep(0.2)
        raise AssertionError

    try:
        with ThreadPoolExecutor(curators) as pool:
            acknowledged = dict(zip(names[1::2], pool.map(edit, names[1::2]), strict=True))
    finally:
        acknowledged_elsewhere = {name: stop(process) for name, process in processes.items()}
    acknowledged |= acknowledged_elsewhere
    assert all(acknowledged.values())
    return sum(acknowledged.values()), sum(min(saved(workspace, name), each) for name, each in acknowledged.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--curators", type=int, default=8)
    parser.add_argument("--work", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work:
        return work(*options.work)
    chance, kills, edits = random.Random(0), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        with Workspace(folder) as workspace:
            prepare(workspace)
        for number in range(options.kills):
            task = list(TASKS)[number % len(TASKS)]
            edits[task] += kill_once(Path(folder), task, f"kill{number}", chance.uniform(0, TASKS[task]))
            kills[task] += 1
        for task in kills:
            print(f"{kills[task]:>3} kills during {task:<8}{edits[task]:>6} acknowledged edits, all saved")
        with Workspace(folder) as workspace:
            acknowledged, found = crowd(workspace, options.curators)
        print(f"{options.curators} curators during a retraining: {found} of {acknowledged} edits saved, and no error")
    return None


if __name__ == "__main__":
    main()
