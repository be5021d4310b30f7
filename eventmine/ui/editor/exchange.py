"""The server's end of `outbox.js`: applies each numbered edit of one browser tab once, in order, and answers it."""

import logging
from threading import Lock
from uuid import uuid4

from eventmine.curation import reviews
from eventmine.curation.editing.view import View
from eventmine.curation.edits import Finish, parse_edit
from eventmine.curation.retraining.refreshing import refresh
from eventmine.curation.workspace import Workspace
from eventmine.display.picture import Json
from eventmine.errors import EventMineError

_log = logging.getLogger(__name__)


class Exchange:
    """Lives as long as a Streamlit session."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # After a restart the browser repeats its last message, whose edits the old session may have applied.
        self.session = uuid4().hex
        self.tab: str | None = None
        self.answers: dict[int, Json] = {}
        self.history_limit = 0
        # What the last message left for the page: the document that it finished, and the view after its edits.
        self.finished: str | None = None
        self.latest: View | None = None
        self._applied = 0
        self._own_changes: dict[tuple[str, int], int] = {}
        # An interrupted run of the page may still be at work when the next one starts.
        self._lock = Lock()

    def receive(self, message: Json | None, curator: str) -> None:
        if not message or message["session"] != self.session:
            return
        with self._lock:
            if message["tab"] != self.tab:
                self.tab, self.answers, self._applied = message["tab"], {}, 0
            self.history_limit = message["history"]
            unanswered = {each["number"] for each in message["edits"]}
            answers = {number: answer for number, answer in self.answers.items() if number in unanswered}
            for each in message["edits"]:
                if each["number"] > self._applied:
                    self._applied = each["number"]
                    answers[each["number"]] = self._answer(each["document"], curator, each["edit"], each["revision"])
            self.answers = answers

    def view(self, name: str, curator: str) -> View:
        """The view that the last edit returned serves once, and saves reading it again."""
        latest, self.latest = self.latest, None
        return latest if latest and latest.paper.name == name else reviews.view(self._workspace, name, curator)

    def _answer(self, name: str, curator: str, edit: Json, revision: int) -> Json:
        try:
            return self._apply(name, curator, edit, revision)
        except EventMineError as error:
            message = str(error)
        except Exception:
            # The curator must learn that this edit is not saved, and the edits behind it must go on.
            _log.exception("An edit of %s failed", name)
            message = "Something went wrong, and this edit was not saved. The details are in the server's log."
        self.latest = None
        return {"message": message, "ids": [], "refused": True, "unsaved": True}

    def _apply(self, name: str, curator: str, data: Json, revision: int) -> Json:
        if data["kind"] in ("AddType", "AddRole"):
            self.latest = None
            if data["kind"] == "AddType":
                self._workspace.add_type(data["name"], data["sort"])
            else:
                self._workspace.add_role(data["event"], data["role"], [data["target"]])
            return {"message": "Added to the schema", "ids": []}

        # An edit that was sent before the one ahead of it was answered is not stale for that.
        while (name, revision) in self._own_changes:
            revision = self._own_changes[name, revision]
        if data["kind"] == "Refresh":
            outcome = refresh(self._workspace, name, curator)
        else:
            edit = parse_edit(data)
            outcome = reviews.apply(self._workspace, name, curator, edit, revision)
            if isinstance(edit, Finish):
                self.finished = name
        if not outcome.merged and outcome.view.revision > revision:
            self._own_changes[name, revision] = outcome.view.revision
        self.latest = outcome.view
        return {"message": outcome.message, "ids": outcome.ids, "step": outcome.changed and outcome.view.revision}
