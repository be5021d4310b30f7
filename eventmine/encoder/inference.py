"""Runs a trained encoder with ONNX Runtime."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from eventmine.encoder.inputs import Splitter
from eventmine.encoder.stages import in_stages
from eventmine.errors import EventMineError
from eventmine.learning.hashing import Floats

_Sentence = tuple[tuple[str, ...], tuple[int, ...]]  # its words and their marks
_SENTENCES_AT_ONCE = 64
# Each of some twenty sessions has threads of its own. With 0, ONNX Runtime starts one for each core.
_DEFAULT_THREADS = 8 if (os.cpu_count() or 1) > 16 else 0


@cache
def _share_memory() -> None:
    """One pool for all the sessions. A pool for each would keep 150 MB more."""
    kind = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", kind, 0, onnxruntime.OrtMemType.DEFAULT)
    with suppress(RuntimeError):  # the program that uses us has made one
        onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def _session(graph: bytes, threads: int | None) -> onnxruntime.InferenceSession:
    _share_memory()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.intra_op_num_threads = threads or _DEFAULT_THREADS
    # Idle threads would otherwise spin while the parser needs the cores.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        graph,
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
            self.graphs = {stage: _session((folder / f"{stage}.onnx").read_bytes(), threads) for stage in self.labels}
            self.adapter = _session((folder / "adapter.onnx").read_bytes(), 1) if self.vocabulary else None


class Encoder:
    """A folder with `body.onnx`, `tokenizer.json` and its heads. A task that came later has its own in a subfolder."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        onnxruntime.disable_telemetry_events()
        self.folder, self._threads = folder, threads
        self._head_sets: dict[Path, HeadSet] = {}
        self._remembered: dict[_Sentence, Floats] | None = None
        with _reading(folder):
            self._splitter = Splitter(Tokenizer.from_file(str(folder / "tokenizer.json")))
            self._stages = [_session(stage, threads) for stage in in_stages((folder / "body.onnx").read_bytes())]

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
        """A vector for each word."""
        return next(self.read_all([(words, marks)]))

    def read_all(self, sentences: Iterable[tuple[Sequence[str], Sequence[int]]]) -> Iterator[Floats]:
        """As `read`, for each sentence's words and marks, and faster."""
        keys = ((tuple(words), tuple(marks)) for words, marks in sentences)
        while group := list(islice(keys, _SENTENCES_AT_ONCE)):
            known = {} if self._remembered is None else self._remembered
            new = [sentence for sentence in dict.fromkeys(group) if sentence not in known]
            known.update(zip(new, self._vectors(new), strict=True))
            yield from (known[sentence] for sentence in group)

    def _vectors(self, sentences: Sequence[_Sentence]) -> list[Floats]:
        """Each sentence runs alone: int8 scales depend on all of a batch, and results must not."""
        runs, answers = [], []
        for number, (words, marks) in enumerate(sentences):
            for seen, answered in self._splitter.windows(words):
                pieces = self._splitter.pieces(words[seen.start : seen.stop], marks[seen.start : seen.stop])
                runs.append({"ids": np.array([pieces.ids], np.int64), "marks": np.array([pieces.marks], np.int64)})
                answers.append((number, pieces.firsts[answered.start - seen.start : answered.stop - seen.start]))

        parts: list[list[Floats]] = [[] for _ in sentences]
        for (number, firsts), vectors in zip(answers, self._through_stages(runs), strict=True):
            parts[number].append(vectors[0, firsts])
        return [np.concatenate(windows) for windows in parts]

    def _through_stages(self, runs: Sequence[dict[str, Any]]) -> list[Floats]:
        latest: list[Any] = [None] * len(runs)
        for stage in self._stages:
            names = [value.name for value in stage.get_inputs()]
            inputs = ({name: run.get(name, before) for name in names} for run, before in zip(runs, latest, strict=True))
            latest = [stage.run(None, given)[0] for given in inputs]
        return latest


@lru_cache(maxsize=2)
def _cached(folder: Path, threads: int | None, version: int) -> Encoder:
    return Encoder(folder, threads)


def load_encoder(folder: Path, threads: int | None = None) -> Encoder:
    """Models that share an encoder share its memory."""
    return _cached(folder, threads, (folder / "body.onnx").stat().st_mtime_ns)
