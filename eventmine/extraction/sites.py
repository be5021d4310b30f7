"""What the detectors leave open about a site: where its span ends, and which of an event's Themes it is on."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from eventmine.entities.residues import RESIDUE_LETTERS, RESIDUE_WORDS
from eventmine.extraction.batch import Batch
from eventmine.extraction.detectors.candidates import Filler, Structure

# Over tokens joined by spaces. A number may stand alone after the first of a list, as in "Ser-15 and -20".
_RESIDUE = re.compile(
    rf"(?<!\S)(?:p?(?:(?i:(?:{RESIDUE_WORDS})s?)(?: residues?)?|[{RESIDUE_LETTERS}]) "
    r"(?:(?:- )?\d+|\( \d+ \))|- \d+)"
    r"(?!\S)(?! (?:%|- fold|[mun]?[Mm]|min|h)(?!\S))"
)
_REACH = 4  # tokens on each side
_PART_OF = frozenset(("of", "in", "within", "on", "from", "upstream", "downstream"))
_BINDS = frozenset(("bind", "bound"))
_BY_MEANS_OF = frozenset(("through", "via", "using"))


def residue(batch: Batch, token: int) -> range | None:
    """The tokens of a numbered residue such as "Ser-939" or "S 473", if this token is one of them."""
    sentence = batch.sentence(token)
    first, stop = max(token - _REACH, sentence.start), min(token + _REACH + 2, sentence.stop)
    words = ("*" if near in batch.entities else batch.words[near] for near in range(first, stop))
    line = " ".join(words)
    for found in _RESIDUE.finditer(line):
        tokens = range(first + line.count(" ", 0, found.start()), first + line.count(" ", 0, found.end()) + 1)
        if token in tokens and (found[0][0] != "-" or token == tokens[0]):
            return tokens
    return None


def _ends_phrase(batch: Batch, token: int) -> bool:
    """Whether a preposition or a finite verb stands here."""
    return batch.tags[token] in ("IN", "TO", "VBZ", "VBP", "VBD", "VB", "MD", "WDT") and token not in batch.entities


def owner(batch: Batch, site: int, themes: Sequence[int]) -> int:
    """Of these tokens, the place of the one that the site is part of.

    Word order is a better guide here than the parse, which often attaches such phrases to the verb.
    """
    sentence = batch.sentence(site)
    before = [theme for theme in themes if theme < site]
    after = [theme for theme in themes if site < theme < sentence.stop]
    opener = next((token for token in range(site - 1, sentence.start, -1) if _ends_phrase(batch, token)), sentence[0])
    closer = next((token for token in range(site + 1, sentence.stop) if _ends_phrase(batch, token)), sentence[-1])
    inside = [theme for theme in themes if opener <= theme <= closer]
    # A participle such as "bound" often hides the verb between a Theme and the site.
    inside = [theme for theme in inside if not any(word in _BINDS for word in batch.lemmas[theme:site])]

    if inside:  # "the CD40 tail"
        chosen = min(inside, key=lambda theme: (theme > site, abs(theme - site)))
    elif after and batch.lemmas[closer] in _PART_OF:  # "the tail of CD40"
        chosen = min(after)
    elif before and batch.lemmas[opener] in _BY_MEANS_OF:  # "CD40 binds TRAF2 through its tail"
        chosen = min(before)
    else:
        chosen = min(themes, key=lambda theme: abs(theme - site))
    return themes.index(chosen)


def unshared(batch: Batch, attachments: Mapping[Structure, list[Filler]]) -> dict[Structure, list[Filler]]:
    """In "phosphorylates A at Ser15 and B at Thr68", each Theme keeps the sites that follow it and not the other's."""

    def introduces_sites(structure: Structure) -> int | None:
        themes = [node.token for role, node in structure.arguments if role == "Theme"]
        if len(themes) == 1 and batch.words[themes[0] + 1 : themes[0] + 2] in (["at"], ["on"]):
            return themes[0]
        return None

    themes_of: defaultdict[int, set[int | None]] = defaultdict(set)
    for structure in attachments:
        themes_of[structure.trigger.token].add(introduces_sites(structure))

    kept = dict(attachments)
    for structure, fillers in attachments.items():
        own = introduces_sites(structure)
        others = [theme for theme in themes_of[structure.trigger.token] if theme is not None and theme != own]
        if own is not None and others:
            stop = min((theme for theme in others if theme > own), default=len(batch.words))
            kept[structure] = [(role, node) for role, node in fillers if role != "Site" or own < node.token < stop]
    return kept
