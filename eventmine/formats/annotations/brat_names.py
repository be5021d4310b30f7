"""The characters that brat allows in names."""

import re


def storable(type: str) -> str:
    """brat accepts only these characters in a type or a role."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", type)


def storable_value(value: str) -> str:
    return re.sub(r"[\s,|]", "_", value)
