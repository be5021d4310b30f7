"""Edits of statements. Only events are stored, so each is made of event edits, and is checked by deriving again."""

from dataclasses import replace

from eventmine.curation import edits
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.rules import Edited, edited
from eventmine.curation.editing.statements.changing import (
    add_statement,
    change_statement,
    gist,
    other_statements,
    reject_statements,
)
from eventmine.curation.editing.statements.deciding import accepted_with
from eventmine.curation.editing.view import View
from eventmine.errors import EventMineError
from eventmine.statements import Statement


def edited_with_statements(view: View, edit: edits.Edit) -> Edited:
    """What any edit does, of statements or not."""
    match edit:
        case edits.AcceptStatements():
            statements = [view.statement(key) for key in edit.keys]
            if not statements:
                raise EventMineError("There is no statement to accept.")
            draft = Draft(view.annotation_set)
            draft.accept(id for statement in statements for id in accepted_with(view, statement))
            more = f" and {len(statements) - 1} more" if statements[1:] else ""
            return Edited(draft.annotation_set, f"Accepted “{statements[0]}”{more}", statements[0].annotations)

        case edits.RejectStatement():
            statement = view.statement(edit.key)
            after = reject_statements(view, [statement])
            summary = f"Rejected “{statement}”{_losses(view, after, [statement])}"
            return Edited(after.annotation_set, summary, statement.annotations)

        case edits.ChangeStatement():
            old = view.statement(edit.key)
            after, new = change_statement(view, old, edit)
            summary = f"Changed “{old}” to “{new}”{_losses(view, after, [old])}"
            return Edited(after.annotation_set, summary, new.annotations)

        case edits.AddStatement():
            after, new = add_statement(view, edit)
            return Edited(after.annotation_set, f"Added “{new}”{_losses(view, after, [])}", new.annotations)

        case edits.Finish(statements_only=True, rest="accept" | "reject") if not view.finished:
            return _finish_deciding_the_rest(view, edit)
    return edited(view, edit)


def _losses(before: View, after: View, meant: list[Statement]) -> str:
    """Names the other statements that the schema had no way to keep."""
    left = set(map(gist, after.statements))
    lost = [f"“{other}”" for other in other_statements(before, meant) if gist(other) not in left]
    return f", and with it went {' and '.join(lost)}" if lost else ""


def _finish_deciding_the_rest(view: View, edit: edits.Finish) -> Edited:
    left = view.pending_statements(edit.folded)
    if edit.rest == "accept" and left:
        view.require_choices([id for statement in left for id in statement.annotations])
        accept = edits.AcceptStatements(tuple(map(edits.statement_key, left)))
        view = replace(view, annotation_set=edited_with_statements(view, accept).annotation_set)
    if edit.rest == "reject":
        view = reject_statements(view, left)

    result = edited(view, replace(edit, rest=None))
    return result._replace(summary=f"{result.summary}, {edit.rest}ing the {len(left)} left")
