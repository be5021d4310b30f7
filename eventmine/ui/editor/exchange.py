"""Answers the review page: its document, each of its edits, and its menus. Nothing is kept between requests."""

import logging
from base64 import b64encode
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel
from sqlalchemy.exc import DatabaseError

from eventmine import formats
from eventmine.curation import papers, reviews
from eventmine.curation.editing import choices
from eventmine.curation.editing.annotation_set import STANDING, StaleEdit
from eventmine.curation.editing.draft import Draft
from eventmine.curation.editing.statements.choices import new_statements, other_effects, other_sites
from eventmine.curation.editing.view import View
from eventmine.curation.edits import Finish, edit_to_json, parse_edit
from eventmine.curation.importing import add_documents
from eventmine.curation.project import read_guidelines, read_project
from eventmine.curation.retraining.refreshing import refresh
from eventmine.curation.reviews import Submission
from eventmine.curation.store.openings import mark_opened
from eventmine.curation.team.agreement import settle_next
from eventmine.curation.team.queue import next_document
from eventmine.curation.workspace import Workspace
from eventmine.display.picture import Json, blocks
from eventmine.document import Argument, Event, Link, Span
from eventmine.errors import EventMineError
from eventmine.formats.papers.pdf import page_picture
from eventmine.ui.access import is_lead, leads_only, require_lead, require_may_edit
from eventmine.ui.editor.guidelines import guideline_trees
from eventmine.ui.editor.identifiers import candidates
from eventmine.ui.editor.snapshot import snapshot

_log = logging.getLogger(__name__)


class PageRequest(BaseModel):
    document: str
    curator: str


class SnapshotRequest(PageRequest):
    """`has` is the revision and the schema's digest of the snapshot that the page shows.

    `statements` is None where the curator has not chosen between statements and events. `opening` is true when the
    curator comes to the document.
    """

    has: tuple[int, str] | None = None
    statements: bool | None = False
    opening: bool = False


class EditRequest(SnapshotRequest):
    """`revision` is the one that the edit was made on. Only a page that shows the document asks for a snapshot."""

    edit: Json
    revision: int | None = None
    submission: Submission | None = None


class ChoicesRequest(PageRequest):
    id: str
    about: Literal["types", "links", "argument", "statements", "effects", "sites"]
    argument: Argument | None = None
    other: str = ""


class IdentifierRequest(PageRequest):
    id: str
    typed: str


class PdfRequest(PageRequest):
    """Without a `page`, the one that the sentence is on."""

    sentence: int
    page: int | None = None


class ImportRequest(PageRequest):
    text: str
    blind: bool


class HistoryRequest(PageRequest):
    limit: int


def is_passing(error: EventMineError) -> bool:
    """Whether the same request may succeed later, as when the disk is full or the database is restarting."""
    return isinstance(error.__cause__, DatabaseError)


def read_snapshot(workspace: Workspace, request: SnapshotRequest) -> Json:
    if request.opening:
        mark_opened(workspace.database, request.document, request.curator)
    revision, schema_digest = request.has or (None, "")
    view, changed = reviews.view_since(workspace, request.document, request.curator, revision)
    data = snapshot(view, _shows_statements(view, request), _project(workspace, request), changed, schema_digest)
    if view.settling and not is_lead(request.curator):
        data["readOnly"] = leads_only("settle a document")
    if "paper" in data:
        data["paper"]["hasPdf"] = papers.has_original(workspace, request.document)
    return data


def make_edit(workspace: Workspace, request: EditRequest) -> Json:
    """A refusal is an answer too: it settles the edit, which the page then does not send again."""
    try:
        answer = _apply(workspace, request)
    except EventMineError as error:
        if is_passing(error):
            raise
        answer = {"message": str(error), "refused": True}
    except Exception:
        # The curator must learn that this edit is not saved, and the edits behind it must go on.
        _log.exception("An edit of %s failed", request.document)
        message = "Something went wrong, and this edit was not saved. The details are in the server's log."
        answer = {"message": message, "refused": True}

    try:
        return answer | {"snapshot": read_snapshot(workspace, request)} if request.has else answer
    except EventMineError:  # the document was deleted or renamed
        return answer


def import_text(workspace: Workspace, request: ImportRequest) -> Json:
    document = formats.pasted(request.text, None)
    as_lead = is_lead(request.curator)
    imported = add_documents(workspace, [document], request.curator, blind=request.blind, as_lead=as_lead)
    names = [*imported.added, *imported.updated, *imported.unchanged]
    if not names:
        raise EventMineError(" ".join([str(imported), *imported.notes]))
    return {"name": names[0], "isNew": bool(imported.added), "notes": imported.notes}


def list_choices(workspace: Workspace, request: ChoicesRequest) -> list[Json]:
    view = reviews.view(workspace, request.document, request.curator)
    return [choice._asdict() | {"edit": edit_to_json(choice.edit)} for choice in _choices(view, request)]


def list_identifiers(workspace: Workspace, request: IdentifierRequest) -> Json:
    view = reviews.view(workspace, request.document, request.curator)
    return candidates(view, Draft(view.annotation_set).get(request.id, Span), request.typed)


def list_history(workspace: Workspace, request: HistoryRequest) -> list[Json]:
    steps = reviews.history(workspace, request.document, request.curator, max(request.limit, 0))
    return [step._asdict() | {"time": step.time.isoformat()} for step in steps]


def render_page(workspace: Workspace, request: PdfRequest) -> Json:
    pdf = papers.original(workspace, request.document)
    paper = reviews.view(workspace, request.document, request.curator).paper
    sentences = blocks(paper)
    if pdf is None or not 0 <= request.sentence < len(sentences):
        raise EventMineError("The workspace has no PDF with this sentence.")
    picture = page_picture(pdf, paper.text, *sentences[request.sentence], page=request.page)
    return picture._asdict() | {"image": f"data:image/png;base64,{b64encode(picture.image).decode()}"}


def _shows_statements(view: View, request: SnapshotRequest) -> bool:
    # Curators may differ on annotations that no statement shows.
    if request.opening and (view.settling or not view.can_state):
        return False
    if request.statements is not None:
        return request.statements
    return view.is_identified and any(type in view.meanings for type in view.schema.events)


def _project(workspace: Workspace, request: PageRequest) -> Json:
    with workspace.reading() as connection:
        renamings, guidelines = read_project(connection).renamings, read_guidelines(connection)
    return {"guidelines": guideline_trees(guidelines), "renames": len(renamings), "isLead": is_lead(request.curator)}


def _apply(workspace: Workspace, request: EditRequest) -> Json:
    name, curator, data = request.document, request.curator, request.edit
    require_may_edit(workspace, name, curator)
    if data.get("kind") in ("AddType", "AddRole"):
        require_lead(curator, "change the schema")

    match data:
        case {"kind": "AddType", "name": str(type), "sort": "entity" | "event" | "relation" | "attribute" as sort}:
            workspace.add_type(type, sort)
            return {"message": "Added to the schema"}
        case {"kind": "AddRole", "event": str(event_type), "role": str(role), "target": str(target)}:
            workspace.add_role(event_type, role, [target])
            return {"message": "Added to the schema"}
        case {"kind": "Refresh"}:
            outcome = refresh(workspace, name, curator)
            return {"message": outcome.message, "changed": outcome.changed}

    edit = parse_edit(data)
    outcome = reviews.apply(workspace, name, curator, edit, request.revision, request.submission)
    answer = {"message": outcome.message, "ids": outcome.ids, "changed": outcome.changed}
    if isinstance(edit, Finish):
        following = settle_next if outcome.view.settling else next_document
        answer["next"] = following(workspace, curator, after=name)
    return answer


def _choices(view: View, request: ChoicesRequest) -> Iterable[choices.OfferedEdit]:
    if request.about == "effects":
        return other_effects(view, view.statement(request.id))
    if request.about == "sites":
        return other_sites(view, view.statement(request.id))

    if any(view.states.get(id) not in STANDING for id in (request.id, request.other or request.id)):
        raise StaleEdit("That was removed meanwhile in another tab.")
    annotation = view.annotation_set.annotations[request.id]
    if request.about == "statements" and request.other:
        return new_statements(view, request.id, request.other)
    if request.about == "types":
        return choices.new_types(view, annotation)
    if request.about == "links":
        return choices.new_links(view, annotation)

    if isinstance(annotation, Event | Link) and request.argument and request.argument in annotation.arguments:
        if isinstance(annotation, Event):
            return choices.argument_changes(view, annotation, request.argument)
        return choices.link_changes(view, annotation, request.argument)
    raise StaleEdit("That argument was changed meanwhile in another tab.")
