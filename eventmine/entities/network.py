"""Runs the tagger's network: word vectors in NumPy, and a two-way LSTM over each sentence in ONNX Runtime."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers.models import WordPiece

from eventmine.entities.features import LABELS, features, spelling_buckets, word_form
from eventmine.entities.matching import SplitText
from eventmine.errors import EventMineError

FORMAT = 1


class WordPieces:
    """Splits a word into the pieces of a vocabulary, whose first entry stands for any unknown word."""

    def __init__(self, vocabulary: list[str]) -> None:
        numbers = {piece: number for number, piece in enumerate(vocabulary)}
        self._model = WordPiece(numbers, unk_token=vocabulary[0])

    def __call__(self, form: str) -> list[int]:
        text = form.lower().encode(errors="replace").decode()  # the library takes no lone surrogate
        return [piece.id for piece in self._model.tokenize(text)] or [0]


class TaggingNetwork:
    """A folder with `tagger.json`, `vectors.npz` and `sentences.onnx`."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a sentence is too little work to share
        onnxruntime.disable_telemetry_events()
        try:
            description = json.loads((folder / "tagger.json").read_bytes())
            self._pieces = WordPieces(description["vocabulary"])
            with np.load(folder / "vectors.npz") as arrays:
                self._arrays = dict(arrays)
            graph = (folder / "sentences.onnx").read_bytes()
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's exceptions have no other common base
            raise EventMineError(f"The tagger in {folder} is damaged or incomplete: {error}") from error
        if description["format"] != FORMAT:
            raise EventMineError(f"The tagger in {folder} has format {description['format']}, not {FORMAT}")
        self._vector = lru_cache(maxsize=30_000)(self._word_vector)

    def _word_vector(self, word: str) -> np.ndarray:
        form, parts = word_form(word), []
        for table, rows in (("pieces", self._pieces(form)), ("spellings", spelling_buckets(form))):
            parts.append(self._arrays[f"{table}_scales"][rows] @ self._arrays[table][rows] / len(rows) ** 0.5)
        return np.concatenate(parts, dtype=np.float32)

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        width = self._arrays["pieces"].shape[1] + self._arrays["spellings"].shape[1]
        return np.array([self._vector(word) for word in words], np.float32).reshape(len(words), width)

    def probabilities(self, tokens: SplitText) -> np.ndarray:
        """For each token, the probability of each label. Each sentence runs alone."""
        flags, heads = features(tokens)
        found = np.zeros((len(tokens), LABELS), np.float32)
        for sentence in tokens.sentences:
            rows = slice(sentence.start, sentence.stop)
            words = np.array([self._vector(word) for word in tokens.words[rows]])
            long_forms = np.zeros_like(words)
            for token in np.flatnonzero(heads[rows] >= 0).tolist():
                long_forms[token] = self._vector(tokens.words[heads[rows][token]])
            inputs = {"words": words[None], "long_forms": long_forms[None], "flags": flags[None, rows]}
            found[rows] = self._session.run(None, inputs)[0][0]
        return found
