"""Whatever is renamed or merged, no annotation is lost, and undoing it gives back what there was."""

from contextlib import suppress
from dataclasses import replace
from itertools import count
from random import Random

import pytest
from sqlalchemy import select

from eventmine import formats
from eventmine.curation import edits as e
from eventmine.curation import schema_changes as changes
from eventmine.curation.importing import add_documents
from eventmine.curation.project.history import merge_choices
from eventmine.curation.store.tables import contents, reviews, steps
from eventmine.document import Argument, Attribute, Link
from eventmine.errors import EventMineError
from eventmine.schema import Role, Schema
from tests.curation.editing.test_random_edits import random_edit
from tests.curation.examples import PAPER, SCHEMA, Curator

PROTEIN = frozenset({"Protein"})
WIDER = SCHEMA | Schema(
    attributes={"Level": PROTEIN, "Grade": PROTEIN},
    values={"Level": frozenset({"High", "Low"}), "Grade": frozenset({"Low", "Top"})},
    relations={"Inhibits": {"Inhibitor": Role(PROTEIN, 1), "Enzyme": Role(PROTEIN, 1)}},
)
MORE = (
    Attribute("A1", "Level", "T1", "High"),
    Attribute("A2", "Level", "T3", "Low"),
    Attribute("A3", "Grade", "T4", "Top"),
    Link("R1", "Inhibits", (Argument("Inhibitor", "T4"), Argument("Enzyme", "T5"))),
    Link("R2", "Subunit", (Argument("Arg1", "T4"), Argument("Arg2", "T6"))),
)
_names = count()


def begin(workspace, random):
    """Two curators who have worked on a new document."""
    name = f"paper-{next(_names)}"
    add_documents(workspace, [replace(PAPER, name=name, annotations=PAPER.annotations + MORE)], "importer")
    curators = [Curator(workspace, curator, name) for curator in ("Ana", "Ben")]
    for curator in curators:
        edit_at_random(curator, random, 10)
    return curators


def edit_at_random(curator, random, times):
    """The edits have the first names, as if they had waited in a browser."""
    for _ in range(times):
        with suppress(EventMineError):
            curator(e.Undo() if random.random() < 0.15 else random_edit(random, curator.view))


def change_at_random(workspace, random):
    schema, new = workspace.schema(), f"Name{next(_names)}x"
    type = random.choice(sorted(schema.types))
    parts = sorted(schema.events.get(type) or schema.relations.get(type) or schema.values.get(type) or [""])
    part, other = random.choice(parts), random.choice(parts)
    within = changes.EVERY_EVENT if type in schema.events and random.random() < 0.5 else type
    action, *arguments = random.choice(
        [
            (changes.rename, type, new),
            (changes.merge, type, random.choice(merge_choices(schema, type) or [type])),
            (changes.merge, type, random.choice(merge_choices(schema, type) or [type])),
            (changes.rename, part, new, within),
            (changes.merge, part, other, within),
        ]
    )
    with suppress(EventMineError):
        action(workspace, *arguments)


def undo_all(workspace):
    while changes.renamings(workspace):
        changes.undo(workspace)


def stored(workspace):
    with workspace.reading() as connection:
        tables = (contents, reviews, steps)
        return [connection.execute(select(table).order_by(*table.primary_key)).all() for table in tables]


def skeleton(view):
    return {id: (state, annotation.references) for id, (annotation, state, *_) in view.annotation_set.entries.items()}


def check(view):
    formats.validate(view.document)
    assert all(view.document[event.trigger].type == event.type for event in view.document.events)
    named = (*view.document.spans, *view.document.events, *view.document.attributes, *view.document.links)
    assert {annotation.type for annotation in named} <= view.schema.types | {"Exp", "Coref"}


@pytest.fixture
def seeds(workspace):
    changes.start(workspace, WIDER)
    for type in ("Protein", "Chemical", "Binding"):
        changes.set_guidelines(workspace, f"About {type}.", type)
        changes.set_colour(workspace, type, f"#{len(type):06}")
    changes.retire(workspace, "Grade")
    return range(6 if workspace.database.is_sqlite else 2)


def test_changes_keep_every_annotation_and_undo_restores_every_byte(workspace, seeds):
    schema, guidelines = workspace.schema(), workspace.guidelines()
    for random in map(Random, seeds):
        curators = begin(workspace, random)
        rows, views = stored(workspace), [curator.view for curator in curators]
        for _ in range(8):
            change_at_random(workspace, random)
            for curator, before in zip(curators, views, strict=True):
                check(view := curator.view)
                assert skeleton(view) == skeleton(before) and view.faults.keys() <= before.faults.keys()

        assert stored(workspace) != rows
        undo_all(workspace)
        assert stored(workspace) == rows
        assert (workspace.schema(), workspace.guidelines()) == (schema, guidelines)


def test_work_between_changes_outlasts_their_undoing_and_can_itself_be_undone(workspace, seeds):
    for random in map(Random, seeds):
        ana, _ = begin(workspace, random)
        for _ in range(5):
            change_at_random(workspace, random)
            edit_at_random(ana, random, 4)

        worked = ana.view
        undo_all(workspace)
        check(view := ana.view)
        assert skeleton(view) == skeleton(worked) and view.faults.keys() <= worked.faults.keys()

        while view.can_undo:
            check(view := ana(e.Undo()).view)
        assert view.document.annotations == PAPER.annotations + MORE
        while view.can_redo:
            check(view := ana(e.Redo()).view)
