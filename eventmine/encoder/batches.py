"""Turns the training examples into padded tensors for one tokenizer."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import AutoTokenizer

from eventmine.encoder.examples import Examples
from eventmine.encoder.inputs import LONGEST, Splitter
from eventmine.learning.hashing import Indices, ragged

_SORTED_TOGETHER = 20  # batches; sorting by length saves padding, and a small pool keeps them random


class Question(NamedTuple):
    """`words` count through all the words of the batch."""

    words: Tensor
    categories: Tensor
    truth: Tensor


class Inputs(NamedTuple):
    """`words` finds each word's first piece in the flattened batch."""

    ids: Tensor
    marks: Tensor
    mask: Tensor
    words: Tensor


class QuestionFeeder:
    """Groups sentences into batches, and finds each batch's questions."""

    def __init__(self, examples: Examples, device: str) -> None:
        self._examples, self._device = examples, device
        self.lengths = self._sizes = np.array([len(words) for words in examples.words])
        self._bounds = {
            stage: np.searchsorted(rows.sentences, np.arange(len(examples.words) + 1))
            for stage, rows in examples.rows.items()
        }

    def batches(self, sentences: Indices, size: int, random: np.random.Generator) -> list[Indices]:
        shuffled, pool = random.permutation(sentences), size * _SORTED_TOGETHER
        pools = (shuffled[start : start + pool] for start in range(0, len(shuffled), pool))
        ordered = np.concatenate([each[np.argsort(self.lengths[each], kind="stable")] for each in pools])
        return [ordered[start : start + size] for start in random.permutation(range(0, len(ordered), size))]

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device, non_blocking=True)

    def questions(self, sentences: Indices) -> dict[str, Question]:
        starts = np.cumsum(self._sizes[sentences]) - self._sizes[sentences]
        found = {}
        for stage, rows in self._examples.rows.items():
            bounds = self._bounds[stage]
            owners, places = ragged(bounds[sentences + 1] - bounds[sentences])
            if len(owners):
                chosen = bounds[sentences][owners] + places
                words = rows.tokens[chosen] + starts[owners, None]
                parts = words, rows.categories[chosen].astype(np.int64), rows.truth[chosen]
                found[stage] = Question(*map(self._tensor, parts))
        return found


class Feeder(QuestionFeeder):
    """Also splits the sentences into one tokenizer's pieces."""

    def __init__(self, name: str, examples: Examples, device: str) -> None:
        super().__init__(examples, device)
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        splitter = Splitter(self.tokenizer.backend_tokenizer)
        self._pieces = [splitter.pieces(*sentence) for sentence in zip(examples.words, examples.marks, strict=True)]
        self.lengths = np.array([len(pieces.ids) for pieces in self._pieces])

    def fitting(self) -> Indices:
        """The sentences that need no windows. The few others are left out of training."""
        return np.flatnonzero(self.lengths <= LONGEST)

    def inputs(self, sentences: Indices) -> Inputs:
        width = -(-self.lengths[sentences].max() // 8) * 8
        table = np.zeros((3, len(sentences), width), np.int64)
        words = []
        for row, number in enumerate(sentences.tolist()):
            ids, marks, firsts = self._pieces[number]
            table[0, row, : len(ids)], table[1, row, : len(ids)], table[2, row, : len(ids)] = ids, marks, 1
            words.append(np.add(firsts, row * width))
        ids_, marks_, mask = self._tensor(table)
        return Inputs(ids_, marks_, mask, self._tensor(np.concatenate(words)))
