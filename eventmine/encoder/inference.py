"""Runs a trained encoder with ONNX Runtime."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from eventmine.encoder.inputs import Splitter
from eventmine.errors import EventMineError
from eventmine.learning.hashing import Floats


def _session(path: Path, threads: int | None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or 0
    # Idle threads would otherwise spin while the parser needs the cores.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        path.read_bytes(),
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is five times slower than its parts
    )


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the tokenizer and the runtime raise exceptions with no common base but this
        raise EventMineError(f"The encoder in {folder} is damaged or incomplete: {error}") from error


class HeadSet:
    """Heads that were trained together: a graph for each detector, and `encoder.json` to name their columns.

    Heads that were trained on a frozen body also have `adapter.onnx`, which reads its vectors again in context.
    """

    def __init__(self, folder: Path, threads: int | None) -> None:
        with _reading(folder):
            description = json.loads((folder / "encoder.json").read_bytes())
            self.width: int = description["width"]
            self.labels: dict[str, list[str]] = description["labels"]
            self.tasks: dict[str, dict[str, list[str]]] = description["tasks"]
            self.categories = {name: number for number, name in enumerate(description["categories"])}
            self.vocabulary = {word: number for number, word in enumerate(description.get("vocabulary", ()))}
            self.graphs = {stage: _session(folder / f"{stage}.onnx", threads) for stage in self.labels}
            self.adapter = _session(folder / "adapter.onnx", 1) if self.vocabulary else None


class Encoder:
    """A folder with `body.onnx`, `tokenizer.json` and its heads. A task that came later has its own in a subfolder."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        onnxruntime.disable_telemetry_events()
        self.folder, self._threads = folder, threads
        self._head_sets: dict[Path, HeadSet] = {}
        self._remembered: dict[tuple[tuple[str, ...], tuple[int, ...]], Floats] | None = None
        with _reading(folder):
            self._splitter = Splitter(Tokenizer.from_file(str(folder / "tokenizer.json")))
            self._body = _session(folder / "body.onnx", threads)

    def heads(self, task: str) -> HeadSet:
        own = self.folder / task
        folder = own if own.is_dir() else self.folder
        if folder not in self._head_sets:
            self._head_sets[folder] = HeadSet(folder, self._threads)
        return self._head_sets[folder]

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """While this lasts, a sentence that returns is not read again."""
        outer = self._remembered
        self._remembered = {} if outer is None else outer
        try:
            yield
        finally:
            self._remembered = outer

    def read(self, words: Sequence[str], marks: Sequence[int]) -> Floats:
        """A vector for each word. A sentence runs alone: int8 scales depend on all of a batch, and results must not."""
        remembered, key = self._remembered, (tuple(words), tuple(marks))
        if remembered is not None and key in remembered:
            return remembered[key]

        parts = []
        for seen, answered in self._splitter.windows(words):
            pieces = self._splitter.pieces(words[seen.start : seen.stop], marks[seen.start : seen.stop])
            inputs = {"ids": np.array([pieces.ids], np.int64), "marks": np.array([pieces.marks], np.int64)}
            firsts = pieces.firsts[answered.start - seen.start : answered.stop - seen.start]
            parts.append(self._body.run(None, inputs)[0][0, firsts])
        vectors = np.concatenate(parts)

        if remembered is not None:
            remembered[key] = vectors
        return vectors


@lru_cache(maxsize=2)
def _cached(folder: Path, threads: int | None, version: int) -> Encoder:
    return Encoder(folder, threads)


def load_encoder(folder: Path, threads: int | None = None) -> Encoder:
    """Models that share an encoder share its memory."""
    return _cached(folder, threads, (folder / "body.onnx").stat().st_mtime_ns)
