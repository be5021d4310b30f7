"""Splits text into tokens that respect the given entities, also inside a word such as "IL-2-induced"."""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

import spacy
from scispacy.custom_tokenizer import combined_rule_tokenizer
from spacy.tokenizer import Tokenizer

from eventmine.document import Range, Span

_CHUNK = re.compile(r"[^\s\ufeff\u200b]+")
# scispaCy keeps these inside a word. CRAFT, which the parser learned from, splits at them, but not after a prefix.
_SPLITTERS = r"-\u2010-\u2015/()\[\];"
_PREFIX = r"(?i:anti|non|pre|post|co|over|multi|re|de|un|sub|semi|inter|intra|pro)[-\u2010\u2011](?=[^\W\d])"
_PIECE = re.compile(rf"[{_SPLITTERS}]|(?:{_PREFIX})?[^{_SPLITTERS}]+")
_KEPT = (".", "n't")
# A modified residue, as in "H3K9me3": the site and the trigger are words of their own.
_MARK = re.compile(r"(?<=\d)(?=(?:me[123]?|[aA]c|ub1?|ph|Me[123]?)$)|(?<=^[aA]c)(?=[KH]\d)")
_PLAIN = re.compile(r"([a-zA-Z]{4,})([,;:)]?)|[a-z]+|.")
# scispaCy's affix rules take quadratic time, and a longer run is a sequence or an address, not words.
_LONGEST_CHUNK = 100


@cache
def _scispacy() -> Tokenizer:
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "eventmine.unused_tokenizer"}}})
    # Of spaCy's thousand exceptions few matter in papers, and they are slow to load.
    exceptions = {word: rule for word, rule in nlp.Defaults.tokenizer_exceptions.items() if word.endswith(_KEPT)}
    nlp.Defaults = type("Defaults", (nlp.Defaults,), {"tokenizer_exceptions": exceptions})  # type: ignore[assignment]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # about one of scispaCy's own patterns
        return combined_rule_tokenizer(nlp)


@spacy.registry.tokenizers("eventmine.unused_tokenizer")
def _unused_tokenizer() -> object:
    """Pipelines get ready-made tokens, so they need not spend their start on compiling rules."""
    return lambda nlp: Tokenizer(nlp.vocab)


@lru_cache(maxsize=100_000)
def _split(chunk: str) -> tuple[str, ...]:
    if len(chunk) > _LONGEST_CHUNK:
        return (chunk,)
    if plain := _PLAIN.fullmatch(chunk):
        return plain.groups() if plain[2] else (chunk,)
    tokenizer = _scispacy()
    with tokenizer.vocab.memory_zone():
        pieces = [piece for token in tokenizer(chunk) for piece in _PIECE.findall(token.text)]
    return tuple(word for piece in pieces for word in _MARK.split(piece))


def _groups(entities: Iterable[Span]) -> list[tuple[Range, list[Span]]]:
    """Merge overlapping entities. A discontinuous entity stands on its last fragment, where its head is."""
    groups: list[tuple[Range, list[Span]]] = []
    placed = sorted(((max(span.fragments), span) for span in entities), key=lambda each: (each[0][0], -each[0][1]))
    for (start, end), span in placed:
        if groups and start < groups[-1][0][1]:
            (first, last), members = groups[-1]
            members.append(span)
            groups[-1] = (first, max(last, end)), members
        else:
            groups.append(((start, end), [span]))
    return groups


def tokenize(text: str, entities: Iterable[Span]) -> Iterator[tuple[int, str, tuple[Span, ...]]]:
    """Yield each token's offset, its text and the entities on it."""
    position = 0
    for (start, end), members in (*_groups(entities), ((len(text), len(text)), [])):
        for chunk in _CHUNK.finditer(text, position, start):
            offset = chunk.start()
            for word in _split(chunk[0]):
                yield offset, word, ()
                offset += len(word)
        if members:
            yield start, text[start:end], tuple(members)
        position = end
