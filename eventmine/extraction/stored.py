"""A model's parts, and their form on disk: arrays and ONNX graphs beside a JSON manifest.

Reading one runs no code from it.
"""

import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from zipfile import BadZipFile

from eventmine.entities.own_names import NameList
from eventmine.errors import EventMineError
from eventmine.extraction.config import Config
from eventmine.extraction.decoding import Calibration
from eventmine.extraction.detectors.triggers import Dictionary
from eventmine.extraction.manifest import FORMAT, MANIFEST, Manifest, read_manifest
from eventmine.extraction.memory import Memory
from eventmine.extraction.thesaurus import Thesaurus
from eventmine.formats.files.swapping import replacing_folder
from eventmine.learning.linear import Linear
from eventmine.schema import Schema

if TYPE_CHECKING:
    from eventmine.entities.tagger import Tagger
    from eventmine.extraction.heads import Heads


@dataclass(frozen=True, repr=False)
class StoredModel:
    """All that is saved of a model. `Model` adds the pipeline that runs it."""

    schema: Schema
    config: Config
    dictionary: Dictionary
    detectors: Mapping[str, Linear]
    calibration: Calibration = field(default_factory=Calibration)
    encoder: "Heads | None" = None
    stack: tuple["StoredModel", ...] = ()
    base: "StoredModel | None" = None
    memory: Memory = field(default_factory=Memory)
    corpora: tuple[str, ...] = ()
    texts: frozenset[str] = frozenset()
    tagger: "Tagger | None" = None
    names: NameList = field(default_factory=NameList)
    thesaurus: Thesaurus = field(default_factory=Thesaurus)

    @classmethod
    def read(cls, name: str | Path, threads: int | None = None) -> Self:
        manifest = read_manifest(name)
        try:
            return cls._from_manifest(manifest, threads)
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise EventMineError(f"The model in {manifest.folder} is damaged or incomplete: {error}") from error

    @classmethod
    def _from_manifest(cls, manifest: Manifest, threads: int | None) -> Self:
        folder, details = manifest.folder, manifest.details
        options, calibration = details["config"], details["calibration"]
        return cls(
            schema=manifest.schema,
            config=Config.from_manifest(options),
            dictionary=Dictionary(frozenset(details["lemmas"]), details["phrases"]),
            detectors={stage: Linear.load(folder / f"{stage}.npz") for stage in details["detectors"]},
            calibration=Calibration(tuple(calibration["weights"]), calibration["threshold"]),
            encoder=_read_encoder(folder, details["encoder"], threads) if details["encoder"] else None,
            stack=tuple(cls.read(folder / f"stack-{number}", threads) for number in range(details["stack"])),
            base=cls.read(folder / "base", threads) if details["base"] else None,
            memory=Memory(details["memory"]),
            corpora=manifest.corpora,
            texts=manifest.texts,
            tagger=_read_tagger(folder / details["tagger"]) if details.get("tagger") else None,
            names=NameList.from_json(details.get("names", ())),
            thesaurus=Thesaurus(details.get("thesaurus", {})),
        )

    def save(self, folder: str | Path, *, share_encoder: bool = False) -> None:
        """Write the model, with all that it builds on, to a folder: whole, or not at all.

        Parameters
        ----------
        folder
            A new or empty folder, or that of another model, which is replaced.
        share_encoder
            Refer to an encoder that lies in a sibling folder, instead of copying it.
        """
        check_destination(Path(folder))
        folder = Path(folder).resolve()
        with replacing_folder(folder) as new:
            self._write(new, folder.parent if share_encoder else None)

    def _write(self, folder: Path, shared_home: Path | None = None) -> None:
        folder.mkdir(exist_ok=True)
        for stage, linear in self.detectors.items():
            linear.save(folder / f"{stage}.npz")
        for number, stacked in enumerate(self.stack):
            stacked._write(folder / f"stack-{number}")
        if self.base:
            self.base._write(folder / "base")

        manifest = {
            "format": FORMAT,
            "corpora": self.corpora,
            "config": asdict(self.config),
            "calibration": asdict(self.calibration),
            "detectors": list(self.detectors),
            "encoder": _write_encoder(self.encoder, folder, shared_home) if self.encoder else None,
            "stack": len(self.stack),
            "base": self.base is not None,
            "schema": self.schema.to_json(),
            "lemmas": sorted(self.dictionary.lemmas),
            "phrases": self.dictionary.phrases,
            "memory": self.memory.sentences,
            "texts": sorted(self.texts),
            "tagger": _write_part(self.tagger.folder, folder / "tagger", shared_home) if self.tagger else None,
            "names": self.names.to_json(),
            "thesaurus": self.thesaurus.families,
        }
        (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def _read_encoder(folder: Path, entry: Mapping[str, Any], threads: int | None) -> "Heads":
    # Imported here, so that a linear model does not wait for ONNX Runtime.
    from eventmine.encoder.inference import load_encoder
    from eventmine.extraction.heads import Heads

    return Heads(load_encoder((folder / entry["folder"]).resolve(), threads), entry["task"])


def _read_tagger(folder: Path) -> "Tagger":
    from eventmine.entities.tagger import Tagger

    return Tagger.load(folder.resolve())


def _write_part(source: Path, copy: Path, shared_home: Path | None) -> str:
    """Copy an encoder or a tagger unless it lies in `shared_home`, and return its folder as the manifest names it."""
    if source.parent == shared_home:
        return f"../{source.name}"
    shutil.copytree(source, copy)
    return copy.name


def _write_encoder(heads: "Heads", folder: Path, shared_home: Path | None) -> dict[str, str]:
    return {"folder": _write_part(heads.encoder.folder, folder / "encoder", shared_home), "task": heads.task}


def _is_model_part(path: Path) -> bool:
    return (
        path.name in (MANIFEST, "encoder", "tagger", "base") or path.suffix == ".npz" or path.name.startswith("stack-")
    )


def check_destination(folder: Path) -> None:
    """A model replaces only an empty folder or another model, with nothing else in it."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if (
        not any(folder.glob("*.npz"))
        or not (folder / MANIFEST).is_file()
        or not all(map(_is_model_part, folder.iterdir()))
    ):
        raise EventMineError(f"{folder} holds other files than a model's: choose a new or empty folder")
