"""How an annotation set is stored: a JSON line for the set, then one for each entry. A change needs a migration."""

import json
from dataclasses import replace
from functools import lru_cache

from eventmine.curation.editing.annotation_set import AnnotationSet, Entry, State
from eventmine.formats.serialization import annotation_from_json, annotation_to_json

dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


_CACHED_ENTRIES = 20_000
# By identity, as equal entries may differ in their reasons. Holding an entry keeps its id from being used again.
_lines: dict[int, tuple[Entry, str]] = {}


def dump_annotation_set(annotation_set: AnnotationSet) -> str:
    return "\n".join((dumps(annotation_set.header()), *map(_line, annotation_set.entries.values())))


def load_annotation_set(stored: str) -> AnnotationSet:
    head, *lines = stored.split("\n")
    entries = {entry.annotation.id: entry for entry in map(_entry, lines)}
    return AnnotationSet.with_header(entries, json.loads(head))


def _line(entry: Entry) -> str:
    if known := _lines.get(id(entry)):
        return known[1]
    annotation, state, source, rank = entry
    merged = [annotation.merged] if annotation.merged else []
    return dumps([annotation_to_json(annotation), state, source, rank, *merged])


@lru_cache(maxsize=_CACHED_ENTRIES)
def _entry(line: str) -> Entry:
    """Cached both ways, because an edit leaves nearly every line of a long paper as it was."""
    data, state, source, rank, *merged = json.loads(line)
    annotation = annotation_from_json(data)
    entry = Entry(replace(annotation, merged=merged[0]) if merged else annotation, State(state), source, rank)

    if len(_lines) >= 2 * _CACHED_ENTRIES:
        _lines.clear()
        _entry.cache_clear()
    _lines[id(entry)] = entry, line
    return entry
