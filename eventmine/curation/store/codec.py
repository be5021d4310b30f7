"""How an annotation set is stored: a JSON line for the set, then one for each entry. A change needs a migration."""

import json
from functools import lru_cache

from eventmine.curation.editing.annotation_set import AnnotationSet, Entry, State
from eventmine.formats.serialization import annotation_from_json, annotation_to_json

dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def dump_annotation_set(annotation_set: AnnotationSet) -> str:
    head = dumps(annotation_set.header())
    lines = (dumps([annotation_to_json(annotation), *rest]) for annotation, *rest in annotation_set.entries.values())
    return "\n".join((head, *lines))


def load_annotation_set(stored: str) -> AnnotationSet:
    head, *lines = stored.split("\n")
    entries = {entry.annotation.id: entry for entry in map(_entry, lines)}
    return AnnotationSet.with_header(entries, json.loads(head))


@lru_cache(maxsize=20_000)
def _entry(line: str) -> Entry:
    """Cached, because an edit leaves nearly every line of a long paper as it was."""
    annotation, state, source, rank = json.loads(line)
    return Entry(annotation_from_json(annotation), State(state), source, rank)
