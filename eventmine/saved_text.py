"""Turns the bytes of a text file into text."""

import codecs

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)


def decode(content: bytes, legacy: str = "cp1252") -> str:
    """Text as people save it: UTF-8, UTF-16 with its byte-order mark, or else `legacy`. Raises UnicodeError."""
    from bs4 import UnicodeDammit

    if content in (b"", *_MARKS):
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", legacy])
    encoding = decoded.original_encoding or ""
    if decoded.contains_replacement_characters or not encoding.startswith(("utf-", legacy)):
        raise UnicodeError  # any other answer is a guess
    return decoded.unicode_markup or ""
