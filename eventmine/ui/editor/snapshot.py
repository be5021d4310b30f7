"""A curator's view of a document as the review page takes it: whole when it opens, and then only what has changed.

The page applies no rule of its own. What accepting or removing an annotation would do comes with that annotation.
"""

import json
from collections.abc import Collection
from dataclasses import replace
from hashlib import sha256

from eventmine.curation.editing.annotation_set import STANDING, AnnotationSet, State, as_filed
from eventmine.curation.editing.effects import acceptance, removal
from eventmine.curation.editing.outdated import replacements
from eventmine.curation.editing.view import View
from eventmine.curation.edits import statement_key
from eventmine.display.picture import Json, blocks, record
from eventmine.document import Attribute, Equivalence, Event, Link, Normalization
from eventmine.phrasing import Phrases
from eventmine.schema import Schema
from eventmine.ui.editor.identifiers import describe
from eventmine.ui.editor.statement_records import statement_records


def snapshot(
    view: View, statements: bool, project: Json, changed: Collection[str] | None = None, schema_digest: str = ""
) -> Json:
    """With `changed`, the ids that differ from the page's last snapshot, it leaves out what the page still has.

    A change of the schema or of anything in `project` sends all again, since a rename leaves no step in the log.
    """
    digest = sha256(json.dumps([view.schema.to_json(), project]).encode()).hexdigest()[:16]
    statuses = {id: state.value for id, state in view.states.items() if state in STANDING}
    statuses |= {annotation.id: "near" for annotation in view.document.near_misses}
    sections = enumerate(view.paper.sections)
    data = {
        "name": view.paper.name,
        "revision": view.revision,
        "schemaDigest": digest,
        "keys": [*statuses, *map(statement_key, view.statements if statements else ())],
        "statements": statements,
        "reviewed": view.reviewed,
        "unread": [index for index, section in sections if (section.start, section.end) in view.annotation_set.skipped],
        "outdated": _outdated(view),
        "canUndo": view.can_undo,
        "canRedo": view.can_redo,
        "finished": view.finished,
        "settling": view.settling,
    }
    connected, part = None, view
    if changed is None or digest != schema_digest:
        data["paper"] = _paper(view) | project
    else:
        # An annotation's phrase and effects depend only on those that it is connected to.
        connected = view.annotation_set.connected(changed)
        entries = {id: entry for id, entry in view.annotation_set.entries.items() if id in connected}
        part = replace(view, annotation_set=AnnotationSet(entries))
    return data | {
        "annotations": [*_records(part, statuses), *(statement_records(view, connected) if statements else ())]
    }


def _paper(view: View) -> Json:
    """What edits do not change."""
    paper, offered = view.paper, view.schema.offered
    return {
        "text": paper.text,
        "title": paper.citation.title,
        "sentences": blocks(paper),
        "sections": [section._asdict() for section in paper.sections],
        "blind": view.blind,
        "entityTypes": [*sorted(offered.entities), *sorted(offered.secondary)],
        "agentTypes": sorted(view.schema.entities),
        "eventTypes": sorted(offered.events),
        "hasRelations": bool(offered.relations),
        "hasStatements": view.can_state,
        "attributes": _attributes(offered),
        "colours": view.schema.colours,
    }


def _attributes(schema: Schema) -> dict[str, list[Json]]:
    """For each type of annotation, what may mark it."""
    allowed: dict[str, list[Json]] = {}
    for attribute, targets in sorted(schema.attributes.items()):
        values: list[str | None] = [*sorted(schema.values.get(attribute, ()))] or [None]
        for target in targets:
            allowed.setdefault(target, []).extend({"type": attribute, "value": value} for value in values)
    return allowed


def _records(view: View, statuses: dict[str, str]) -> list[Json]:
    annotation_set = view.annotation_set
    shown = [entry for id, entry in annotation_set.entries.items() if id in statuses]
    phrases = Phrases(view.paper.with_annotations(entry.annotation for entry in shown))
    pending = set(view.pending)

    records = []
    for annotation, state, *_ in shown:
        id = annotation.id
        effect = removal(annotation_set, [id])
        is_open = state is State.SUGGESTED or statuses[id] == "near"
        details = {
            "phrase": isinstance(annotation, Event | Link | Equivalence | Attribute) and phrases.of(annotation),
            "symmetric": isinstance(annotation, Link) and annotation.type in view.schema.symmetric,
            "pending": id in pending,
            "reasons": annotation.reasons,
            "faults": view.faults.get(id),
            "removes": sorted((effect.rejected | effect.unused) - {id}),
            "accepts": (is_open or view.events_of(id)) and sorted(acceptance(annotation_set, view.accepting(id))),
        }
        # The annotation set, unlike a file, gives each Equiv line an id of its own.
        data = record(as_filed(annotation), statuses[id]) | {"key": id}
        if isinstance(annotation, Normalization):
            data |= describe(annotation.identifier, annotation.name)
        records.append(data | {name: value for name, value in details.items() if value})
    return records


def _outdated(view: View) -> list[Json]:
    outdated = replacements(view.annotation_set).items()
    return [{**argument._asdict(), "replacements": entities} for argument, entities in outdated]
