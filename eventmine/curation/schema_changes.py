"""What a project's lead can do to its schema and guidelines. Each change is one transaction, and loses no annotation.

Types are added by `Workspace.add_type`. Where a function takes `within`, the name is a role or a value of that type.

>>> from tempfile import TemporaryDirectory
>>> with TemporaryDirectory() as folder, Workspace(folder) as workspace:
...     notes = start(workspace)
...     workspace.add_type("Drug")
...     print(rename(workspace, "Drug", "Medicine"))
...     print(undo(workspace))
'Drug'
Renamed Drug to Medicine, in 0 documents.
Undid: Renamed Drug to Medicine.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from eventmine.curation.project import additions, history, shaping, usage, validity
from eventmine.curation.project.guidelines import Guidelines, read_guidelines, write_guidelines
from eventmine.curation.project.history import PastRenaming
from eventmine.curation.project.starting import start_from
from eventmine.curation.project.storage import read_project, seed_schema, write_project
from eventmine.curation.store.location import resolve_model, system_user
from eventmine.curation.store.records import storable
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import BUNDLED, read_manifest
from eventmine.formats.annotations import brat_conf
from eventmine.formats.files.inputs import File
from eventmine.phrasing import counted
from eventmine.schema import Role, Schema

EVERY_EVENT = ""  # as `within`: the role of that name in all event types
_LONGEST_GUIDELINES = 1_000_000


def read_source(source: str | Path) -> Schema:
    """The schema of a bundled model, or of an `annotation.conf` or its folder, with any `visual.conf` beside it."""
    if source in BUNDLED:
        return read_manifest(source).schema

    path = Path(source) / brat_conf.NAME if Path(source).is_dir() else Path(source)
    if not path.is_file():
        raise EventMineError(f"There is no file {path}. Give an annotation.conf, or one of {', '.join(BUNDLED)}.")
    visual = path.with_name(brat_conf.VISUAL_NAME)
    return read_conf(File(str(path)), File(str(visual)) if visual.is_file() else None)


def read_conf(conf: File, visual: File | None) -> Schema:
    schema = brat_conf.parse(conf)
    if not schema.types:
        raise EventMineError(
            f"{conf.label} has no types. An annotation.conf lists them under headings such as [entities]."
        )
    colours = brat_conf.parse_colours(visual) if visual else {}
    return replace(schema, colours={type: colour for type, colour in colours.items() if type in schema.types})


def start(workspace: Workspace, schema: Schema | str | Path | None = None) -> list[str]:
    """Give a workspace a schema of its own, which no model and no import will widen. Returns notes for the user.

    `schema` may be a bundled model's name or the path of an `annotation.conf`. With none, it starts empty.
    What the workspace's documents already have beyond it is kept, as retired.
    """
    if not isinstance(schema, Schema):
        schema = read_source(schema) if schema else Schema()
    with workspace.writing() as connection:
        return start_from(connection, schema)


def set_own(workspace: Workspace, own: bool) -> None:
    """Keep the schema to what it has now, or let it grow with models and imports, as a new workspace's does."""
    model = read_manifest(resolve_model(workspace.folder, workspace.active_model))
    with workspace.writing() as connection:
        write_project(connection, replace(read_project(connection), own=own))
        seed_schema(connection, model.schema)


def set_role(workspace: Workspace, event_type: str, name: str, role: Role) -> None:
    """Add a role to an event type, or say anew what it takes and how often."""
    _reshape(workspace, event_type, lambda connection: additions.set_role(connection, event_type, name, role))


def set_ends(
    workspace: Workspace, relation: str, sources: Iterable[str], targets: Iterable[str], symmetric: bool = False
) -> None:
    """Say which types a relation goes from and to. A `symmetric` one has no direction."""
    _reshape(
        workspace, relation, _storing(lambda schema: shaping.with_ends(schema, relation, sources, targets, symmetric))
    )


def set_marked(workspace: Workspace, attribute: str, types: Iterable[str]) -> None:
    """Say which types an attribute may be on."""
    _reshape(workspace, attribute, _storing(lambda schema: shaping.with_marked(schema, attribute, types)))


def add_value(workspace: Workspace, attribute: str, value: str) -> None:
    _reshape(workspace, attribute, lambda connection: additions.add_value(connection, attribute, value))


def set_colour(workspace: Workspace, type: str, colour: str | None) -> None:
    """`colour` is written as `#rrggbb`. With None, the type gets one by its name."""
    with workspace.writing() as connection:
        _storing(lambda schema: shaping.with_colour(schema, type, colour))(connection)


def retire(workspace: Workspace, name: str, within: str = "", retired: bool = True) -> None:
    """It stays on its annotations and in exports, but is no longer offered or suggested."""
    with workspace.writing() as connection:
        _storing(lambda schema: shaping.with_retired(schema, name, within, retired))(connection)


def remove(workspace: Workspace, name: str, within: str = "") -> None:
    """Take out of the schema what no document has, or ever had."""
    usage.catch_up(workspace.database)
    with workspace.writing() as connection:
        project = read_project(connection)
        term = shaping.term_name(project.schema, name, within)
        if users := usage.documents_using(connection, [term]):
            raise EventMineError(
                f"{name} is in use in {counted(len(users), 'document')}. Retire it or merge it instead."
            )
        write_project(connection, replace(project, schema=project.schema.without([term])))
        if not within:
            _write_text(connection, "", name)


def rename(workspace: Workspace, old: str, new: str, within: str | None = None, curator: str = "") -> PastRenaming:
    """Rename it in the schema, the guidelines and every document, with every review and its history."""
    return _rename(workspace, old, new, within, curator, merges=False)


def merge(workspace: Workspace, old: str, into: str, within: str | None = None, curator: str = "") -> PastRenaming:
    """As `rename`, to a name that is in use. That then allows whatever either did."""
    return _rename(workspace, old, into, within, curator, merges=True)


def renamings(workspace: Workspace) -> list[PastRenaming]:
    """The renames and merges that stand, newest first."""
    with workspace.reading() as connection:
        return history.past_renamings(connection)


def undo(workspace: Workspace, number: int | None = None) -> str:
    """Take back the latest rename or merge, and keep all the work that was done since.

    With that one's `number`, a request that arrives twice does not take back the one before it too.
    """
    usage.catch_up(workspace.database)
    with workspace.writing() as connection:
        return history.undo_latest(connection, number)


def count_documents(workspace: Workspace, name: str) -> int:
    """How many have this type, or this `part_name`, in their suggestions, their reviews or their history."""
    usage.catch_up(workspace.database)
    with workspace.reading() as connection:
        return len(usage.last_known_users(connection, [name]))


def set_guidelines(workspace: Workspace, text: str, type: str | None = None, was: str | None = None) -> None:
    """Store the Markdown for the project, or for one type. With `was`, only if that is still the stored text."""
    text = storable(text).replace("\r\n", "\n").strip("\n").rstrip()
    if len(text) > _LONGEST_GUIDELINES:
        raise EventMineError(f"Guidelines can have up to {_LONGEST_GUIDELINES:,} characters.")

    with workspace.writing() as connection:
        if type is not None:
            shaping.kind_of(read_project(connection).schema, type)
        if was is not None and read_guidelines(connection).of(type) not in (was, text):
            raise EventMineError(
                "Someone else has changed these guidelines meanwhile, so yours were not saved. "
                "Copy your text, reload the page, and bring the two together."
            )
        _write_text(connection, text, type)


def annotation_conf(workspace: Workspace) -> str:
    return brat_conf.annotation_conf(workspace.schema())


def _rename(workspace: Workspace, old: str, new: str, within: str | None, curator: str, merges: bool) -> PastRenaming:
    history.planned(workspace.schema(), old, new, within, merges)  # a refusal need not wait for the documents
    usage.catch_up(workspace.database)
    with workspace.writing() as connection:
        renaming = history.planned(read_project(connection).schema, old, new, within, merges)
        return history.make(connection, renaming, storable(curator) or system_user())


def _storing(change: Callable[[Schema], Schema]) -> Callable[[Connection], None]:
    def store(connection: Connection) -> None:
        project = read_project(connection)
        write_project(connection, replace(project, schema=change(project.schema)))

    return store


def _reshape(workspace: Workspace, type: str, change: Callable[[Connection], object]) -> None:
    """Change what a type takes, unless that would make anyone's annotations invalid."""
    usage.catch_up(workspace.database)
    with workspace.writing() as connection:
        old = read_project(connection).schema
        change(connection)
        new = read_project(connection).schema
        if shaping.narrows(old, new, type):
            validity.require_still_valid(connection, usage.documents_using(connection, [type]), type, old, new)


def _write_text(connection: Connection, text: str, type: str | None) -> None:
    guidelines = read_guidelines(connection)
    if type is None:
        guidelines = Guidelines(text, guidelines.types)
    else:
        others = {other: written for other, written in guidelines.types.items() if other != type}
        guidelines = Guidelines(guidelines.project, others | ({type: text} if text else {}))
    write_guidelines(connection, guidelines)
