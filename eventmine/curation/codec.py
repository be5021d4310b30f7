"""How sheets are stored: a JSON line for the sheet, then one for each entry. A change here needs a migration."""

import json
from functools import lru_cache

from eventmine.curation.sheet import Entry, Sheet, State
from eventmine.formats.serialization import annotation_from_json, annotation_to_json

dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def dump_sheet(sheet: Sheet) -> str:
    head = dumps({"reviewed": sorted(sheet.reviewed), "finished": sheet.finished})
    lines = (dumps([annotation_to_json(annotation), *rest]) for annotation, *rest in sheet.entries.values())
    return "\n".join((head, *lines))


def load_sheet(stored: str) -> Sheet:
    head, *lines = stored.split("\n")
    data = json.loads(head)
    entries = {entry.annotation.id: entry for entry in map(_entry, lines)}
    return Sheet(entries, frozenset(map(tuple, data["reviewed"])), data["finished"])


@lru_cache(maxsize=20_000)
def _entry(line: str) -> Entry:
    """Cached, because an edit leaves nearly every line of a long paper as it was."""
    annotation, state, source, rank = json.loads(line)
    return Entry(annotation_from_json(annotation), State(state), source, rank)
