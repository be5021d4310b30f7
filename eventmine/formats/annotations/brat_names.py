"""The characters that brat allows in names."""

import re

# brat reads its files by Unicode's lines.
LINE_END = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def storable(type: str) -> str:
    """brat accepts only these characters in a type or a role."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", type)


def storable_value(value: str) -> str:
    return re.sub(r"[\s,|]", "_", value)
