"""Makes a new version from the base model and all corrections so far, so that rounds do not drift."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from eventmine.curation.project import Project
from eventmine.curation.queries.tallies import ATTRIBUTES, ENTITIES, EVENTS, RELATIONS
from eventmine.curation.retraining.comparison import FEWEST, Answers, Comparison, compare, hold_out, question
from eventmine.curation.retraining.corrections import corrections, unreviewed
from eventmine.curation.retraining.jobs import AUTOMATIC
from eventmine.curation.retraining.plausibility import answers, objection
from eventmine.curation.retraining.version_files import save_version
from eventmine.curation.retraining.versions import Version, base_of, versions
from eventmine.curation.store.location import resolve_model
from eventmine.curation.store.tables import now
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.extraction.manifest import fingerprint
from eventmine.extraction.model import Model, load
from eventmine.extraction.training.adaptation import BaseCorpus, adapt
from eventmine.extraction.training.unlearnable import unlearnable
from eventmine.formats import read
from eventmine.progress import Progress, part


@dataclass(frozen=True)
class _Run:
    """What one retraining starts from. `old` is the active model: the base, or a version made from it."""

    base_name: str
    base: Model
    old_name: str
    old: Model
    old_lessons: Collection[str]  # the fingerprints of the corrections that it learned from
    base_corpus: BaseCorpus | None
    cache: Path
    project: Project

    def for_base(self, lessons: Sequence[Document]) -> list[Document]:
        """With the names that the base knows its types by, however the project has renamed them."""
        return [self.project.for_model(lesson, self.base.schema) for lesson in lessons]

    def learn(self, lessons: Sequence[Document], stage: str, progress: Progress) -> Model:
        return adapt(self.base, self.for_base(lessons), self.base_corpus, self.cache, _staged(stage, progress))


def retrain(workspace: Workspace, curator: str, base_corpus: str | None, old_name: str, progress: Progress) -> Version:
    """Train a model, judge it against `old_name`, and save it. It is a version once the caller has added the result."""
    progress("Collecting the corrections", 0)
    project, lessons = _collect(workspace)
    known = {version.name: version for version in versions(workspace)}
    run = _begin(workspace, project, known, old_name, base_corpus, _staged("Base corpus", part(progress, 0, 0.4)))
    if base_corpus:
        progress = part(progress, 0.4, 1)

    with _encoding_once(run.base):
        comparison = _trial(run, lessons, part(progress, 0.02, 0.45))
        model = run.learn(lessons, "Final run", part(progress, 0.45 if comparison else 0.02, 0.9))

        fault = None
        if not (comparison and comparison.conclusive):
            progress("Comparing on unreviewed text", 0.9)
            fault = objection(old_name, run.old, model, unreviewed(workspace), lessons, run.cache, project)

    progress("Saving", 0.97)
    name = save_version(workspace.folder, model, run.for_base(lessons), known)
    must_win = curator == AUTOMATIC and _was_chosen(old_name, known.values())
    activated, verdict = _verdict(name, old_name, comparison, fault, must_win)
    notes = [*unlearnable(lessons, project.model_types(model.schema)), *_untaggable(lessons, run.base)]

    learned = {lesson.name: fingerprint(lesson.text) for lesson in lessons}
    verdict = "\n".join([verdict, *notes])
    return Version(name, run.base_name, base_corpus, curator, now(), learned, comparison, verdict, activated)


def _collect(workspace: Workspace) -> tuple[Project, list[Document]]:
    """The lessons with the project whose names they have, though a lead may rename a type at any moment."""
    while True:
        project = workspace.project()
        lessons = list(corrections(workspace))
        if workspace.project().renamings == project.renamings:
            return project, lessons


def _begin(
    workspace: Workspace,
    project: Project,
    known: dict[str, Version],
    old_name: str,
    base_corpus: str | None,
    progress: Progress,
) -> _Run:
    cache = workspace.folder / "cache"
    base_name = base_of(workspace, old_name)
    base = load(resolve_model(workspace.folder, base_name))
    old = base if old_name == base_name else load(resolve_model(workspace.folder, old_name))
    corpus = BaseCorpus.prepare(base, list(read(base_corpus)), cache, progress) if base_corpus else None
    old_lessons = known[old_name].learned.values() if old_name in known else ()
    return _Run(base_name, base, old_name, old, old_lessons, corpus, cache, project)


def _encoding_once(model: Model) -> AbstractContextManager[None]:
    """The trial, the comparison and the final run read the same sentences."""
    return model.encoder.encoder.remembering() if model.encoder else nullcontext()


def _trial(run: _Run, lessons: Sequence[Document], progress: Progress) -> Comparison | None:
    """Train without some documents, and compare with the old model on them. None if too few can be held out."""
    held = hold_out(lessons, _learned_texts(run, lessons))
    if not held:
        return None

    held_texts = {lesson.text for lesson in held}
    rest = [lesson for lesson in lessons if lesson.text not in held_texts]
    trial = run.learn(rest, "Trial run", part(progress, 0, 0.85))

    progress("Comparing on held-out documents", 0.85)
    entity_types = _judged_entity_types(lessons)
    old, new = (_answers(run, model, held, entity_types) for model in (run.old, trial))
    return compare(held, run.old_name, old, new)


def _learned_texts(run: _Run, lessons: Sequence[Document]) -> set[str]:
    """The texts whose answers the old model has seen. The base has seen none in types that it lacks."""
    known = {*run.base.schema.events, *run.base.schema.relations}
    used = {structure.type for lesson in run.for_base(lessons) for structure in (*lesson.events, *lesson.links)}
    if known.isdisjoint(used):
        return set(run.old_lessons)
    return {*run.old.texts, *(run.base_corpus.texts if run.base_corpus else ())}


def _answers(run: _Run, model: Model, held: Sequence[Document], entity_types: Collection[str]) -> Answers:
    """Entities are found in the bare text, and all else among the curators' entities."""
    found = answers(model, run.project, map(question, held), run.cache)
    by_kind = dict.fromkeys((EVENTS, RELATIONS, ATTRIBUTES), found)
    if run.base.config.tag_entities:
        by_kind[ENTITIES] = []
        for tagged in model.with_entities([Document(lesson.name, lesson.text) for lesson in held]):
            judged = (span for span in run.project.from_model(tagged).entities if span.type in entity_types)
            by_kind[ENTITIES].append(tagged.with_annotations(judged))
    return by_kind


def _judged_entity_types(lessons: Sequence[Document]) -> set[str]:
    """A corpus of proteins does not say that a model's chemicals are wrong."""
    types: set[str] = set()
    for lesson in lessons:
        rejected = lesson.coverage.rejected if lesson.coverage else ()
        types.update(annotation.type for annotation in (*lesson.entities, *rejected))
    return types


def _untaggable(lessons: Sequence[Document], base: Model) -> Iterator[str]:
    """A line for each type of entity with annotations that no version will suggest, and why."""
    counts: Counter[tuple[str, str]] = Counter()
    for lesson in lessons:
        taken_until = 0
        for span in sorted(lesson.entities, key=lambda span: (span.start, -span.end)):
            if not base.config.tag_entities:
                counts[span.type, "the base model finds no entities"] += 1
            elif len(span.fragments) > 1:
                counts[span.type, "they have a gap"] += 1
            elif span.start < taken_until:
                counts[span.type, "they overlap another entity"] += 1
            taken_until = max(taken_until, span.end)

    for (type, cause), count in sorted(counts.items()):
        yield f"Not learned: {count:,} of type {type}, since {cause}."


def _staged(run: str, progress: Progress) -> Progress:
    return lambda stage, fraction: progress(f"{run}: {stage}", fraction)


def _was_chosen(active: str, history: Collection[Version]) -> bool:
    """Whether someone has rolled back or switched models since a run last activated one."""
    activated = [version.name for version in history if version.activated]
    return active != activated[-1] if activated else any(version.name == active for version in history)


def _verdict(
    name: str, old_name: str, comparison: Comparison | None, fault: str | None, must_win: bool
) -> tuple[bool, str]:
    """Whether to activate the version, and the words for that."""
    if fault:
        return False, f"{name} looks wrong, so {old_name} stays active. {fault}"
    if comparison and comparison.worse:
        where = f" on {' and '.join(comparison.setbacks)}" if comparison.new_f >= comparison.old_f else ""
        return False, f"{name} is worse{where}, so {old_name} stays active: {comparison.summary}."
    if must_win and not (comparison and comparison.new_f > comparison.old_f):
        return False, (
            f"{name} is not shown to be better, so {old_name} stays active. "
            f"Someone chose {old_name}, and only a higher score overrules that."
        )
    if comparison is None:
        return True, (
            f"{name} is now active. There is too little data to tell whether it is better: that takes "
            f"{FEWEST} reviewed annotations in held-out documents that the old model has not learned from."
        )
    return True, f"{name} is now active: {comparison.summary}."
