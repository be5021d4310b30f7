"""Trains the pathway model: a first round on annotated text, and a second that adds text chosen by known statements."""

import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from eventmine.document import Document
from eventmine.encoder.inference import load_encoder
from eventmine.entities.tagger import Tagger
from eventmine.entities.types import TYPES
from eventmine.extraction.config import Config
from eventmine.extraction.kinds import with_kinds
from eventmine.extraction.manifest import HOME, fingerprint
from eventmine.extraction.model import Model, load
from eventmine.extraction.training import joint, train
from eventmine.extraction.training.encoder_examples import encoder_examples
from eventmine.progress import Progress
from scripts.pathway.data import CORPORA, TARGET, annotated_text, held_out_text, read_corpus
from scripts.pathway.supervision import from_drugprot, from_statements

Tasks = Mapping[str, Sequence[Document]]

_CONFIG = Config(tag_entities=False, folds=3)
_PASSES = 6


def train_round(tasks: Tasks, work: Path, cache: Path, progress: Progress) -> None:
    """Write `linear` and `encoder` in `work`, unless they are there. The other tasks are instance-weighted sources."""
    from eventmine.encoder.adapter import train_heads

    if not (work / "linear").exists():
        sources = [documents for task, documents in tasks.items() if task != TARGET]
        train(tasks[TARGET], _CONFIG, sources, (), cache, progress).save(work / "linear")
    heads = work / "encoder" / TARGET
    if not (heads / "encoder.json").exists():
        shutil.copytree(HOME / "encoder", heads.parent, ignore=shutil.ignore_patterns(TARGET), dirs_exist_ok=True)
        examples = encoder_examples(tasks, (), cache, progress, tagging=False)
        train_heads(load_encoder(heads.parent), examples, _PASSES, work, heads, progress)


def assembled(linear: Path, encoder: Path, held_out: Sequence[Document], cache: Path) -> Model:
    model = joint.with_encoder(load(linear), encoder, TARGET)
    return replace(
        model,
        schema=with_kinds(model.schema, TYPES),
        config=replace(model.config, entity_kinds=True, sites_by_order=True, tag_entities=True),
        calibration=joint.calibration(model, held_out, cache),
        tagger=Tagger.load(),
    )


def install(work: Path, data: Path, held_out: Sequence[Document], cache: Path) -> None:
    """Make a round's result the bundled model."""
    shutil.copytree(work / "encoder" / TARGET, HOME / "encoder" / TARGET, dirs_exist_ok=True)
    corpora = tuple(name for names in CORPORA.values() for name in names)
    # Training saw the texts with some sentences blanked, and under other fingerprints.
    texts = frozenset(fingerprint(seen.text) for name in (*corpora, "drugprot") for seen in read_corpus(data, name))
    model = assembled(work / "linear", HOME / "encoder", held_out, cache)
    replace(model, corpora=corpora, texts=texts).save(HOME / TARGET, share_encoder=True)


def rebuild_pathway(data: Path, work: Path, progress: Progress, without: Collection[str] = ()) -> None:
    """A model `without` some corpora is for measuring how those are learned. It stays in `work`, as `pathway`."""
    if without:
        work /= "-".join(["without", *sorted(without)])
    tasks, held_out = annotated_text(data, without), held_out_text(data, without)
    cache, first, second = work / "parses", work / "pathway-first", work / "pathway-second"
    train_round(tasks, first, cache, progress)

    pilot = assembled(first / "linear", first / "encoder", held_out, cache)
    tasks[TARGET] += from_statements(pilot, data / "statements" / "conib")
    if "drugprot" not in without:
        tasks[TARGET] += from_drugprot(pilot, data / "corpora" / "drugprot" / "train")
    train_round(tasks, second, cache, progress)

    if without:
        assembled(second / "linear", second / "encoder", held_out, cache).save(work / TARGET)
    else:
        install(second, data, held_out, cache)
