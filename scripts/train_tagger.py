"""Trains the entity tagger in eventmine/models/tagger. It needs the `train` extra and the name tables.

    python -m scripts.train_tagger --data ../shared

The network first learns without a quarter of BioRED's training set, and is saved in `--pilot`, so that options can be
chosen on that quarter. A last pass adds it, and copies of abstracts with other names in them.
"""

import argparse
import json
import random
import time
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors import safe_open
from torch import Tensor, nn

from eventmine.entities import features as described
from eventmine.entities.features import BEGIN, BUCKETS, END, INSIDE, LABELS, TAGGED, WHOLE, WIDTH, label
from eventmine.entities.matching import SplitText
from eventmine.entities.network import FORMAT, WordPieces
from eventmine.entities.tagger import BUNDLED
from scripts.entity_corpora import CORPORA, Abstract, held_out, training_abstracts
from scripts.renaming import renamed_copies

PRETRAINED = "intfloat/e5-small-v2"
PIECE_WIDTH, SPELLING_WIDTH, HEAD_WIDTH, HIDDEN = 96, 48, 24, 144
BATCH_TOKENS, LEARNING_RATE = 1200, 3e-3
DROPOUT, WORD_DROPOUT, TABLE_DROPOUT = 0.25, 0.08, 0.05
REPEATS = {"biored-train": 2.0, "epi11": 0.4, "drugprot": 0.6, "bc5cdr": 0.7, "tmvar3": 0.6}  # in one pass; else 1
LAST_REPEATS, LAST_SHARE = {"biored-train": 3.0}, 0.2  # in the last pass, which has this share of the other corpora


class Sentence(NamedTuple):
    corpus: str
    words: np.ndarray
    heads: np.ndarray
    flags: np.ndarray
    labels: np.ndarray


class Lexicon:
    """Numbers the words of the corpora. Number 0 stands for no word."""

    def __init__(self, vocabulary: list[str]) -> None:
        self._split, self._numbers = WordPieces(vocabulary), {"": 0}
        self.pieces, self.spellings = [[0]], [[0]]

    def number(self, word: str) -> int:
        form = described.word_form(word)
        if form not in self._numbers:
            self._numbers[form] = len(self._numbers)
            self.pieces.append(self._split(form))
            self.spellings.append(described.spelling_buckets(form))
        return self._numbers[form]


def sentences_of(abstract: Abstract, lexicon: Lexicon) -> Iterator[Sentence]:
    """Of names that overlap, the longest is kept."""
    tokens = SplitText(abstract.text)
    flags, heads = described.features(tokens)
    words = np.array([lexicon.number(word) for word in tokens.words])
    heads = np.where(heads < 0, 0, words[heads])
    labels = np.zeros(len(tokens), np.int64)
    for mention in sorted(abstract.mentions, key=lambda mention: mention.start - mention.end):
        run = tokens.covering(mention.start, mention.end)
        if run and mention.type in TAGGED and not labels[run].any():
            places = [BEGIN, *[INSIDE] * (len(run) - 2), END] if len(run) > 1 else [WHOLE]
            labels[run] = [label(mention.type, place) for place in places]
    for run in tokens.sentences:
        yield Sentence(abstract.corpus, words[run], heads[run], flags[run].astype(np.float16), labels[run])


def sentences_in(abstracts: Iterable[Abstract], lexicon: Lexicon) -> list[Sentence]:
    return [sentence for abstract in abstracts for sentence in sentences_of(abstract, lexicon)]


class SentenceReader(nn.Module):
    """The part that is exported. Each corpus adds its own conventions to the shared output layer."""

    def __init__(self) -> None:
        super().__init__()
        self.long_form = nn.Linear(PIECE_WIDTH + SPELLING_WIDTH, HEAD_WIDTH, bias=False)
        width = PIECE_WIDTH + SPELLING_WIDTH + HEAD_WIDTH + WIDTH
        self.lstm = nn.LSTM(width, HIDDEN, num_layers=2, batch_first=True, dropout=DROPOUT, bidirectional=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.shared = nn.Linear(2 * HIDDEN + width, LABELS)
        self.conventions = nn.Linear(2 * HIDDEN, len(CORPORA) * LABELS)
        nn.init.zeros_(self.conventions.weight)

    def logits(self, words: Tensor, long_forms: Tensor, flags: Tensor) -> Tensor:
        """By sentence, token, corpus and label."""
        inputs = torch.cat([self.dropout(words), self.long_form(long_forms), flags], -1)
        states = self.dropout(self.lstm(inputs)[0])
        own = self.conventions(states).reshape(words.shape[0], -1, len(CORPORA), LABELS)
        return self.shared(torch.cat([states, inputs], -1))[:, :, None] + own

    def forward(self, words: Tensor, long_forms: Tensor, flags: Tensor) -> Tensor:
        return self.logits(words, long_forms, flags)[:, :, 0].softmax(-1)


class Learner(nn.Module):
    def __init__(self, pieces: Tensor, lexicon: Lexicon) -> None:
        super().__init__()
        self.lexicon = lexicon
        self.pieces = nn.EmbeddingBag.from_pretrained(pieces, freeze=False, mode="sum", sparse=True)
        spellings = torch.randn(BUCKETS, SPELLING_WIDTH) * 0.02
        self.spellings = nn.EmbeddingBag.from_pretrained(spellings, freeze=False, mode="sum", sparse=True)
        self.reader = SentenceReader()
        # A token outside a corpus's names may have any type on which that corpus is silent.
        silent = [[type not in types for type in TAGGED] for types in CORPORA.values()]
        self.outside = torch.cat([torch.ones(len(CORPORA), 1), torch.tensor(silent).repeat_interleave(4, 1)], 1) > 0

    def vectors(self, numbers: list[int]) -> Tensor:
        parts = []
        for table, rows in ((self.pieces, self.lexicon.pieces), (self.spellings, self.lexicon.spellings)):
            bags = [rows[number] for number in numbers]
            sizes = [len(bag) for bag in bags]
            sums = table(torch.tensor(list(chain(*bags))), torch.tensor([0, *accumulate(sizes[:-1])]))
            parts.append(sums / torch.tensor(sizes)[:, None] ** 0.5)
        return torch.cat(parts, 1) * (torch.tensor(numbers) > 0)[:, None]

    def loss(self, batch: Sequence[Sentence]) -> Tensor:
        """Minus the log of the probability of the labels that each token's annotation allows."""
        names, *columns = zip(*batch, strict=True)
        words, heads, flags, labels = (torch.from_numpy(np.stack(column)) for column in columns)
        corpora = torch.tensor([list(CORPORA).index(name) for name in names])
        words = words * (torch.rand(words.shape) > WORD_DROPOUT * torch.where(labels > 0, 2.0, 0.5))
        flags = flags.float()
        flags[..., : described.TABLE_WIDTH] *= torch.rand(len(batch), 1, 1) > TABLE_DROPOUT

        numbers, places = torch.stack([words, heads]).unique(return_inverse=True)
        vectors = nn.functional.embedding(places, self.vectors(numbers.tolist()))
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            logits = self.reader.logits(vectors[0], vectors[1], flags)
        logits = logits[torch.arange(len(batch)), :, corpora].float()
        exact = nn.functional.one_hot(labels, LABELS).bool()
        allowed = torch.where(labels[..., None] > 0, exact, self.outside[corpora][:, None])
        return (logits.logsumexp(-1) - logits.masked_fill(~allowed, -1e4).logsumexp(-1)).sum() / BATCH_TOKENS


def batches(sentences: Sequence[Sentence], repeats: dict[str, float]) -> list[list[Sentence]]:
    """One pass. The sentences of a batch have one length, so that nothing is padded."""
    by_length: defaultdict[int, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        by_length[len(sentence.words)] += [sentence] * int(repeats.get(sentence.corpus, 1) + random.random())
    found = []
    for length, alike in by_length.items():
        random.shuffle(alike)
        count = -(-len(alike) * length // BATCH_TOKENS)
        found += [alike[start::count] for start in range(count)]
    random.shuffle(found)
    return [batch for batch in found if batch]


def fit(learner: Learner, steps: list[list[Sentence]], rate: float) -> None:
    """The learning rate rises for a moment, and then falls evenly to nothing."""
    dense = torch.optim.AdamW(learner.reader.parameters(), weight_decay=0.02, fused=True)
    sparse = torch.optim.SparseAdam([learner.pieces.weight, learner.spellings.weight])
    learner.train()
    losses = []
    for step, batch in enumerate(steps):
        learner.zero_grad()
        loss = learner.loss(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(learner.reader.parameters(), 1.0)
        for optimizer, share in ((dense, 1.0), (sparse, 2.0)):
            optimizer.param_groups[0]["lr"] = share * rate * min((step + 1) / 100, 1 - step / len(steps))
            optimizer.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"{step} of {len(steps)}: loss {np.mean(losses[-500:]):.4f}, {time.process_time():.0f} s", flush=True)


def finish(learner: Learner, abstracts: list[Abstract]) -> None:
    """The last pass leans to BioRED, whose conventions are the tagger's."""
    chosen = [abstract for abstract in abstracts if abstract.corpus == "biored-train" or random.random() < LAST_SHARE]
    sentences = sentences_in(chosen, learner.lexicon)
    renamed = sentences_in(renamed_copies(abstracts), learner.lexicon)
    steps = batches(sentences, LAST_REPEATS) + batches(renamed, {})
    fit(learner, random.sample(steps, len(steps)), LEARNING_RATE / 4)


def pretrained_pieces() -> tuple[list[str], Tensor]:
    """The pretrained model's pieces that plain text can have, with the main components of their vectors."""
    numbers = json.loads(Path(hf_hub_download(PRETRAINED, "tokenizer.json")).read_bytes())["model"]["vocab"]
    vocabulary = ["[UNK]", *(piece for piece in numbers if piece.isascii() and (piece == "[" or piece[0] != "["))]
    with safe_open(hf_hub_download(PRETRAINED, "model.safetensors"), "pt") as weights:
        vectors = weights.get_tensor("embeddings.word_embeddings.weight")[[numbers[piece] for piece in vocabulary]]
    vectors = vectors - vectors.mean(0)
    reduced = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -PIECE_WIDTH:]
    return vocabulary, 0.4 * reduced / reduced.std()


def save(learner: Learner, vocabulary: list[str], folder: Path) -> None:
    """Word vectors and the LSTM's weights are stored as bytes, with a scale for each row."""
    folder.mkdir(parents=True, exist_ok=True)
    arrays: dict[str, Any] = {}
    for name in ("pieces", "spellings"):
        vectors = getattr(learner, name).weight.detach().numpy()
        scales = np.abs(vectors).max(1) / 63
        arrays |= {name: np.round(vectors / scales[:, None]).astype(np.int8), f"{name}_scales": scales}
    np.savez_compressed(folder / "vectors.npz", **arrays)
    (folder / "tagger.json").write_text(json.dumps({"format": FORMAT, "vocabulary": vocabulary}) + "\n")

    path, words = folder / "sentences.onnx", torch.zeros(1, 5, PIECE_WIDTH + SPELLING_WIDTH)
    inputs = {"words": words, "long_forms": words.clone(), "flags": torch.zeros(1, 5, WIDTH)}
    axes = {name: {1: "length"} for name in (*inputs, "labels")}
    with warnings.catch_warnings(action="ignore"):
        options = {"input_names": list(inputs), "output_names": ["labels"], "dynamic_axes": axes, "opset_version": 17}
        torch.onnx.export(learner.reader.eval(), tuple(inputs.values()), path, dynamo=False, **options)
    quantize_dynamic(path, path, op_types_to_quantize=["LSTM"], per_channel=True, reduce_range=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the corpora")
    parser.add_argument("--out", type=Path, default=BUNDLED)
    parser.add_argument("--pilot", type=Path, help="where to save the network before it sees the held-out abstracts")
    parser.add_argument("--passes", type=int, default=9)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    vocabulary, pieces = pretrained_pieces()
    lexicon = Lexicon(vocabulary)
    later = {abstract.name for abstract in held_out(options.data)}
    abstracts = training_abstracts(options.data)
    first = sentences_in([abstract for abstract in abstracts if abstract.name not in later], lexicon)

    learner = Learner(pieces, lexicon)
    fit(learner, [batch for _ in range(options.passes) for batch in batches(first, REPEATS)], LEARNING_RATE)
    if options.pilot:
        save(learner, vocabulary, options.pilot)
    finish(learner, abstracts)
    save(learner, vocabulary, options.out)


if __name__ == "__main__":
    main()
