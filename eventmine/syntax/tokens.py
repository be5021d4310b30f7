"""Splits text into tokens that respect the given entities, also inside a word such as "IL-2-induced"."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from eventmine.document import Range, Span
from eventmine.syntax.parse import Tokens
from eventmine.syntax.punctuation import split_punctuation
from eventmine.syntax.typography import normal_view

_CHUNK = re.compile(r"\S+")
# CRAFT, which the parser learned from, also splits at these inside a word, but not after a prefix.
_SPLITTERS = r"-/()\[\];"
_PREFIX = r"(?i:anti|non|pre|post|co|over|multi|re|de|un|sub|semi|inter|intra|pro)-(?=[^\W\d])"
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
    for span in sorted(entities, key=lambda span: (max(span.fragments)[0], -max(span.fragments)[1])):
        start, end = max(span.fragments)
        if groups and start < groups[-1][0][1]:
            (first, last), members = groups[-1]
            members.append(span)
            groups[-1] = (first, max(last, end)), members
        else:
            groups.append(((start, end), [span]))
    return groups


def tokenize(text: str, entities: Sequence[Span]) -> Tokens:
    """Cut the text's normal view into tokens, which have the text's own offsets. They are in no sentences yet."""
    view = normal_view(text, (fragment for span in entities for fragment in span.fragments))
    tokens = Tokens(text, view)
    reached = -1  # in the view, the end of the last token

    def add(word: str, place: Range, offsets: Range) -> None:
        nonlocal reached
        tokens.words.append(word)
        tokens.starts.append(offsets[0])
        tokens.ends.append(offsets[1])
        tokens.glued.append(place[0] == reached)
        reached = place[1]

    def add_words(stop: int) -> None:
        for chunk in _CHUNK.finditer(view.text, max(reached, 0), stop):
            start = chunk.start()
            for word in _split(chunk[0]):
                end = start + len(word)
                add(word, (start, end), view.original(start, end))
                start = end

    for offsets, members in _groups(entities):
        start, end = view.normal(*offsets)
        add_words(start)
        tokens.entities[len(tokens.words)] = tuple(members)
        add(view.text[start:end] or text[slice(*offsets)], (start, end), offsets)
    add_words(len(view.text))
    return tokens
