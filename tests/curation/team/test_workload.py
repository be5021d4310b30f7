"""Each curator's progress and time, from Python and from the command."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from eventmine.curation import edits as e
from eventmine.curation import reviews
from eventmine.curation.store import openings
from eventmine.curation.store.tables import documents
from eventmine.curation.team.assignments import assign, set_reviews_needed
from eventmine.curation.team.workload import team_progress
from tests.curation.examples import PAPER, Curator, add_paper

START = datetime(2030, 1, 1, 9, tzinfo=UTC)


def test_time_runs_from_the_opening_and_leaves_out_pauses(workspace, add_papers, monkeypatch):
    def at_second(second):
        for module in (reviews, openings):
            monkeypatch.setattr(module, "now", lambda: START + timedelta(seconds=second))

    add_papers("abcd")
    add_paper(workspace, PAPER, "Ben", reviewed=True)
    set_reviews_needed(workspace, 2)
    assign(workspace, ["c", "d"], ["Ana", "Cleo"])
    day = [
        (0, "a", None),
        (40, "a", e.Accept("E3")),
        (100, "a", e.Finish("accept")),
        (130, "b", None),
        (150, "b", e.Accept("E3")),
        (4000, "b", e.Accept("E2")),  # after lunch
        (4030, "b", e.Finish("accept")),
        (4037, "c", e.Accept("E3")),
    ]
    for second, name, edit in day:
        at_second(second)
        if edit:
            Curator(workspace, "Ana", name)(edit)
        else:
            openings.mark_opened(workspace.database, name, "ana" if second else "Ana").result()
        team_progress(workspace)  # which the next call goes on from

    progress = team_progress(workspace)
    assert (progress.needed, progress.finished, progress.unassigned) == (10, 3, 3)
    ana, ben, cleo = progress.curators
    assert ana.cells()[:6] == ["Ana", "2", "1", "1", "3 min", "75 s"]
    assert (ana.active_time.total_seconds(), ana.last_edit) == (157, START + timedelta(seconds=4037))
    assert ben.cells() == ["Ben", "1", "0", "0", "0 s", "-", "-"] and cleo.waiting == 2

    at_second(3990)  # an opening that is stored after the edits that followed it
    openings.mark_opened(workspace.database, "d", "Ana").result()
    assert team_progress(workspace).curators[0].active_time.total_seconds() == 167


def test_a_document_is_opened_by_looking_or_by_editing_and_looking_waits_for_no_writer(workspace, add_papers):
    add_papers("abc")
    Curator(workspace, "Ana", "a")(e.Accept("E3"), e.Undo())
    with workspace.writing():
        marks = [openings.mark_opened(workspace.database, name, "Ben") for name in ("b", "b", "missing")]
    assert [mark.result() for mark in marks] == [None] * 3
    with workspace.reading() as connection:
        assert connection.scalars(select(documents.c.name).where(openings.UNOPENED)).all() == ["c"]
