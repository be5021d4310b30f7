"""Finds the bibliography in a paper that does not mark it, whether or not it has a heading or comes last."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from eventmine.formats.papers.outline import role_of

_CUES = re.compile(
    r"""
      [^\W\d][a-zß-ž]\ [A-Z]{1,3}[,.;:]\s                       # Smith AB,
    | [a-zß-ž],\ [A-Z]\.                                        # Smith, A.
    | (?:^|[,.\]]\ |and\ |&\ )(?:[A-Z]\.[ -]?){1,3}[A-Z][a-zß-ž]  # A. B. Smith
    | (?:19|20)\d\d[a-z]?(?:\ [A-Z][a-z]{2}(?:\ \d\d?)?)?\ ?[;,]\ ?\d{1,4}\ ?[:(,]  # 2019;12:
    | \d\)?[:,]\ ?[A-Za-z]?\d{1,6}\ ?[–−-]\ ?[A-Za-z]?\d{1,6}(?:\.(?!\d)|\ \(|,\ (?:19|20)|$)  # 12, 345-352.
    | (?:[A-Z]\.?|\d)\ \((?:19|20)\d\d[a-z]?\)                  # AB (2019)
    | (?<=\d:)\d{1,6}\.(?!\d)
    | (?<!al)\.\ (?:19|20)\d\d[a-z]?\.
    | \bdoi\b | \bDOI\b | \bPMID\b | \[(?:CrossRef|PubMed)\] | \bpp\.\ ?\d
    | ^\[?\d{1,3}[.\]]\ [A-Z]
    """,
    re.VERBOSE,
)
# Sentences are full of these words. Titles have few.
_SENTENCE_WORDS = re.compile(
    r"\b(?:[Ww]e|was|were|is|are|that|[Tt]his|[Tt]hese|which|been|be|have|has|had|[Oo]ur|also|than|then|[Ii]t)\b"
)
_SWITCH, _SWITCH_WITH_STYLE, _NEVER = 6.0, 2.5, 1e9


class Stretch(NamedTuple):
    """A paragraph or a heading, with whatever tells how it is set."""

    text: str
    is_heading: bool = False
    style: Hashable = None


def in_bibliography(stretches: Sequence[Stretch]) -> list[bool]:
    """For each stretch, whether it belongs to a list of references or is its heading.

    The title of a cited paper looks like prose, so the stretches are judged together: this is the labelling with the
    most evidence, less a cost for each change between prose and references (the Viterbi algorithm).
    """
    totals = (0.0, -_NEVER)  # of the best labellings so far that end in prose and in references
    choices = []
    announced = False
    for index, stretch in enumerate(stretches):
        role = role_of(stretch.text) if stretch.is_heading else None
        restyled = index > 0 and stretch.style != stretches[index - 1].style
        enter = leave = _SWITCH_WITH_STYLE if restyled else _SWITCH
        if role == "references":
            announced, enter, evidence = True, 0.0, 2 * _SWITCH
        elif stretch.is_heading:
            announced, leave = False, 0.0
            evidence = -_NEVER if role else -0.5
        else:
            evidence = _evidence(stretch.text, announced)

        prose, references = totals
        choices.append((references - leave > prose, references >= prose - enter))
        totals = (max(prose, references - leave), max(references, prose - enter) + evidence)

    labels = [totals[1] > totals[0]]
    for came_from_references in reversed(choices):
        labels.append(came_from_references[labels[-1]])
    return labels[-2::-1]


def _evidence(text: str, announced: bool) -> float:
    """Positive for a reference and negative for prose. Under the heading, mere length says nothing against it."""
    length = 0.0 if announced else len(text) / 200
    return len(_CUES.findall(text)) - 0.8 * len(_SENTENCE_WORDS.findall(text)) - length
