"""Takes one change out of a value that has had other changes since."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

Value = TypeVar("Value")


def reverted(before: Value, after: Value, now: Value) -> Value:
    """`now`, less the change from `before` to `after`. Where a later change was to the same thing, that one stays.

    >>> sorted(reverted(frozenset("ab"), frozenset("b"), frozenset("bc")))
    ['a', 'b', 'c']
    """
    result: Value = _reverted(before, after, now)
    return result


def _reverted(before: Any, after: Any, now: Any) -> Any:
    if now == after:
        return before
    if before is None or after is None or now is None:
        return now

    if isinstance(now, frozenset):
        return (now - (after - before)) | (before - after)
    if isinstance(now, Mapping):
        values = {key: _reverted(before.get(key), after.get(key), now.get(key)) for key in (*now, *before)}
        return {key: value for key, value in values.items() if value is not None}
    if is_dataclass(now) and not isinstance(now, type):
        parts = {}
        for part in fields(now):
            parts[part.name] = _reverted(*(getattr(value, part.name) for value in (before, after, now)))
        return replace(now, **parts)
    return now
