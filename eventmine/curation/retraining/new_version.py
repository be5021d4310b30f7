"""Makes a new version from the base model and all corrections so far, so that rounds do not drift."""

import os
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import eventmine
from eventmine import formats
from eventmine.curation.retraining.comparison import FEWEST_EVENTS, Comparison, compare, hold_out, question
from eventmine.curation.retraining.corrections import corrections
from eventmine.curation.retraining.versions import Version, versions
from eventmine.curation.store.location import resolve_model, version_folder
from eventmine.curation.store.tables import now
from eventmine.curation.workspace import Workspace, widen_schema
from eventmine.extraction.manifest import fingerprint
from eventmine.extraction.training.adaptation import BaseCorpus, adapt
from eventmine.progress import Progress, part


def retrain(workspace: Workspace, curator: str, base_corpus: str | None, progress: Progress) -> Version:
    """Train, judge and save a model. It counts as a version only once the caller has added what this returns."""
    progress("Collecting the corrections", 0)
    lessons = list(corrections(workspace))
    old_name, known = workspace.active_model, {each.name: each for each in versions(workspace)}
    base_name = known[old_name].base if old_name in known else old_name
    base_source, cache = resolve_model(workspace.folder, base_name), workspace.folder / "cache"
    base, corpus = eventmine.load(base_source), None
    if base_corpus:
        reading = _staged("Base corpus", part(progress, 0, 0.4))
        corpus = BaseCorpus.prepare(base, list(eventmine.read(base_corpus)), cache, reading)
        progress = part(progress, 0.4, 1)

    learned = {*base.texts, *(corpus.texts if corpus else ())}
    learned.update(known[old_name].learned.values() if old_name in known else ())
    comparison = None
    if held := hold_out(lessons, learned):
        texts = {each.text for each in held}
        rest = [each for each in lessons if each.text not in texts]
        # The comparison gives both models the entities, so the trial needs no tagger.
        untagged = replace(base, config=replace(base.config, tag_entities=False))
        trial = adapt(untagged, rest, corpus, cache, _staged("Trial run", part(progress, 0.02, 0.45)))
        progress("Comparing on held-out documents", 0.45)
        old = base if old_name == base_name else eventmine.load(resolve_model(workspace.folder, old_name))
        questions = list(map(question, held))
        comparison = compare(held, old_name, old.pipe(questions), trial.pipe(questions))
        del trial, old

    model = adapt(base, lessons, corpus, cache, _staged("Final run", part(progress, 0.55 if held else 0.02, 0.97)))
    progress("Saving", 0.97)
    names = (f"v{number}" for number in count(1))
    name = next(each for each in names if each not in known and not version_folder(workspace.folder, each).exists())
    unfinished = version_folder(workspace.folder, ".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    model.save(unfinished)
    formats.write(lessons, unfinished / "corrections", "documents")
    _flush(unfinished)
    unfinished.rename(version_folder(workspace.folder, name))
    with workspace.writing() as connection:
        widen_schema(connection, model.schema)
    data = {each.name: fingerprint(each.text) for each in lessons}
    activated = not (comparison and comparison.worse)
    return Version(
        name, base_name, base_corpus, curator, now(), data, comparison, _verdict(name, comparison), activated
    )


def _staged(run: str, progress: Progress) -> Progress:
    return lambda stage, fraction: progress(f"{run}: {stage}", fraction)


def _flush(folder: Path) -> None:
    """Put the files on the disk before the database says that they are there."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb+") as stream:
            os.fsync(stream.fileno())


def _verdict(name: str, comparison: Comparison | None) -> str:
    if comparison is None:
        return (
            f"{name} is now active. There is too little data to tell whether it is better: that takes "
            f"{FEWEST_EVENTS} reviewed events in held-out documents that the old model has not learned from."
        )
    old, held = comparison.old_model, f"on {comparison.documents} held-out documents"
    scores = f"F {comparison.new_f:.1f} against {comparison.old_f:.1f} for {old}"
    return (
        f"{name} is worse, so {old} stays active: {scores}, {held}."
        if comparison.worse
        else f"{name} is now active: {scores}, {held}."
    )
