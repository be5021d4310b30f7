"""Where a curator is on the Statements page, and the moves from there."""

from dataclasses import dataclass, field, replace

from eventmine.curation import edits, reviews
from eventmine.curation.deciding import decide, is_held_back
from eventmine.curation.queries import statements
from eventmine.curation.queries.hits import Hit
from eventmine.curation.queries.statements import StatementFilter, StatementOrder
from eventmine.curation.workspace import Workspace
from eventmine.ui.access import require_may_edit


@dataclass(frozen=True)
class Place:
    """`row` is the statement's offset in the list, and `sentence` an offset in its evidence.

    With no `key`, the statement is whichever stands in that row.
    """

    row: int = 0
    key: str | None = None
    sentence: int = 0


@dataclass
class Walk:
    """One curator's way through one list. `done` has each decision's document, revision and place, for undoing."""

    workspace: Workspace
    curator: str
    wanted: StatementFilter
    order: StatementOrder
    place: Place = field(default_factory=Place)
    message: str = ""
    done: list[tuple[str, int, Place]] = field(default_factory=list)

    def go(self, place: Place) -> None:
        self.place, self.message = place, ""

    def open(self, row: int, key: str) -> None:
        """At its first sentence that needs a decision."""
        self.go(Place(row, key, self._next_unreviewed(key, 0) or 0))

    def step(self, rows: int) -> None:
        """To the next or the previous statement. A decision may have taken the present one out of the list."""
        row = self.place.row
        still_there = self._key_in(row) == self.place.key
        row = max(row + rows if still_there or rows < 0 else row, 0)
        if key := self._key_in(row):
            self.open(row, key)

    def decide(self, place: Place, hit: Hit, accept: bool) -> None:
        """Then go on to the next sentence that needs a decision. A second press on the same one does nothing."""
        if place != self.place or not place.key:
            return
        require_may_edit(self.workspace, hit.document, self.curator)
        outcome = decide(self.workspace, self.curator, place.key, hit, accept)
        self.done.append((hit.document, outcome.view.revision, place))

        held_back = is_held_back(self.workspace, hit)
        stays_listed = accept or held_back
        following = self._next_unreviewed(place.key, place.sentence + stays_listed)
        if following is None:
            self.step(1)
        else:
            self.place = replace(place, sentence=following)
        self.message = f"{outcome.message}, in {hit.document}"
        if held_back:
            self.message += ". It counts once the document has all its reviews."

    def undo(self) -> None:
        if not self.done:
            return
        document, revision, place = self.done.pop()
        require_may_edit(self.workspace, document, self.curator)
        outcome = reviews.apply(self.workspace, document, self.curator, edits.Undo(), revision)
        # An undo is a step too, which the decision before it in that document must not count as another's edit.
        self.done = [
            (name, outcome.view.revision if (name, earlier) == (document, revision - 1) else earlier, at)
            for name, earlier, at in self.done
        ]
        self.place, self.message = place, outcome.message

    def _key_in(self, row: int) -> str | None:
        rows = statements.list_statements(self.workspace, self.wanted, self.order, row, limit=1).rows
        return rows[0].key if rows else None

    def _next_unreviewed(self, key: str, start: int) -> int | None:
        return statements.next_unreviewed(self.workspace, key, self.wanted.section, start)
