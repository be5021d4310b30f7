"""Fits a text in Markdown under a heading of another."""

from itertools import pairwise

from markdown_it import MarkdownIt


def nested(markdown: str, level: int) -> str:
    """The text with its highest headings at this level. A code block that it leaves open is closed.

    >>> nested("# Drugs\\n~~~\\naspirin", 3)
    '### Drugs\\n~~~\\naspirin\\n~~~'
    """
    lines = markdown.replace("\r\n", "\n").split("\n")
    tokens = MarkdownIt().parse("\n".join([*lines, "", "What follows it."]))
    if tokens[-1].type == "fence":
        lines.append(tokens[-1].markup)

    headings = []
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and opening.level == 0 and opening.map:
            headings.append((int(opening.tag[1]), inline.content, slice(*opening.map)))

    highest = min((own_level for own_level, _, _ in headings), default=0)
    for own_level, words, place in reversed(headings):
        lines[place] = [f"{'#' * min(own_level - highest + level, 6)} {' '.join(words.split())}"]
    return "\n".join(lines).strip()
