"""Review next gives each curator their own work, and no document more curators than it needs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from eventmine.curation import edits as e
from eventmine.curation.queries import collection
from eventmine.curation.store.records import load_record
from eventmine.curation.store.roster import read_staff
from eventmine.curation.team import queue
from eventmine.curation.team.assignments import assign, set_reviews_needed, share_out, unassign
from eventmine.curation.team.queue import has_next, next_document
from tests.curation.examples import PAPER, Curator, add_paper


def work_through(workspace, curator):
    done = []
    while name := next_document(workspace, curator):
        Curator(workspace, curator, name)(e.Finish("accept"))
        done.append(name)
    return done


def test_with_one_review_what_others_work_on_comes_last_and_what_they_finished_never(workspace, add_papers):
    add_papers("ab")
    first = next_document(workspace, "Ana")
    assert next_document(workspace, "Ana") == first != next_document(workspace, "Ana", after=first)
    Curator(workspace, "Ana", first)(e.Accept("E3"))
    assert next_document(workspace, "Ana") == first
    assert work_through(workspace, "Ben")[1] == first
    assert not has_next(workspace, "Ana") and next_document(workspace, "Cleo") is None


def test_a_begun_document_comes_first_and_the_others_are_mixed(workspace):
    names = [f"paper-{number:02}" for number in range(12)]
    for name in names:
        add_paper(workspace, replace(PAPER, name=name, text=f"{PAPER.text} This is {name}."))
    Curator(workspace, "Ben", "paper-07")(e.Accept("E3"))
    first, *rest = work_through(workspace, "Ben")
    assert first == "paper-07" and sorted([first, *rest]) == names and rest != sorted(rest)


def test_with_two_reviews_ben_first_gets_what_ana_has_finished(workspace, add_papers):
    add_papers("abcdef")
    set_reviews_needed(workspace, 2)
    for name in "ce":
        Curator(workspace, "Ana", name)(e.Finish("accept"))
    assert next_document(workspace, "Ana") not in "ce"
    assert set(work_through(workspace, "Ben")[:2]) == set("ce")
    assert sorted(work_through(workspace, "ana")) == list("abdf")
    assert not has_next(workspace, "Cleo") and collection.totals(workspace)["finished"] == 6


def test_of_many_who_ask_at_once_two_are_sent_to_each_document(workspace, add_papers, monkeypatch):
    add_papers("abc")
    set_reviews_needed(workspace, 2)
    curators = [f"curator {number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        given = list(pool.map(lambda curator: next_document(workspace, curator), curators))
    assert sorted(name or "-" for name in given) == list("--aabbcc")

    for curator, name in zip(curators, given, strict=True):
        if name in ("a", "b"):
            Curator(workspace, curator, name)(e.Accept("E3"))
    assert not has_next(workspace, "Zoe")
    monkeypatch.setattr(queue, "RESERVATION", timedelta(0))
    assert work_through(workspace, "Zoe") == ["c"]


def test_own_documents_come_first_then_free_ones_and_never_those_of_others(workspace, add_papers):
    add_papers("abcde")
    assign(workspace, ["d", "b"], ["Ana"])
    assign(workspace, ["a"], ["Ben"])
    done = work_through(workspace, "ANA")
    assert (set(done[:2]), set(done[2:])) == (set("bd"), set("ce"))
    assert collection.curators(workspace) == ["Ana"] and work_through(workspace, "Ben") == ["a"]


def test_a_share_is_void_once_others_have_filled_the_places(workspace, add_papers):
    add_papers("a")
    set_reviews_needed(workspace, 2)
    share_out(workspace, ["Ana", "Ben"])
    Curator(workspace, "Cleo", "a")(e.Accept("E3"))
    assert next_document(workspace, "Ben") == "a" and next_document(workspace, "Ana") is None


def test_a_review_that_was_abandoned_can_be_given_to_another(workspace, add_papers):
    add_papers("a")
    set_reviews_needed(workspace, 2)
    work_through(workspace, "Ana")
    ben = Curator(workspace, "Ben", next_document(workspace, "Ben"))
    ben(e.Remove("E3"))
    assert not has_next(workspace, "Cleo")
    assert unassign(workspace, curators=["Ben"]) == 1
    assert next_document(workspace, "Cleo") == "a" and not has_next(workspace, "Ben")
    assert "E3" not in ben.view.document


@pytest.mark.parametrize("seed", range(2))
def test_whatever_the_lead_does_the_queue_fills_no_place_twice_and_ends_with_all_finished(workspace, add_papers, seed):
    random, names, team = Random(seed), "abcde", ["Ana", "Ben", "Cleo", "Dev"]
    add_papers(names)
    lead_actions = [
        lambda: set_reviews_needed(workspace, random.randint(1, 3), keep_finished=random.random() < 0.3),
        lambda: assign(workspace, random.sample(names, 2), random.sample(team, 1), replace=random.random() < 0.5),
        lambda: unassign(workspace, random.sample(names, 2), random.choice([None, random.sample(team, 1)])),
        lambda: share_out(workspace, random.sample(team, 3), seed),
    ]
    set_reviews_needed(workspace, 2)
    for _ in range(25):
        if random.random() < 0.6:
            random.choice(lead_actions)()
        curator = random.choice(team)
        with workspace.reading() as connection:
            staffs = {staff.name: staff for staff in read_staff(connection)}
            assert all(load_record(connection, name).reviews_needed == staffs[name].needed for name in names)
        for row in collection.list_documents(workspace).rows:
            assert (row.status == "finished") != staffs[row.name].is_open

        if name := next_document(workspace, curator):
            staff = staffs[name]
            assert curator in staff.committed or staff.places or staff.needed == 1
            assert curator in staff.expected or staff.unassigned or staff.needed == 1
            Curator(workspace, curator, name)(random.choice([e.Accept("E3"), e.Finish("accept")]))

    while any(work_through(workspace, curator) for curator in team):
        pass
    assert collection.totals(workspace)["finished"] == len(names)
