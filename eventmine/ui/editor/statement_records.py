"""Statements as the review page takes them: in the shape of annotations, so that it selects and lists both alike."""

from collections.abc import Collection, Iterator

from eventmine.curation.editing.annotation_set import State
from eventmine.curation.editing.effects import acceptance, removal
from eventmine.curation.editing.statements.deciding import accepted_with, namesakes, rejection
from eventmine.curation.editing.view import View
from eventmine.curation.edits import statement_key
from eventmine.display.picture import Json
from eventmine.statements import Agent, Statement
from eventmine.ui.editor.identifiers import describe


def statement_records(view: View, touching: Collection[str] | None) -> Iterator[Json]:
    """All, or those that rest on one of these ids."""
    for statement in view.statements:
        if touching is None or any(id in touching for id in statement.annotations):
            yield _record(view, statement)


def _record(view: View, statement: Statement) -> Json:
    annotation_set, key = view.annotation_set, statement_key(statement)
    states = {view.states[id] for id in statement.annotations}
    status = next(state for state in (State.SUGGESTED, State.ADDED, State.ACCEPTED, State.GIVEN) if state in states)
    data: Json = {
        "key": key,
        "id": statement.annotations[0],
        "kind": "statement",
        "type": statement.effect,
        "status": status.value,
        "references": [*statement.annotations, statement.subject.span, statement.object.span],
        "phrase": str(statement),
        "ends": [_end(statement.subject), _end(statement.object)],
        "negated": statement.negated,
        "speculated": statement.speculated,
    }
    if statement.confidence is not None:
        data["confidence"] = round(statement.confidence, 3)
    if reasons := annotation_set.annotations[statement.annotations[0]].reasons:
        data["reasons"] = reasons
    if status is State.SUGGESTED:
        data["pending"] = True
        data["accepts"] = [key, *acceptance(annotation_set, accepted_with(view, statement))]

    removed, cut = rejection(view, statement)
    effect = removal(annotation_set, removed)
    resting = (other for id in effect.rejected for other in view.statements_on.get(id, ()))
    alike = namesakes(view, statement)
    if cut or any(other not in alike for other in resting):
        data["sharesEvents"] = True
    else:
        data["removes"] = sorted(effect.rejected | effect.unused)
    return data


def _end(agent: Agent) -> Json:
    return {"span": agent.span, **describe(agent.identifier, agent.name)}
