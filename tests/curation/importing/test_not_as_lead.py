"""Whoever is no lead can add documents and their own reviews, and change nothing that the team shares."""

from dataclasses import replace

import pytest

from eventmine.curation.importing import add_documents
from eventmine.curation.queries import collection
from eventmine.errors import InputError
from tests.curation import drugs
from tests.curation.examples import ENTITIES, PAPER, Curator, add_paper


def test_a_deleted_document_stays_deleted(workspace):
    add_paper(workspace)
    collection.delete(workspace, ["paper"])
    with pytest.raises(InputError, match="only a lead"):
        add_paper(workspace, as_lead=False)
    assert not collection.has_documents(workspace)


def test_what_others_start_from_stays(workspace):
    add_paper(workspace, replace(PAPER, annotations=ENTITIES))
    with pytest.raises(InputError, match="only a lead"):
        add_paper(workspace, PAPER, "Ben", as_lead=False)

    add_paper(workspace, PAPER, "Ben", reviewed=True, as_lead=False)
    assert Curator(workspace, "Ben").view.finished
    assert Curator(workspace, "Ana").view.document.annotations == ENTITIES


def test_a_configuration_is_not_taken_in(workspace):
    imported = add_documents(workspace, [PAPER], "Ben", schema=drugs.SCHEMA, as_lead=False)
    assert imported.added == ["paper"] and "only a lead can change the schema" in imported.notes[0]
    assert "Enzyme" not in workspace.schema().types
