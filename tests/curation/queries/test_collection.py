from dataclasses import replace

import pytest

from eventmine.curation import edits as e
from eventmine.curation.queries import collection
from eventmine.curation.queries.search import search
from eventmine.curation.retraining.corrections import corrections
from eventmine.errors import EventMineError
from tests.curation.examples import PAPER, PREDICTED, Curator, add_paper, guessed


def names(workspace, **options):
    return [row.name for row in collection.list_documents(workspace, **options).rows]


def test_the_list_follows_the_work(workspace, ana):
    add_paper(workspace, replace(PREDICTED, name="doubtful"))
    add_paper(workspace, replace(PAPER, name="100%_sure", annotations=guessed(*PAPER.annotations, confidence=0.99)))
    assert names(workspace, order="recent") == ["100%_sure", "doubtful", "paper"]
    assert names(workspace, name="%_") == ["100%_sure"] and names(workspace, offset=1, limit=1) == ["doubtful"]
    Curator(workspace, "Ben", "doubtful")(e.Accept("E3"))
    ana(e.Finish("accept"))
    row = collection.list_documents(workspace, curator="Ben").rows[0]
    assert (row.status, row.events, row.pending, row.curators) == ("started", 3, 2, ["Ben"]) and 0 < row.progress < 1
    assert collection.totals(workspace) == {"new": 1, "started": 1, "awaiting": 0, "finished": 1, "disputed": 0}
    ana(e.Undo())
    assert names(workspace, status="new") == ["100%_sure", "paper"] and collection.curators(workspace) == ["Ben"]


def test_deletion_hides_a_document_everywhere_and_can_be_undone(workspace, ana):
    ana(e.Accept("E3"))
    collection.delete(workspace, ["paper"])
    assert not names(workspace) and not search(workspace, "CD40").total and not list(corrections(workspace))
    assert names(workspace, deleted=True) == ["paper"]
    with pytest.raises(EventMineError, match="was deleted"):
        ana(e.Accept("E1"))
    collection.restore(workspace, ["paper"])
    assert ana.view.pending == ("E1", "E2") and search(workspace, "CD40").total == 1
