"""A curator's view of a document as the review page takes it."""

from dataclasses import replace

from eventmine.curation.editing.annotation_set import STANDING, as_filed
from eventmine.curation.editing.view import View
from eventmine.display.picture import Json, blocks, record
from eventmine.document import Equivalence, Event, Link
from eventmine.formats.reports.graph import event_graph
from eventmine.phrasing import Phrases


def snapshot(view: View) -> Json:
    document = view.document
    phrases, pending = Phrases(document), set(view.pending)
    # The annotation set, unlike the document, tells Equiv lines apart, and so knows the state of each.
    shown = [(as_filed(each), view.states[each.id].value) for each in view.annotation_set.having(*STANDING)]
    annotations = []
    for each, status in (*shown, *((each, "near") for each in document.near_misses)):
        data = record(each, status)
        if isinstance(each, Event | Link | Equivalence):
            data["phrase"] = phrases.of(each)
        if each.id in pending:
            data["pending"] = True
        if each.reasons:
            data["reasons"] = each.reasons
        if each.id in view.faults:
            data["faults"] = view.faults[each.id]
        annotations.append(data)
    graph = event_graph(replace(document, near_misses=()))
    return {
        "name": document.name,
        "text": document.text,
        "sentences": blocks(document),
        "reviewed": view.reviewed,
        "annotations": annotations,
        "nodes": [(node.id, node.label) for node in graph.nodes],
        "edges": [(edge.source, edge.target, edge.label, edge.kind) for edge in graph.edges],
        "schema": view.schema.to_json(),
        "revision": view.revision,
        "canUndo": view.can_undo,
        "canRedo": view.can_redo,
        "finished": view.finished,
        "settling": view.settling,
    }
