"""Splits text into tokens that respect the given entities, also inside a word such as "IL-2-induced"."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from eventmine.document import Range, Span
from eventmine.syntax.punctuation import split_punctuation

_CHUNK = re.compile(r"[^\s\ufeff\u200b]+")
# CRAFT, which the parser learned from, also splits at these inside a word, but not after a prefix.
_SPLITTERS = r"-\u2010-\u2015/()\[\];"
_PREFIX = r"(?i:anti|non|pre|post|co|over|multi|re|de|un|sub|semi|inter|intra|pro)[-\u2010\u2011](?=[^\W\d])"
_PIECE = re.compile(rf"[{_SPLITTERS}]|(?:{_PREFIX})?[^{_SPLITTERS}]+")
# A modified residue, as in "H3K9me3": the site and the trigger are words of their own.
_MARK = re.compile(r"(?<=\d)(?=(?:me[123]?|[aA]c|ub1?|ph|Me[123]?)$)|(?<=^[aA]c)(?=[KH]\d)")
_PLAIN = re.compile(r"([a-zA-Z]{4,})([,;:)]?)|[a-z]+|.")
# The rules for punctuation take quadratic time, and a longer run is a sequence or an address, not words.
_LONGEST_CHUNK = 100


@lru_cache(maxsize=100_000)
def _split(chunk: str) -> tuple[str, ...]:
    if len(chunk) > _LONGEST_CHUNK:
        return (chunk,)
    if plain := _PLAIN.fullmatch(chunk):
        return plain.groups() if plain[2] else (chunk,)
    pieces = [piece for word in split_punctuation(chunk) for piece in _PIECE.findall(word)]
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
