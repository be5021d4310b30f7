"""The number of reviews, assigning by name and sharing out, on a real workspace."""

import pytest

from eventmine.curation import edits as e
from eventmine.curation.exporting import export_zip, settled_document
from eventmine.curation.queries import collection
from eventmine.curation.queries.collection import NOBODY
from eventmine.curation.queries.search import search
from eventmine.curation.retraining.corrections import corrections
from eventmine.curation.team import agreement
from eventmine.curation.team.assignments import assign, set_own_number, set_reviews_needed, share_out, unassign
from eventmine.curation.team.independence import edits_settled_version, hidden_documents
from eventmine.curation.team.queue import next_document
from eventmine.errors import EventMineError
from tests.curation.examples import Curator, at

RISE = e.AddEvent("Gene_expression", at("levels"), (("Theme", "T7"),))


def rows(workspace):
    return {row.name: row for row in collection.list_documents(workspace).rows}


def statuses(workspace):
    return [row.status for row in rows(workspace).values()]


def given(workspace, curator):
    return "".join(sorted(collection.matching_names(workspace, assigned_to=curator)))


def finish(workspace, curator, names):
    for name in names:
        Curator(workspace, curator, name)(e.Finish("accept"))


def test_a_review_counts_nowhere_until_its_document_has_them_all(workspace, ana, ben):
    set_reviews_needed(workspace, 2)
    for edit, status in ((RISE, "started"), (e.Finish("accept"), "awaiting")):
        ana(edit)
        assert statuses(workspace) == [status] and rows(workspace)["paper"].events == 3
        assert not search(workspace, event_type="Gene_expression").total and not list(corrections(workspace))
        assert len(settled_document(workspace, "paper").events) == len(ben.view.document.events) == 3
        assert export_zip(workspace)[1].written == 0 and hidden_documents(workspace, "Ben") == {"paper"}
    row = rows(workspace)["paper"]
    assert (row.reviews, row.needed, row.progress) == (1, 2, 0.5)

    ben(RISE, e.Finish("accept"))
    assert statuses(workspace) == ["finished"] and export_zip(workspace)[1].written == 1
    assert search(workspace, event_type="Gene_expression").total == 1 and not hidden_documents(workspace, "Ben")
    ben(e.Undo())
    assert statuses(workspace) == ["awaiting"] and hidden_documents(workspace, "Ben") == {"paper"}


def test_the_number_can_be_raised_and_lowered_again(workspace, add_papers):
    add_papers("abc")
    finish(workspace, "Ana", "ab")
    finish(workspace, "Ben", "a")
    assert statuses(workspace) == ["finished", "finished", "new"]
    set_reviews_needed(workspace, 2)
    assert statuses(workspace) == ["finished", "awaiting", "new"]
    set_reviews_needed(workspace, 1)
    assert statuses(workspace) == ["finished", "finished", "new"]

    set_reviews_needed(workspace, 3, keep_finished=True)
    finish(workspace, "Ana", "c")
    assert statuses(workspace) == ["finished", "finished", "awaiting"]
    set_own_number(workspace, ["b"], None)
    set_own_number(workspace, ["c"], 1)
    assert statuses(workspace) == ["finished", "awaiting", "finished"]


def test_a_settled_document_that_needs_another_review_gets_an_independent_one(workspace, ana, ben):
    cleo = Curator(workspace, "Cleo")
    ana(RISE, e.Finish("accept"))
    ben(e.Finish("accept"))
    agreement.start_settling(workspace, "paper", "Ana")
    ana(e.Finish("accept"))
    assert edits_settled_version(workspace, "paper", "Cleo")

    set_reviews_needed(workspace, 3)
    assert statuses(workspace) == ["awaiting"] and next_document(workspace, "Cleo") == "paper"
    assert not edits_settled_version(workspace, "paper", "Cleo") and len(cleo.view.document.events) == 3
    cleo(RISE, e.Finish("accept"))
    assert statuses(workspace) == ["finished"] and len(settled_document(workspace, "paper").events) == 4


def test_a_document_waits_for_those_assigned_by_name(workspace, add_papers):
    add_papers("ab")
    finish(workspace, "Ana", "a")
    assert assign(workspace, ["a", "b"], ["ana", "Ben", " ben"]) == 3
    assert [row.expected for row in rows(workspace).values()] == [["Ben"], ["Ana", "Ben"]]
    finish(workspace, "Ben", "b")
    assert statuses(workspace) == ["awaiting", "awaiting"]

    assign(workspace, ["b"], ["Cleo"], replace=True)
    assert (given(workspace, "Ana"), given(workspace, "Cleo")) == ("a", "b")
    assert unassign(workspace, ["a"]) == 1 and given(workspace, NOBODY) == "a"
    assert statuses(workspace) == ["finished", "awaiting"]


def test_sharing_out_counts_the_work_that_is_done_begun_or_assigned(workspace, add_papers):
    add_papers("abcdefgh")
    set_reviews_needed(workspace, 2)
    finish(workspace, "Ana", "abc")
    finish(workspace, "Ben", "a")
    Curator(workspace, "Ben", "d")(e.Accept("E3"))
    assign(workspace, ["e", "f"], ["Cleo"])
    collection.delete(workspace, ["h"])

    shares = share_out(workspace, ["ana", "ben", "cleo"])
    assert sorted(shares.to_do) == ["Ana", "Ben", "Cleo"] and sorted(shares.to_do.values()) == [3, 3, 4]
    assert not set("abc") & set(given(workspace, "Ana")) and set("ef") <= set(given(workspace, "Cleo"))
    before = rows(workspace)
    assert [len(row.expected) for row in before.values()] == [0, 1, 1, 1, 2, 2, 2]
    assert share_out(workspace, ["Ana", "Ben", "Cleo"]) == shares and rows(workspace) == before

    add_papers("i")
    assert given(workspace, NOBODY) == "ai"
    assert share_out(workspace, ["Ana", "Ben", "Cleo"]).to_do == {"Ana": 4, "Ben": 4, "Cleo": 4}
    set_reviews_needed(workspace, 1)
    assert [len(row.expected) for row in rows(workspace).values()] == [0, 0, 0, 0, 1, 1, 1, 1]


def test_a_document_that_a_curator_has_just_opened_is_not_shared_to_another(workspace, add_papers):
    add_papers("ab")
    for seed in range(4):
        unassign(workspace)
        reading = next_document(workspace, "Ana")
        share_out(workspace, ["Ana", "Ben"], seed)
        assert given(workspace, "Ana") == reading


def test_too_few_curators_leave_places_open_and_it_says_so(workspace, add_papers):
    add_papers("ab")
    set_reviews_needed(workspace, 2)
    assert str(share_out(workspace, ["Ana"])).endswith("Ana 2. It takes another curator for 2 more reviews.")


def test_bad_input_changes_nothing(workspace, add_papers):
    add_papers("a")
    for action, message in (
        (lambda: assign(workspace, ["a", "typo"], ["Ana"]), "no document named typo"),
        (lambda: assign(workspace, ["a"], [" "]), "name has 1 to 100"),
        (lambda: share_out(workspace, []), "at least one"),
        (lambda: set_reviews_needed(workspace, 0), "from 1 to 20 reviews"),
        (lambda: set_own_number(workspace, ["a"], 21), "from 1 to 20 reviews"),
    ):
        with pytest.raises(EventMineError, match=message):
            action()
    assert given(workspace, NOBODY) == "a" and rows(workspace)["a"].needed == 1
