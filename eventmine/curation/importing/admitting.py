"""What an import does to the schema, and what the schema lets in."""

from collections.abc import Iterable
from functools import cached_property

from sqlalchemy import Connection

from eventmine.curation.importing.plan import Policy
from eventmine.curation.project import Project, read_project
from eventmine.curation.project.fitting import lacking
from eventmine.curation.project.names import RESERVED
from eventmine.curation.project.storage import seed_schema, widen_schema
from eventmine.curation.store.location import resolve_model
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.extraction.manifest import Manifest, read_manifest
from eventmine.phrasing import counted
from eventmine.schema import Schema

_NAMED = 5
_ADVICE = "ask to add what the schema lacks (--add-types), or add it under Settings"


class Admission:
    """A default schema grows with whatever comes. A project's own does so only if the policy says `add_types`."""

    def __init__(self, workspace: Workspace, model: str, policy: Policy) -> None:
        self._workspace, self._model, self._policy = workspace, model, policy
        self._first_schema = Schema()
        self.given_types: set[str] = set()  # of the entities that the model was given, in its names
        self._notes: list[str] = []

    @cached_property
    def manifest(self) -> Manifest:
        return read_manifest(resolve_model(self._workspace.folder, self._model))

    def begin(self, connection: Connection, configured: Schema | None) -> None:
        """`configured` is what an `annotation.conf` among the files allows."""
        project = read_project(connection)
        self._first_schema = project.schema
        if not project.own:
            seed_schema(connection, self.manifest.schema)
        if configured is None:
            return

        configured = project.file_types(configured.without(RESERVED))
        known = read_project(connection).schema
        if not self._policy.as_lead:
            reason = "only a lead can change the schema"
        elif project.own and not self._policy.add_types:
            reason = f"this project has a schema of its own. To take it in, {_ADVICE}"
        else:
            widen_schema(connection, configured)
            return
        if known | configured != known:
            self._notes.append(f"The annotation.conf allows more than the schema, and was not used: {reason}.")

    def refusal(self, project: Project, document: Document) -> str | None:
        """Why a document cannot come in. To store a part of it would lose the rest."""
        if not project.own or self._policy.add_types:
            return None
        if missing := lacking(project.schema, document):
            return f"not imported, as the project's schema has no {_few(missing)}; {_ADVICE}"
        return None

    def grow(self, connection: Connection, documents: Iterable[Document]) -> None:
        """Allow these documents, which have been stored."""
        project = read_project(connection)
        if project.own:
            if self._policy.add_types:
                widen_schema(connection, project.schema.allowing(documents))
            return

        learned = Schema.learn(documents)
        if self.given_types and (read_as := self.manifest.schema_for(self.given_types)) != self.manifest.schema:
            learned |= project.model_types(read_as)
        widen_schema(connection, learned)

    def notes(self, has_extracted: bool) -> list[str]:
        notes, project = list(self._notes), self._workspace.project()
        if project.own and (added := sorted(project.schema.types - self._first_schema.types)):
            notes.append(f"Added to the schema: {', '.join(added)}.")
        if project.own and has_extracted and not self._shared_types(project):
            notes.append(
                f"The model {self._model} knows none of this project's types, and suggests none until it is retrained."
            )
        elif self.given_types and (note := self.manifest.schema_for(self.given_types).unused_note(self.given_types)):
            notes.append(note)
        return notes

    def _shared_types(self, project: Project) -> frozenset[str]:
        known = project.model_types(self.manifest.schema)
        return (known.types - known.attributes.keys()) & project.schema.offered.types


def _few(missing: list[str]) -> str:
    more = len(missing) - _NAMED
    return ", ".join(missing[:_NAMED]) + (f" and {counted(more, 'other')}" if more > 0 else "")
