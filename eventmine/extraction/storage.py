"""Models on disk: arrays and ONNX graphs beside a JSON manifest. Loading one runs no code from it."""

import json
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from zipfile import BadZipFile

from eventmine.errors import EventMineError
from eventmine.extraction.config import Config
from eventmine.extraction.decoding import Calibration
from eventmine.extraction.detectors.triggers import Dictionary
from eventmine.extraction.manifest import FORMAT, MANIFEST, read_manifest
from eventmine.extraction.memory import Memory
from eventmine.extraction.model import Model
from eventmine.learning.linear import Linear


def load(name: str | Path = "ge", threads: int | None = None) -> Model:
    """Load `ge`, `epi`, `id`, or the model in a folder. `threads` limits the encoder's."""
    manifest = read_manifest(name)
    folder, data = manifest.folder, manifest.details
    try:
        heads = None
        if data["encoder"]:
            from eventmine.encoder.inference import Heads, load_encoder

            heads = Heads(
                load_encoder((folder / data["encoder"]["folder"]).resolve(), threads), data["encoder"]["task"]
            )
        config = Config(**{**data["config"], "parsers": tuple(data["config"]["parsers"])})
        return Model(
            manifest.schema,
            config,
            Dictionary(frozenset(data["lemmas"]), data["phrases"]),
            {stage: Linear.load(folder / f"{stage}.npz") for stage in data["detectors"]},
            Calibration(tuple(data["calibration"]["weights"]), data["calibration"]["threshold"]),
            heads,
            tuple(load(folder / f"stack-{number}", threads) for number in range(data["stack"])),
            load(folder / "base", threads) if data["base"] else None,
            Memory(data["memory"]),
            manifest.corpora,
            manifest.texts,
        )
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise EventMineError(f"The model in {folder} is damaged or incomplete: {error}") from error


def _write(model: Model, folder: Path, home: Path | None) -> None:
    folder.mkdir()
    encoder = None
    if model.encoder:
        source = model.encoder.encoder.folder
        shared = source.parent == home
        encoder = {"folder": f"../{source.name}" if shared else "encoder", "task": model.encoder.task}
        if not shared:
            shutil.copytree(source, folder / "encoder")
    for stage, linear in model.detectors.items():
        linear.save(folder / f"{stage}.npz")
    for number, source_model in enumerate(model.stack):
        _write(source_model, folder / f"stack-{number}", None)
    if model.base:
        _write(model.base, folder / "base", None)
    manifest = {
        "format": FORMAT,
        "corpora": model.corpora,
        "config": asdict(model.config),
        "calibration": asdict(model.calibration),
        "detectors": list(model.detectors),
        "encoder": encoder,
        "stack": len(model.stack),
        "base": model.base is not None,
        "schema": model.schema.to_json(),
        "lemmas": sorted(model.dictionary.lemmas),
        "phrases": model.dictionary.phrases,
        "memory": model.memory.sentences,
        "texts": sorted(model.texts),
    }
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def check_destination(folder: Path) -> None:
    """A model replaces only an empty folder or another model, with nothing else in it."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    parts = {MANIFEST, "encoder", "base"}
    if not (folder / "triggers.npz").is_file() or any(
        each.name not in parts and each.suffix != ".npz" and not each.name.startswith("stack-")
        for each in folder.iterdir()
    ):
        raise EventMineError(f"{folder} holds other files than a model's: choose a new or empty folder")


def save(model: Model, folder: Path, share_encoder: bool = False) -> None:
    """Write a self-contained model, all at once. With `share_encoder`, one in a sibling folder is not copied."""
    check_destination(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".saving-") as scratch:
        _write(model, Path(scratch, "new"), folder.parent if share_encoder else None)
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(folder)
