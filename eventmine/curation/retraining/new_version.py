"""Makes a new version from the base model and all corrections so far, so that rounds do not drift."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from eventmine.curation.retraining.comparison import FEWEST_EVENTS, Comparison, compare, hold_out, question
from eventmine.curation.retraining.corrections import corrections, unreviewed
from eventmine.curation.retraining.plausibility import objection
from eventmine.curation.retraining.version_files import save_version
from eventmine.curation.retraining.versions import Version, versions
from eventmine.curation.store.location import resolve_model
from eventmine.curation.store.tables import now
from eventmine.curation.workspace import Workspace, widen_schema
from eventmine.document import Document
from eventmine.extraction.manifest import fingerprint
from eventmine.extraction.model import Model, load
from eventmine.extraction.training.adaptation import BaseCorpus, adapt
from eventmine.formats import read
from eventmine.progress import Progress, part


@dataclass(frozen=True)
class _Run:
    """What one retraining starts from. `old` is the active model: the base, or a version made from it."""

    base_name: str
    base: Model
    old_name: str
    old: Model
    base_corpus: BaseCorpus | None
    cache: Path


def retrain(workspace: Workspace, curator: str, base_corpus: str | None, progress: Progress) -> Version:
    """Train, judge and save a model. It counts as a version only once the caller has added what this returns."""
    progress("Collecting the corrections", 0)
    lessons = list(corrections(workspace))
    known = {version.name: version for version in versions(workspace)}
    run = _begin(workspace, known, base_corpus, _staged("Base corpus", part(progress, 0, 0.4)))
    if base_corpus:
        progress = part(progress, 0.4, 1)

    with _encoding_once(run.base):
        comparison = _trial(run, lessons, part(progress, 0.02, 0.45))
        final = _staged("Final run", part(progress, 0.45 if comparison else 0.02, 0.9))
        model = adapt(run.base, lessons, run.base_corpus, run.cache, final)

        fault = None
        if comparison is None or comparison.new_f == comparison.old_f == 0:
            progress("Comparing on unreviewed text", 0.9)
            fault = objection(run.old_name, run.old, model, unreviewed(workspace), lessons, run.cache)

    progress("Saving", 0.97)
    name = save_version(workspace.folder, model, lessons, known)
    with workspace.writing() as connection:
        widen_schema(connection, model.schema)
    learned = {lesson.name: fingerprint(lesson.text) for lesson in lessons}
    activated, verdict = _verdict(name, run.old_name, comparison, fault)
    return Version(name, run.base_name, base_corpus, curator, now(), learned, comparison, verdict, activated)


def _begin(workspace: Workspace, known: dict[str, Version], base_corpus: str | None, progress: Progress) -> _Run:
    old_name, cache = workspace.active_model, workspace.folder / "cache"
    base_name = known[old_name].base if old_name in known else old_name
    base = load(resolve_model(workspace.folder, base_name))
    old = base if old_name == base_name else load(resolve_model(workspace.folder, old_name))
    corpus = BaseCorpus.prepare(base, list(read(base_corpus)), cache, progress) if base_corpus else None
    return _Run(base_name, base, old_name, old, corpus, cache)


def _encoding_once(model: Model) -> AbstractContextManager[None]:
    """The trial, the comparison and the final run read the same sentences."""
    return model.encoder.encoder.remembering() if model.encoder else nullcontext()


def _trial(run: _Run, lessons: Sequence[Document], progress: Progress) -> Comparison | None:
    """Train without some documents, and compare with the old model on them. None if too few can be held out."""
    learned = {*run.base.texts, *run.old.texts, *(run.base_corpus.texts if run.base_corpus else ())}
    held = hold_out(lessons, learned)
    if not held:
        return None

    held_texts = {lesson.text for lesson in held}
    rest = [lesson for lesson in lessons if lesson.text not in held_texts]
    # The comparison gives both models the entities, so the trial needs no tagger.
    untagged = replace(run.base, config=replace(run.base.config, tag_entities=False))
    trial = adapt(untagged, rest, run.base_corpus, run.cache, _staged("Trial run", part(progress, 0, 0.85)))

    progress("Comparing on held-out documents", 0.85)
    questions = [question(lesson) for lesson in held]
    old_answers, new_answers = (model.pipe(questions, cache=run.cache) for model in (run.old, trial))
    return compare(held, run.old_name, old_answers, new_answers)


def _staged(run: str, progress: Progress) -> Progress:
    return lambda stage, fraction: progress(f"{run}: {stage}", fraction)


def _verdict(name: str, old_name: str, comparison: Comparison | None, fault: str | None) -> tuple[bool, str]:
    """Whether to activate the version, and the words for that."""
    if fault:
        return False, f"{name} looks wrong, so {old_name} stays active. {fault}"
    if comparison is None:
        return True, (
            f"{name} is now active. There is too little data to tell whether it is better: that takes "
            f"{FEWEST_EVENTS} reviewed events in held-out documents that the old model has not learned from."
        )
    if comparison.worse:
        return False, f"{name} is worse, so {old_name} stays active: {comparison.summary}."
    return True, f"{name} is now active: {comparison.summary}."
