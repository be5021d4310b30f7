"""Joins linear models to an encoder that learned the same tasks, and calibrates the two together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from eventmine.document import Document, in_batches
from eventmine.encoder.examples import Examples
from eventmine.encoder.inference import load_encoder
from eventmine.encoder.recipe import Recipe
from eventmine.extraction.config import Config
from eventmine.extraction.decoding import Calibration
from eventmine.extraction.heads import Heads
from eventmine.extraction.model import Model
from eventmine.extraction.preparation import prepare
from eventmine.extraction.training.calibration import calibrate
from eventmine.extraction.training.encoder_examples import encoder_examples
from eventmine.extraction.training.from_corpus import train
from eventmine.progress import Progress, part

_HELD_OUT_PERCENT = 15


def split(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Documents to learn from, and others to calibrate on: an encoder fits its own training set too well."""
    held = [crc32(document.name.encode(errors="replace")) % 100 < _HELD_OUT_PERCENT for document in documents]
    learned, held_out = ([each for each, out in zip(documents, held, strict=True) if out == side] for side in (0, 1))
    return learned, held_out


def with_encoder(linear: Model, encoder: Path, task: str) -> Model:
    return replace(linear, encoder=Heads(load_encoder(encoder.resolve()), task))


def calibration(model: Model, held_out: Sequence[Document], cache: Path | None = None) -> Calibration:
    batches = (prepare(documents, model.schema, model.config, cache) for documents in in_batches(held_out))
    return calibrate(map(model.find, batches), model.calibration)


def with_entities(documents: Sequence[Document], tagger: Model) -> list[Document]:
    return [each for batch in in_batches(documents) for each in tagger.with_entities(batch)]


def train_encoder(examples: Examples, recipe: Recipe, work: Path, progress: Progress) -> Path:
    """Train, or resume, in the folder `work`, and return the exported encoder's folder."""
    from eventmine.encoder.export import export
    from eventmine.encoder.training import train_network

    network, feeder = train_network(examples, recipe, work, progress)
    export(network, feeder.tokenizer, examples, work / "encoder")
    return work / "encoder"


def train_jointly(
    tasks: Mapping[str, Sequence[Document]],
    unlabelled: Sequence[Document],
    recipe: Recipe,
    config: Config,
    work: Path,
    progress: Progress,
) -> dict[str, Model]:
    """One model for each task, calibrated on the 15% of its documents that it does not learn from."""
    cache = work / "parses"
    parts = {task: split(documents) for task, documents in tasks.items()}
    learned = {task: documents for task, (documents, _) in parts.items()}
    linear = {task: train(each, config, cache=cache, progress=part(progress, 0, 0.1)) for task, each in learned.items()}
    texts = with_entities(unlabelled, next(iter(linear.values())))
    examples = encoder_examples(learned, texts, cache, part(progress, 0.1, 0.15))
    encoder = train_encoder(examples, recipe, work, part(progress, 0.15, 1))
    models = {task: with_encoder(model, encoder, task) for task, model in linear.items()}
    return {task: replace(each, calibration=calibration(each, parts[task][1], cache)) for task, each in models.items()}
