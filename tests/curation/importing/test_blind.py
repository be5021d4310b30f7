"""A document that came blind never gets suggestions."""

from dataclasses import replace

import pytest

from eventmine import formats
from eventmine.curation import edits as e
from eventmine.curation.editing.annotation_set import State
from eventmine.curation.exporting import settled_document
from eventmine.curation.importing import add_documents, import_files, importer
from eventmine.curation.retraining import refreshing
from eventmine.curation.store.records import load_record
from eventmine.curation.team.assignments import assign, set_own_number, set_reviews_needed
from eventmine.document import Citation, Document
from eventmine.errors import EventMineError
from tests.curation.conftest import sqlite_only
from tests.curation.examples import ENTITIES, PAPER, PREDICTED, TEXT, Curator, add_paper

BARE = Document("paper", TEXT)


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(importer, "extracted", lambda *_: pytest.fail("the model was loaded"))


def states(workspace):
    return set(Curator(workspace, "Ben").view.states.values())


def is_blind(workspace):
    with workspace.reading() as connection:
        return load_record(connection, "paper").row.blind


@sqlite_only
def test_only_the_given_entities_stay_and_the_rest_is_named(workspace, no_model):
    result = add_paper(workspace, PREDICTED, blind=True)
    view = Curator(workspace, "Ben").view
    assert view.document.annotations == ENTITIES and not view.document.near_misses
    assert "only the entities were taken from the annotations of paper" in result.notes[0]
    assert not result.extracted and len(view.paper.sentences) == 3


@sqlite_only
def test_no_later_import_colours_it(workspace, no_model):
    add_paper(workspace, BARE, blind=True)
    assert add_documents(workspace, [BARE], "Ana").unchanged == ["paper"] and not states(workspace)
    assert add_paper(workspace, PREDICTED).updated == ["paper"]
    assert states(workspace) == {State.GIVEN}
    add_paper(workspace, BARE, replace=True)
    assert is_blind(workspace) and not states(workspace)


@pytest.mark.parametrize("option", ["replace", "from_pubmed"])
@sqlite_only
def test_a_corrected_text_in_its_place_is_blind_too(workspace, no_model, option):
    abstract = replace(BARE, citation=Citation(pmid="77"))
    add_paper(workspace, abstract, blind=True)
    assert add_paper(workspace, replace(abstract, text=f"{TEXT} Corrected."), **{option: True}).replaced == ["paper"]
    assert is_blind(workspace) and not states(workspace)


def test_no_refresh_colours_it(workspace):
    add_paper(workspace, BARE, blind=True)
    with pytest.raises(EventMineError, match="blind"):
        refreshing.refresh(workspace, "paper", "Ben")
    assert refreshing.refresh_all(workspace, "Ana") == 0 and not states(workspace)


def test_one_curators_finished_work_is_not_what_the_next_starts_from(workspace):
    add_paper(workspace, BARE, blind=True)
    add_paper(workspace, PAPER, "Ana", reviewed=True)
    assert Curator(workspace, "Ana").view.finished and not states(workspace)

    add_paper(workspace, replace(PAPER, name="other"), "Ana", reviewed=True, blind=True)
    assert len(Curator(workspace, "Ana", "other").view.document.events) == 3
    assert not Curator(workspace, "Ben", "other").view.document.events


def test_nor_is_it_where_documents_need_two_reviews(workspace):
    set_reviews_needed(workspace, 2)
    add_paper(workspace, PAPER, "Ana", reviewed=True)
    assert len(Curator(workspace, "Ana").view.document.events) == 3
    assert Curator(workspace, "Ben").view.document.annotations == ENTITIES


@pytest.mark.parametrize(("format", "given"), [("standoff", 7), ("brat", 0)])
@sqlite_only
def test_its_entities_are_that_curators_too_unless_an_a1_gave_them(workspace, tmp_path, format, given):
    set_reviews_needed(workspace, 2)
    formats.write([PAPER], tmp_path / "ana", format)
    import_files(workspace, [tmp_path / "ana"], "Ana", reviewed=True)
    assert len(Curator(workspace, "Ana").view.document.entities) == 7
    assert len(Curator(workspace, "Ben").view.document.entities) == given
    assert import_files(workspace, [tmp_path / "ana"], "Ana", reviewed=True).unchanged == ["paper"]


def test_nor_is_it_once_the_number_is_raised(workspace):
    add_paper(workspace, PAPER, "Ana", reviewed=True)
    set_reviews_needed(workspace, 2)
    assert not states(workspace) and not settled_document(workspace, "paper").annotations

    set_reviews_needed(workspace, 1)
    assert len(Curator(workspace, "Ben").view.document.events) == 3


def test_nor_where_only_this_document_waits_for_another_curator(workspace):
    for name in ("numbered", "assigned"):
        add_paper(workspace, replace(PAPER, name=name, annotations=ENTITIES))
    set_own_number(workspace, ["numbered"], 2)
    assign(workspace, ["assigned"], ["Ben"])

    for name in ("numbered", "assigned"):
        add_paper(workspace, replace(PAPER, name=name), "Ana", reviewed=True)
        assert Curator(workspace, "Ana", name).view.finished
        assert Curator(workspace, "Ben", name).view.document.annotations == ENTITIES


def test_a_document_with_a_models_suggestions_turns_blind_unless_someone_has_edited_it(workspace):
    entities = replace(BARE, annotations=ENTITIES, entities_given=True)
    add_paper(workspace, entities)
    ana = Curator(workspace, "Ana")
    ana(e.Accept(ana.view.pending[0]))
    assert "Not blind" in add_paper(workspace, entities, blind=True).notes[0] and not is_blind(workspace)

    ana(e.Undo())
    assert add_paper(workspace, entities, blind=True).updated == ["paper"]
    assert is_blind(workspace) and states(workspace) == {State.GIVEN} and not ana.view.document.events
