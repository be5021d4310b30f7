"""Agreement in a workspace, and each curator's own version. tests/scoring/test_mutual.py has the measure's cases."""

import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest

from eventmine import formats
from eventmine.curation import edits as e
from eventmine.curation import reviews, schema_changes
from eventmine.curation.exporting import export, export_zip, settled_document
from eventmine.curation.importing import add_documents
from eventmine.curation.queries import collection
from eventmine.curation.team import agreement
from eventmine.curation.team.agreement_scores import measure_agreement
from eventmine.curation.team.assignments import set_reviews_needed
from eventmine.document import Section
from eventmine.errors import EventMineError
from eventmine.schema import Schema
from eventmine.scoring.mutual import compare
from tests.curation.conftest import sqlite_only
from tests.curation.examples import PAPER, SCHEMA, TEXT, Curator, add_paper

ACCEPT = e.Finish("accept")


def subunit(first, second):
    return e.AddRelation("Subunit", (("Arg1", first), ("Arg2", second)))


def headings(workspace):
    return [difference.heading for difference in agreement.differences(workspace, "paper")]


def test_three_curators_are_compared_in_pairs_and_pooled(workspace, ana, ben):
    ana(ACCEPT)
    ben(e.Remove("E1"), ACCEPT)
    Curator(workspace, "Cleo")(e.Remove("E1"), e.Remove("E3"), ACCEPT)
    Curator(workspace, "Dev")(e.Remove("E2"))
    team = measure_agreement(workspace)
    # They keep 3, 2 and 1 events, each a subset of the one before.
    events = {pair.curators: pair.concordance.total("events").f for pair in team.pairs}
    assert events == {("Ana", "Ben"): 80, ("Ana", "Cleo"): 50, ("Ben", "Cleo"): pytest.approx(200 / 3)}
    assert (team.documents, team.pooled.total("events").f) == (1, pytest.approx(100 * (4 + 2 + 2) / (5 + 4 + 3)))


def test_the_figures_follow_edits_and_deletions_but_not_settling(workspace, ana, ben):
    def events():
        return measure_agreement(workspace).pooled.total("events").f

    ana(ACCEPT)
    assert events() is None
    ben(ACCEPT)
    assert events() == 100
    ben(e.Remove("E1"))
    assert events() == 80
    agreement.start_settling(workspace, "paper", "Ana")
    ana(ACCEPT)
    assert events() == 80
    schema_changes.rename(workspace, "Binding", "Contact")
    assert "Contact" in measure_agreement(workspace).pooled.by_type("events")
    assert measure_agreement(workspace, hidden=["paper"]).documents == 0
    assert measure_agreement(workspace, blind_only=True).documents == 0
    collection.delete(workspace, ["paper"])
    assert events() is None


@sqlite_only
def test_text_that_either_left_unread_does_not_count(workspace):
    sections = Section("Results", "results", 0, 65), Section("Methods", "methods", 65, len(TEXT))
    add_paper(workspace, replace(PAPER, sections=sections))
    Curator(workspace, "Ana")(subunit("T3", "T4"), e.ChangeType("T6", "Chemical"), ACCEPT)
    Curator(workspace, "Ben")(e.Finish("accept", folded=(1,)))
    found = measure_agreement(workspace).pooled
    assert found.kinds == ["entities", "events"]
    assert (found.total("entities")[:3], found.total("events")[:3]) == ((4, 4, 8), (2, 2, 4))


@sqlite_only
def test_roles_of_ones_own_count(workspace, ana, ben):
    workspace.add_role("Phosphorylation", "Kinase", ["Protein"])
    ana(e.AddArgument("E2", "Kinase", "T2"), e.Remove("E1"), ACCEPT)
    ben(e.AddArgument("E2", "Kinase", "T4"), e.Remove("E1"), ACCEPT)
    assert measure_agreement(workspace).pooled.total("events").f == 50


@sqlite_only
def test_the_command_gives_tables_or_json(workspace, ana, ben, cli):
    assert cli("agreement").stdout == "No document has two finished reviews.\n"
    ana(subunit("T4", "T5"), e.SetIdentifier("T3", "HGNC:11368"), ACCEPT)
    ben(subunit("T5", "T4"), e.SetIdentifier("T3", "HGNC:11368"), e.ChangeType("T6", "Chemical"), ACCEPT)

    lines = [line.split() for line in cli("agreement").stdout.splitlines()]
    assert ["Ana", "and", "Ben", "1", "87.5", "100.0", "0.0", "100.0", "100.0"] in lines
    assert ["Protein", "7", "6", "92.3", "92.3"] in lines
    assert ["Subunit:", "the", "direction", "(relations)", "1"] in lines

    figures = json.loads(cli("agreement", "--json").stdout)
    assert (figures["entities"]["f"], figures["coreference"]["f"]) == (87.5, None)
    assert figures["pairs"][0]["entities"]["by_type"]["Chemical"]["second"] == 1
    confused = {"kind": "entities", "differ_in": "type", "labels": ["Chemical", "Protein"], "places": 1}
    assert confused in figures["confusions"]


@pytest.mark.parametrize("format", ["standoff", "brat", "pubannotation", "corrections"])
@sqlite_only
def test_each_curators_own_version_outlasts_settling(workspace, ana, ben, tmp_path, format):
    ana(e.Remove("E3"), ACCEPT)
    ben(e.Remove("E1"), ACCEPT)
    agreement.start_settling(workspace, "paper", "Ana")
    ana(ACCEPT)

    def event_types(curator):
        export(workspace, tmp_path / str(curator), format, curator=curator)
        (document,) = formats.read(tmp_path / str(curator))
        return {event.type for event in document.events}

    assert event_types("ana") == {"Phosphorylation", "Positive_regulation"}
    assert event_types("Ben") == {"Phosphorylation", "Binding"}
    assert len(event_types(None)) == 3


def test_an_own_version_is_finished_asked_for_by_a_known_name_and_kept_apart(workspace, ana, ben, tmp_path, cli):
    ana(ACCEPT)
    ben(e.Remove("E1"))
    assert str(export_zip(workspace, curator="Ben")[1]) == "Exported 0 documents; left out 1 unfinished."
    assert ZipFile(BytesIO(export_zip(workspace, everything=True, curator="Ben")[0])).read("UNFINISHED") == b"paper\n"
    assert export_zip(workspace, curator="Ana", hidden=["paper"])[1].written == 0
    with pytest.raises(EventMineError, match="Bem has reviewed no document; those who have are Ana, Ben"):
        export_zip(workspace, curator="Bem")

    ben(ACCEPT)
    assert str(export_zip(workspace)[1]) == "Exported 0 documents; left out 1 unfinished (1 disputed)."
    assert "Exported 1 document" in cli("export", "--out", tmp_path / "out", "--curator", "Ana").stdout
    with pytest.raises(EventMineError, match="not overwritten"):
        export(workspace, tmp_path / "out", curator="Ben")


def test_a_curators_statements_carry_that_name_alone(workspace, ana, ben):
    for curator in (ana, ben):
        curator(ACCEPT)
    table = ZipFile(BytesIO(export_zip(workspace, "signor", curator="Ben")[0])).read("signor.tsv").decode()
    assert "\tBen\t" in table and "Ana" not in table


def test_a_document_that_awaits_a_third_review_is_measured_but_not_settled(workspace, ana, ben):
    set_reviews_needed(workspace, 3)
    ana(ACCEPT)
    ben(e.Remove("E1"), ACCEPT)
    assert measure_agreement(workspace).pooled.total("events").f == 80 and not headings(workspace)
    with pytest.raises(EventMineError, match="awaits more reviews"):
        agreement.start_settling(workspace, "paper", "Ana")
    assert "left out 1 unfinished (1 awaiting more reviews)" in str(export_zip(workspace)[1])
    assert "Written without their reviews" in str(export_zip(workspace, everything=True)[1])
    assert export_zip(workspace, curator="Ben")[1].written == 1


@pytest.mark.parametrize(
    ("anas", "bens", "expected"),
    [
        (subunit("T4", "T5"), subunit("T5", "T4"), ["TRAF2 → subunit → CD40", "CD40 → subunit → TRAF2"]),
        (
            e.ToggleAttribute("E2", "Level", "high"),
            e.ToggleAttribute("E2", "Level", "low"),
            [f"Level is {value} for: phosphorylation of STAT6 at Y641" for value in ("high", "low")],
        ),
        (
            e.SetIdentifier("T3", "HGNC:11368"),
            e.SetIdentifier("T3", "HGNC:11362"),
            ["“STAT6” is HGNC:11368 (STAT6)", "“STAT6” is HGNC:11362 (STAT1)"],
        ),
    ],
    ids=["direction", "value", "identifier"],
)
@sqlite_only
def test_two_readings_are_shown_and_one_must_be_chosen(workspace, anas, bens, expected):
    levels = Schema(attributes={"Level": frozenset({"Phosphorylation"})}, values={"Level": frozenset({"high", "low"})})
    add_documents(workspace, [PAPER], "importer", schema=SCHEMA | levels)
    ana, ben = Curator(workspace, "Ana"), Curator(workspace, "Ben")
    ana(anas, ACCEPT)
    ben(bens, ACCEPT)
    assert headings(workspace) == expected

    agreement.start_settling(workspace, "paper", "Ana")
    with pytest.raises(EventMineError, match="Choose between"):
        ana(ACCEPT)
    ana(e.Remove(ana.view.pending[0]), ACCEPT)
    found = compare(settled_document(workspace, "paper"), reviewed_by(workspace, "Ben"))
    assert {found.total(kind).f for kind in found.kinds} == {100}


def reviewed_by(workspace, curator):
    (document,) = formats.read(("own.zip", export_zip(workspace, "documents", curator=curator)[0]))
    return document


@sqlite_only
def test_a_symmetric_relation_drawn_the_other_way_is_no_difference(workspace):
    add_documents(workspace, [PAPER], "importer", schema=replace(SCHEMA, symmetric=frozenset({"Subunit"})))
    Curator(workspace, "Ana")(subunit("T4", "T5"), ACCEPT)
    Curator(workspace, "Ben")(subunit("T5", "T4"), ACCEPT)
    assert measure_agreement(workspace).pooled.total("relations").f == 100 and not headings(workspace)


def test_settling_goes_on_to_the_next_disputed_document_that_is_not_under_ones_own_review(workspace):
    for name in "abcd":
        add_paper(workspace, replace(PAPER, name=name))
        Curator(workspace, "Ana", name)(ACCEPT)
        Curator(workspace, "Ben", name)(ACCEPT if name == "c" else e.Finish("reject"))
    Curator(workspace, "Cleo", "d")(e.Remove("E1"))
    assert agreement.settle_next(workspace, "Ana", after="b") == "d"
    assert agreement.settle_next(workspace, "Cleo", after="b") == "a"
    assert reviews.view(workspace, "a", "Cleo").settling
    Curator(workspace, "Cleo", "a")(ACCEPT)
    assert agreement.settle_next(workspace, "Cleo", after="b") is None


def test_blind_documents_can_be_measured_alone(workspace, ana, ben):
    add_paper(workspace, replace(PAPER, name="gold"), blind=True)
    for curator in (ana, ben):
        curator(ACCEPT)
    Curator(workspace, "Ana", "gold")(subunit("T4", "T5"), e.Finish())
    Curator(workspace, "Ben", "gold")(e.Finish())
    everything, blind = measure_agreement(workspace), measure_agreement(workspace, blind_only=True)
    assert (everything.documents, everything.blind, everything.pooled.total("events").f) == (2, 1, 100)
    assert (blind.documents, blind.pooled.total("events").f, blind.pooled.total("relations").f) == (1, None, 0)
