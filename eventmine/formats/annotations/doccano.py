"""doccano's JSON Lines: its exports of spans, and of spans with relations. Its offsets count UTF-16 units."""

from collections.abc import Iterator
from typing import Any

from eventmine.document import Annotation, Document, Span
from eventmine.formats.annotations.adoption import adopt, ncbi_type, word
from eventmine.formats.annotations.arcs import arc, from_arcs
from eventmine.formats.annotations.utf16 import offset_reader
from eventmine.formats.files.notices import LeaveOut
from eventmine.formats.serialization import Json, offset, string

# The key depends on doccano's version and the kind of project.
_LABEL_KEYS = ("label", "labels", "entities", "annotations", "cats")


def from_json(name: str, data: Json, leave_out: LeaveOut) -> Document:
    text = string(data["text"] if "text" in data else data["data"])
    spans = list(_spans(data, leave_out))
    to_points = offset_reader(text, [(start, end) for _, start, end, _ in spans])

    annotations: list[Annotation] = []
    for id, start, end, label in spans:
        first, last = to_points(start), to_points(end)
        if 0 <= first < last <= len(text):
            annotations.append(Span(id, ncbi_type(word(label)), ((first, last),)))
        else:
            leave_out(f"the {label} at {start} {end}, which covers no text")

    ids = {span.id for span in annotations}
    for relation in data.get("relations") or ():
        source, target = f"span {relation['from_id']}", f"span {relation['to_id']}"
        if {source, target} <= ids:
            annotations.append(arc("", word(str(relation["type"])), source, target))
        else:
            leave_out(f"a {relation['type']} relation, one of whose spans is missing")
    if comments := data.get("Comments"):
        leave_out(f"its comments ({len(comments):,})")
    return adopt(name, text, from_arcs(annotations))


def _spans(data: Json, leave_out: LeaveOut) -> Iterator[tuple[str, int, int, str]]:
    """Each span's id, offsets and label."""
    labels: list[Any] = []
    for key in _LABEL_KEYS:
        listed = data.get(key, [])
        labels += listed if isinstance(listed, list) else [listed] * (listed is not None)

    for number, label in enumerate(labels):
        if isinstance(label, list):
            start, end, type = label
            yield f"label {number}", offset(start), offset(end), str(type)
        elif isinstance(label, dict) and "start_offset" in label:
            id = f"span {label['id']}" if "id" in label else f"label {number}"
            yield id, offset(label["start_offset"]), offset(label["end_offset"]), str(label["label"])
        else:
            leave_out(f"the label {label!r:.60}, which is on no span")
