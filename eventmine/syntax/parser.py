"""Runs spaCy pipelines over documents whose entities are single tokens."""

import threading
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController

from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.syntax.parse import Parse, Tokens, Tree
from eventmine.syntax.tokens import tokenize
from eventmine.syntax.typography.characters import LINE_BREAK

BUNDLED = Path(__file__).parent.parent / "models" / "parser"
# Parsers read every entity as this gene name, which CRAFT uses often and always as a noun.
PLACEHOLDER = "Dmrt7"
# A longer run without a sentence end is a table or a list. It is split, to bound the work on it.
LONGEST_SENTENCE = 250

_STOPS = frozenset(".?!")
_CLOSERS = frozenset(")]\"'”’")
_CONTEXT = 3  # tokens on each side that the sentence model sees
_BATCH = 64
_LOCK = threading.Lock()  # spaCy's memory zones are not safe across threads
_BLAS = ThreadpoolController()

Wanted = Callable[[Sequence[str]], bool]


@spacy.registry.tokenizers("eventmine.unused_tokenizer")
def _unused_tokenizer() -> object:
    """Pipelines get ready-made tokens, so they need not spend their start on compiling rules."""
    return lambda nlp: Tokenizer(nlp.vocab)


@cache
def _pipeline(name: str) -> Language:
    try:
        nlp = spacy.load(
            name,
            config={"nlp": {"tokenizer": {"@tokenizers": "eventmine.unused_tokenizer"}}},
            exclude=["tokenizer", "ner"],
        )
    except OSError as error:
        raise EventMineError(f"The spaCy pipeline {name!r} is not installed: install it, or give its folder") from error
    # NumPy's matrix products give the same parses as spaCy's own in 60% of the time.
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = ops
    return nlp


@contextmanager
def _running(name: str) -> Iterator[Language]:
    """A pipeline, with one BLAS thread, since more only spin, and a memory zone, which keeps long runs flat."""
    with _LOCK, _BLAS.limit(limits=1), (nlp := _pipeline(name)).memory_zone():
        yield nlp


def _masked(tokens: Tokens) -> list[str]:
    words = list(tokens.words)
    for token in tokens.entities:
        words[token] = PLACEHOLDER
    return words


def _line_starts(tokens: Tokens) -> set[int]:
    """Tokens that open a paragraph or follow a heading. The view keeps a few breaks that are in doubt."""
    starts = set()
    view, line_start = tokens.view, 0
    for line_break in LINE_BREAK.finditer(view.text):
        line = view.text[line_start : line_break.start()]
        line_start = line_break.end()
        _, end = view.original(*line_break.span())
        token = bisect_right(tokens.ends, end)
        if token in (0, len(tokens.words)) or tokens.starts[token] < end:
            continue
        previous, word = tokens.words[token - 1], tokens.words[token]
        running = previous in {",", "-", "("} or (previous.islower() and len(previous) <= 4)
        continues = word.islower() or word in {"(", ")", ","} or (token in tokens.entities and 55 <= len(line) <= 90)
        if not line.strip() or previous in _STOPS or not (running or continues):
            starts.add(token)
    return starts


def _sentences(tokens: Tokens, senter: Callable[[Doc], Doc], nlp: Language) -> list[range]:
    words = _masked(tokens)
    starts = _line_starts(tokens) | {0, len(words)}
    candidates = [
        token
        for token in range(1, len(words))
        if not tokens.glued[token]
        and (words[token - 1][-1] in _STOPS or (words[token - 1] in _CLOSERS and words[token - 2] in _STOPS))
    ]
    if candidates:
        # The model is convolutional, so the words around the candidates are all that it needs.
        near = sorted({each for token in candidates for each in range(token - _CONTEXT, token + _CONTEXT)})
        near = [token for token in near if 0 <= token < len(words)]
        doc = senter(Doc(nlp.vocab, words=[words[token] for token in near]))
        predicted = {token for token, start in zip(near, doc.to_array("SENT_START"), strict=True) if start == 1}
        # An entity hides its first letter's case from the model, and a lone full stop before it is no abbreviation.
        starts.update(
            token
            for token in candidates
            if token in predicted or (token in tokens.entities and words[token - 1] == ".")
        )
    return [
        range(first, min(first + LONGEST_SENTENCE, stop))
        for start, stop in pairwise(sorted(starts))
        for first in range(start, stop, LONGEST_SENTENCE)
    ]


def segment(document: Document) -> Tokens:
    """Split a document into tokens and sentences, neither of which ends inside an entity."""
    with _LOCK:
        tokens = tokenize(document.text, document.entities)
    with _running(str(BUNDLED)) as nlp:
        tokens.sentences.extend(_sentences(tokens, nlp.get_pipe("senter"), nlp))
    return tokens


def _has_lemma(word: str) -> bool:
    """CRAFT's lemmas turn every digit into 0, so symbols keep their own form."""
    return word.isalpha() or word.replace("-", "").isalpha()


def _trees(name: str, documents: list[Tokens], wanted: Wanted | None) -> list[Tree]:
    trees, jobs = [], []
    for tokens in documents:
        words = _masked(tokens)
        size = len(words)
        trees.append(Tree([word.lower() for word in words], [""] * size, list(range(size)), ["ROOT"] * size))
        for sentence in tokens.sentences:
            part = words[sentence.start : sentence.stop]
            if wanted is None or any(token in tokens.entities for token in sentence) or wanted(part):
                jobs.append((trees[-1], sentence, part))
    jobs.sort(key=lambda job: len(job[1]))

    with _running(name) as nlp:
        strings = nlp.vocab.strings
        docs = (Doc(nlp.vocab, words=part, sent_starts=[True, *[False] * (len(part) - 1)]) for _, _, part in jobs)
        for (tree, sentence, _), doc in zip(jobs, nlp.pipe(docs, batch_size=_BATCH, disable=["senter"]), strict=True):
            place = slice(sentence.start, sentence.stop)
            lemmas, tags, labels, heads = doc.to_array(["LEMMA", "TAG", "DEP", "HEAD"]).T
            known = zip(lemmas.tolist(), tree.lemmas[place], strict=True)
            tree.lemmas[place] = [
                strings[lemma].lower() if lemma and _has_lemma(word) else word for lemma, word in known
            ]
            tree.tags[place] = [strings[tag] for tag in tags.tolist()]
            tree.labels[place] = [strings[label] for label in labels.tolist()]
            tree.heads[place] = (heads.astype("int64") + sentence).tolist()
    return trees


def parse(documents: Sequence[Document], parsers: Sequence[str] = (), wanted: Wanted | None = None) -> list[Parse]:
    """Parse with the bundled pipeline, and with each of `parsers`: installed spaCy pipelines or their folders.

    With `wanted`, a sentence that has no entity is parsed only if `wanted` accepts its words.
    """
    segmented = [segment(document) for document in documents]
    readings = [_trees(name, segmented, wanted) for name in (str(BUNDLED), *parsers)]
    return [Parse.of(tokens, trees) for tokens, *trees in zip(segmented, *readings, strict=True)]
