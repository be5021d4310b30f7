"""Takes out of the shards the citations that a later file of PubMed's revises or deletes.

Shards are made file by file, so a day's update costs only its own citations and one pass over the output.
"""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from eventmine.batch.journal import Journal
from eventmine.batch.units import OTHERS
from eventmine.errors import InputError
from eventmine.formats.files.notices import OnError
from eventmine.formats.revisions import CitationSet, series_order

_SHARD = re.compile(r"(.*[.-])[0-9]{5}(?:\.earlier-([0-9]+))?\.jsonl")
_NAME = re.compile(rb'\{"name":("(?:[^"\\]*/)?PMID-[0-9.]+")')


def prune(out: Path, journal: Journal, others_are_latest: bool, on_error: OnError) -> int:
    """Returns how many records were taken out."""
    deletions = journal.deletions()
    groups: defaultdict[tuple[str, int], list[str]] = defaultdict(list, {(group, 0): [] for group in deletions})
    for path in sorted(out.rglob("*.jsonl"), reverse=True):
        name = path.relative_to(out).as_posix()
        if (found := _SHARD.fullmatch(name)) and (found[2] or journal.knows(name)):
            groups[found[1], int(found[2] or 0)].append(name)

    def age(key: tuple[str, int]) -> Sequence[object]:
        group, set_aside = key
        if set_aside:
            return 0, set_aside
        return (3 if others_are_latest else 1,) if group == OTHERS else (2, series_order(group))

    seen, removed = CitationSet(), 0
    for key in sorted(groups, key=age, reverse=True):  # type: ignore[arg-type]
        for citation in () if key[1] else deletions.get(key[0], ()):
            seen.add(citation)
        for name in groups[key]:
            lines = (out / name).read_bytes().splitlines(keepends=True)
            kept = [line for line in lines if _is_current(line, seen)]
            if len(kept) < len(lines):
                try:
                    journal.shorten(name, kept)
                    removed += len(lines) - len(kept)
                except InputError as error:
                    on_error(error)
    return removed


def _is_current(line: bytes, seen: CitationSet) -> bool:
    found = _NAME.match(line)
    return not found or b'"citation":{"pmid":' not in line or seen.add(json.loads(found[1]).rpartition("/")[2])
