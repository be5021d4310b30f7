"""Finishes a review. A section that stayed folded is left unread: nothing in it is accepted, rejected or complete."""

from eventmine.curation import edits
from eventmine.curation.editing.annotation_set import STANDING, State
from eventmine.curation.editing.building import Builder
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.outdated import replacements
from eventmine.curation.editing.view import View
from eventmine.document import Section
from eventmine.errors import EventMineError
from eventmine.phrasing import counted


def finish(builder: Builder, edit: edits.Finish) -> str:
    """Returns the summary."""
    view, draft = builder.view, builder.draft
    if view.finished:
        return "Finished"
    unread = _unread(view, edit.folded)
    draft.skipped = frozenset((section.start, section.end) for section in unread)

    left = len(view.pending_statements(edit.folded) if edit.statements_only else _pending(draft))
    if left and edit.rest is None:
        raise EventMineError(f"{left} suggestion{' is' if left == 1 else 's are'} left. Accept or reject the rest.")
    if edit.statements_only:
        # A sentence with a suggestion that no statement showed is not complete. `coverage` says what it still teaches.
        draft.skipped |= {view.sentence_range(id) for id in _pending(draft)}
    while edit.rest == "reject" and (pending := _pending(draft)):
        draft.remove(pending)
    suggested = [annotation.id for annotation in draft.annotation_set.having(State.SUGGESTED)]
    builder.accept_all(_in_read_text(draft, suggested))

    rest = draft.annotation_set
    draft.mark(rest.dependents(annotation.id for annotation in rest.having(State.SUGGESTED)), State.SKIPPED)
    _require_valid(builder)
    draft.merge_repeats()
    draft.finished = True

    summary = "Finished" + (f", {edit.rest}ing the {left} left" if left else "")
    return summary + (f", with {counted(len(unread), 'section')} unread" if unread else "")


def bring_back_skipped(draft: Draft) -> None:
    """Offer again what was set aside, unless what it rests on has been removed since."""
    skipped = draft.annotation_set.having(State.SKIPPED)
    for annotation in skipped:
        draft.mark([annotation.id], State.SUGGESTED if draft.entries[annotation.id].source else State.ADDED)

    def stands(id: str) -> bool:
        return draft.entries[id].state in STANDING

    draft.remove(annotation.id for annotation in skipped if not all(map(stands, annotation.references)))
    draft.skipped = frozenset()


def _unread(view: View, folded: tuple[int, ...]) -> list[Section]:
    """The folded sections, but for those whose every sentence was accepted before."""
    sections = view.paper.sections
    if not all(0 <= index < len(sections) for index in folded):
        raise EventMineError("The document's sections have changed. Reload the page and finish again.")
    open_at = [start for start, _ in view.paper.sentences if not view.annotation_set.covers(start)]
    chosen = (sections[index] for index in sorted(set(folded)))
    return [section for section in chosen if any(section.start <= start < section.end for start in open_at)]


def _pending(draft: Draft) -> list[str]:
    return _in_read_text(draft, list(draft.annotation_set.pending))


def _in_read_text(draft: Draft, ids: list[str]) -> list[str]:
    annotation_set = draft.annotation_set
    return [id for id in ids if not annotation_set.skips(annotation_set.anchor(id).start)]


def _require_valid(builder: Builder) -> None:
    annotation_set = builder.draft.annotation_set
    for id, faults in annotation_set.faults(builder.schema).items():
        raise EventMineError(f"Complete or remove {builder.label(id)} ({id}) first: {'; '.join(faults)}.")
    for id, _, _ in replacements(annotation_set):
        raise EventMineError(f"{builder.label(id)} ({id}) rests on a corrected link. Update, keep or remove it first.")
