"""Teaches a frozen encoder a new task: an adapter reads its vectors in context, and new heads answer from those.

It takes minutes on a CPU, and the encoder's other tasks do not change.
"""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from eventmine.encoder.batches import QuestionFeeder
from eventmine.encoder.examples import Examples
from eventmine.encoder.export import export_graph, export_heads
from eventmine.encoder.inference import Encoder
from eventmine.encoder.inputs import as_proteins, word_form, word_numbers
from eventmine.encoder.network import WIDTH, heads_for
from eventmine.encoder.training import DEVICE, Schedule, optimise, question_loss
from eventmine.learning.hashing import Indices
from eventmine.progress import Progress, part

_WORD_WIDTH = 48
_FEWEST_USES = 4  # of a word that gets a vector of its own
_UNKNOWN_WORDS = 0.1  # hidden in training, so that a word outside the vocabulary is read from the encoder's vector


class Adapter(nn.Module):
    """A recurrent layer, added to the encoder's vectors. It also sees the words, since those vectors keep only what
    the encoder's own tasks needed.
    """

    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.randn(vocabulary_size, _WORD_WIDTH) * 0.3, freeze=False)
        self.dropout = nn.Dropout(0.2)
        self.context = nn.LSTM(WIDTH + _WORD_WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.output = nn.Linear(WIDTH + _WORD_WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, vectors: Tensor, words: Tensor) -> Tensor:
        vectors, embedded = self.dropout(vectors), self.words(words)
        context, _ = self.context(torch.cat([vectors, embedded], dim=2))
        return self.norm(vectors + 2 * self.output(torch.cat([self.dropout(context), embedded], dim=2)))


def _vocabulary(examples: Examples) -> list[str]:
    uses = Counter(word_form(word) for words in examples.words for word in words)
    return ["", *sorted(word for word, count in uses.items() if count >= _FEWEST_USES)]


def train_heads(
    encoder: Encoder, examples: Examples, passes: int, work: Path, folder: Path, progress: Progress
) -> None:
    """Train, or resume from `work`, and write the adapter and its heads to `folder`."""
    vocabulary = _vocabulary(examples)
    numbers = {word: number for number, word in enumerate(vocabulary)}
    vectors: list[Tensor] = []
    words: list[Tensor] = []
    for sentence, marks in zip(examples.words, examples.marks, strict=True):
        progress("Encoder: reading", 0.2 * len(words) / len(examples.words))
        vectors.append(torch.from_numpy(encoder.read(as_proteins(sentence, marks), marks)))
        words.append(torch.from_numpy(word_numbers(sentence, numbers)))

    torch.manual_seed(0)
    adapter, heads = Adapter(len(vocabulary)), heads_for(examples)
    feeder = QuestionFeeder(examples, DEVICE)

    def padded(column: list[Tensor], batch: Indices) -> Tensor:
        return pad_sequence([column[sentence] for sentence in batch.tolist()], batch_first=True).to(DEVICE)

    def loss(batch: Indices) -> Tensor:
        seen = padded(words, batch)
        seen = seen.masked_fill(torch.rand(seen.shape, device=DEVICE) < _UNKNOWN_WORDS, 0)
        real = torch.from_numpy(np.arange(seen.shape[1]) < feeder.lengths[batch, None]).to(DEVICE)
        adapted = adapter(padded(vectors, batch), seen)[real]
        return question_loss(heads, adapted, feeder.questions(batch)) / len(batch)

    work.mkdir(parents=True, exist_ok=True)
    network = nn.ModuleDict({"adapter": adapter, "heads": heads}).to(DEVICE)
    schedule = Schedule("adapter", passes, batch_size=32, rate=0, seed=0)
    optimise(network, loss, feeder, np.arange(len(words)), schedule, work, part(progress, 0.2, 1))

    network.cpu()
    folder.mkdir(parents=True, exist_ok=True)
    inputs = {"vectors": torch.zeros(1, 9, WIDTH), "words": torch.zeros((1, 9), dtype=torch.int64)}
    export_graph(adapter, inputs, ["adapted"], 1, folder / "adapter.onnx")
    export_heads(heads, examples, folder, vocabulary)
