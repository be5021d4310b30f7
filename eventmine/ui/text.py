"""Keeping users' text as text. Streamlit reads Markdown in labels, captions, titles, toasts and errors."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds emoji codes, icons, addresses and arrows after escapes are read, so only a break stops them.
_REWRITTEN = re.compile(r"(?<=:)(?=[\w+-]+:|material[/_]|//)|(?<=www)(?=\.)|(?<=@)|(?<=[-<>~])(?=[->=])", re.I)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Markdown that shows as this text, on one line."""
    return _PUNCTUATION.sub(r"\\\g<0>", _REWRITTEN.sub(_WORD_JOINER, " ".join(str(text).split())))
