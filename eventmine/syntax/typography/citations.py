"""Citation marks: "STAT6.12,13 TRAF2", "cells.[4] The", "cells¹⁻³ grew", but not "PU.1 DNA", "pH 7.4" or "10⁶".

A bracketed citation before the stop stays: the training corpora have those.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, pairwise

from eventmine.document import Range
from eventmine.syntax.typography.characters import RAISED_DIGITS
from eventmine.syntax.typography.usage import dotted_names, usage
from eventmine.syntax.typography.view import Replacement

_NUMBER, _RAISED_NUMBER = r"[1-9]\d{0,2}", f"[{RAISED_DIGITS}]{{1,3}}"
_MORE = "{0,30}"
_LIST = rf"{_NUMBER}(?:(?:, ?|-){_NUMBER}){_MORE}"
_RAISED_LIST = rf"{_RAISED_NUMBER}(?:(?:[,˒⸴'] ?|[⁻-]){_RAISED_NUMBER}){_MORE}"
_MARK = re.compile(
    rf"(?=[\d\[({RAISED_DIGITS}])(?:"
    rf"(?<![{RAISED_DIGITS}⁻])(?P<raised>{_RAISED_LIST})(?![\w⁺⁻])"
    rf"|(?<=[.?!,;])(?P<bracketed>\[{_LIST}\](?:(?:, ?|-)?\[{_LIST}\]){_MORE}|(?<!;)\({_LIST}\))(?!\S)"
    rf"|(?<=[.?!] )(?P<spaced>\[{_LIST}\] )(?=[A-Z])"
    rf"|(?<=[.?!,;])(?P<after_stop>{_LIST})(?!\S)"
    rf"|(?<=[a-z]{{4}})(?P<after_word>{_LIST})(?=[.,;]?(?!\S)))"
)
_LOOK_BACK = 24

# What may stand before a mark's stop.
_WORD = re.compile(r"(?:(?<![\w.])[A-Za-z][a-z]{2,}|(?<=[ -])[a-z]{2}|[^\W_][)\]\"'%+]+|/[+-])$")
_ABBREVIATIONS = frozenset(("fig", "figs", "eq", "eqs", "no", "nos", "ref", "refs", "vol", "ver", "pp", "sec", "tab"))
_STEM = re.compile(r"[^\W_]*$")
_BARE_NUMBER = re.compile(r"(?<![^\W_])(?<![A-Za-z]-)\d+$")
_SECTION_NUMBER = re.compile(r"(?:^|[\n\r])[\d.]+$")
_GENE_SYMBOL = re.compile(r"(?:[A-Z]{2}[A-Z-]*|[A-Z][a-z]{2,}|p)\d+$")
# Channels, homeobox genes, histones, chromosome bands and accessions are numbered with a dot.
_TAKES_A_DOT = re.compile(r"(?i:(?:kv|nav|cav|kir|kca|k2p|nkx)\d+|h\d[ab]?|(?:\d+|x|y)?[pq][1-3]\d|\w*\d{5,})")

_FOLLOWING = re.compile(r"[ \t]*(?P<word>\S{0,40}) ?(?P<initial>\S?)")
_TAKES_A_RAISED_NUMBER = re.compile(
    r"(?:(?<![\w.-])(?:10|2|[cmnuk]?m|mum|[rR]|chi)"
    r"|\bp?(?:Ser|Thr|Tyr|Lys|Arg|Cys|His|Asp|Asn|Glu|Gln|Gly|Ala|Leu|Ile|Met|Phe|Pro|Trp|Val|[STYK])"
    r"|\b(?i:serine|threonine|tyrosine|lysine))$"
)
# Endings of ordinary words, and not of names that take a number, such as "caspase3".
_ORDINARY = re.compile(r"(?<![\w-])[a-z]{2,}(?:[a-z]s|ed|ously|ion|ity|ing|nce|ment|ice|way|cer|sm|th)$")
_COMMON = 20  # of the table's texts


class Verdict(IntEnum):
    NO = 0
    DOUBTFUL = 1  # a citation only in a text that has others
    SURE = 2


def _sure_if(condition: object) -> Verdict:
    return Verdict.SURE if condition else Verdict.DOUBTFUL


def _ends_with_word(text: str) -> bool:
    word = _WORD.search(text)
    return word is not None and word[0].lower() not in _ABBREVIATIONS


def _ascending(numbers: str) -> bool:
    return all(first < second for first, second in pairwise(map(int, re.findall(r"\d+", numbers))))


class _Judge:
    """Tells the marks of one text from its other numbers."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _dotted(self) -> frozenset[str]:
        return usage().dotted | dotted_names(self._text)

    def __call__(self, mark: re.Match[str]) -> Verdict:
        before = self._text[max(mark.start() - _LOOK_BACK, 0) : mark.start()]
        match mark.lastgroup:
            case "raised":
                return Verdict.NO if _TAKES_A_RAISED_NUMBER.search(before) else Verdict.SURE
            case "bracketed":
                # In "[1],[2]" the comma belongs to the citation.
                return Verdict.NO if re.search(r"\d[\])],$", before) else _sure_if(before[-1] in ".?!")
            case "spaced":
                return Verdict.SURE if _ends_with_word(before[:-2]) else Verdict.DOUBTFUL
            case "after_word":
                return self._after_word(mark, before)
        if before[-1] in ",;":
            return Verdict.DOUBTFUL if _ends_with_word(before[:-1]) else Verdict.NO
        return self._after_stop(mark, before[:-1])

    def _after_word(self, mark: re.Match[str], before: str) -> Verdict:
        """As in "cells12,13." where raised digits were pasted as plain ones."""
        word, spellings = _ORDINARY.search(before), usage().spellings
        if word is None or spellings.get(word[0], 0) < _COMMON or word[0] + mark[0] in spellings:
            return Verdict.NO
        return _sure_if("," in mark[0] or self._text.startswith(".", mark.end()))

    def _after_stop(self, mark: re.Match[str], before: str) -> Verdict:
        numbers, stem = mark[0], _STEM.findall(before)[0]
        word, initial = _FOLLOWING.findall(self._text, mark.end(), mark.end() + 60)[0]
        word = word.rstrip(",.;:")
        # "The" can only open a sentence. "TRAF2", "p53" and the end of the line might follow a full stop.
        opens = word in usage().openers and word != "A"
        may_open = not (word.isalpha() and word.islower() and word in usage().spellings)
        several = not numbers.isdigit() and " " not in numbers and _ascending(numbers)

        if not may_open:
            return Verdict.NO
        if _ends_with_word(before):
            return _sure_if(not word[:1].islower() or several)
        if not stem or stem.lower() in _ABBREVIATIONS:
            return Verdict.NO
        if _BARE_NUMBER.search(before):
            if stem == "0" or _SECTION_NUMBER.search(before):
                return Verdict.NO
            return Verdict.DOUBTFUL if opens or (several and "," in numbers) else Verdict.NO
        if stem in self._dotted or _TAKES_A_DOT.fullmatch(stem):
            return Verdict.DOUBTFUL if opens and not initial.isupper() else Verdict.NO
        if not _ascending(numbers):
            return Verdict.NO
        return _sure_if(opens or several or _GENE_SYMBOL.search(before) or (len(numbers) > 1 and stem.isalpha()))


def without_marks(text: str, names: Sequence[Range]) -> Iterator[Replacement]:
    """No mark goes from within one of the `names`."""
    names = sorted(names)
    starts = [start for start, _ in names]
    reach = list(accumulate((end for _, end in names), max))

    def in_name(start: int, end: int) -> bool:
        earlier = bisect_left(starts, end)
        return earlier > 0 and reach[earlier - 1] > start

    judge, marks, sure = _Judge(text), [], False
    for mark in _MARK.finditer(text):
        verdict = Verdict.NO if in_name(*mark.span()) else judge(mark)
        if verdict:
            marks.append(Replacement(*mark.span(), ""))
            sure |= verdict is Verdict.SURE
    if sure:
        yield from marks
