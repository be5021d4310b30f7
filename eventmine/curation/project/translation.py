"""A project's names, and the way to them from the names that models, older files and waiting edits have.

Every model speaks the names from before any rename. What goes into a model is put back into those, so a retrained
version builds on what its base knows, and is still understood after another rename or an undo.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce

from eventmine.annotations import Annotation, Argument, Attribute, Event, Link, Span, base_role
from eventmine.curation import edits
from eventmine.curation.project.fitting import fitted, has_type
from eventmine.curation.project.meanings import renamed_meanings
from eventmine.curation.project.renaming import Renaming, taken_back_together
from eventmine.document import Document
from eventmine.formats.annotations.brat_names import storable
from eventmine.schema import Schema
from eventmine.statements.meanings import Meanings, bundled_meanings


@dataclass(frozen=True)
class Project:
    """An `own` schema changes only when a lead changes it. Any other grows with what is imported or suggested.

    `renamings` are in order. `withdrawn` lead back from the names of those that were undone.
    A project `is_new` until it has chosen a schema, or imported anything.
    """

    schema: Schema
    own: bool = False
    renamings: tuple[Renaming, ...] = ()
    withdrawn: tuple[Renaming, ...] = ()
    is_new: bool = False

    def from_model(self, document: Document) -> Document:
        """A model's answer in the project's names, less what is retired or outside the project's own schema."""
        if not (self.own or self.renamings or self.schema.retired):
            return document

        document = _changed(document, partial(map, self.renamed))
        if self.own:
            return fitted(document, self.schema.offered)
        return fitted(document, self.schema.allowing([_with_near_misses(document)]).offered)

    def for_model(self, document: Document, model: Schema) -> Document:
        """A question or a lesson in the names that are of most use to a model with this schema."""
        known = [model]
        for renaming in self.renamings:
            known.append(renaming.in_schema(known[-1]))

        for renaming, schema in reversed(list(zip(self.renamings, known, strict=False))):
            knows_old, knows_new = (renaming.knows(schema, name) for name in (renaming.old, renaming.new))
            if knows_old and knows_new:
                document = _changed(document, partial(taken_back_together, renaming))
            elif knows_old or not (knows_new or renaming.merges):
                document = _changed(document, partial(map, renaming.inverse))
        return document

    def model_types(self, model: Schema) -> Schema:
        """A model's schema in the project's names."""
        return reduce(lambda schema, renaming: renaming.in_schema(schema), self.renamings, model)

    def from_file(self, document: Document) -> Document:
        """A file may have today's names or earlier ones, and brat's spelling of them."""
        if not (self.renamings or self._aliases):
            return document
        return _changed(document, partial(map, self._current))

    def file_types(self, schema: Schema) -> Schema:
        """An `annotation.conf` may have earlier names too."""
        for renaming in (*self._aliases, *self.renamings):
            if not renaming.knows(self.schema, renaming.old):
                schema = renaming.in_schema(schema)
        return schema

    def current_edit(self, edit: edits.Edit, annotations: Mapping[str, Annotation]) -> edits.Edit:
        """An edit in today's names, though it may have waited in a browser since before a rename."""
        if not (self.renamings or self.withdrawn):
            return edit

        match edit:
            case edits.AddSpan() | edits.ChangeType() if edit.type not in self.schema.types:
                return replace(edit, type=self._current(Span("", edit.type, ())).type)
            case edits.AddEvent():
                event = self._current(Event("", edit.type, "", edit.arguments))
                assert isinstance(event, Event)
                return replace(edit, type=event.type, arguments=event.arguments)
            case edits.AddRelation():
                link = self._current(Link("", edit.type, edit.arguments))
                assert isinstance(link, Link)
                return replace(edit, type=link.type, arguments=link.arguments)
            case edits.ToggleAttribute():
                attribute = self._current(Attribute("", edit.type, "", edit.value))
                assert isinstance(attribute, Attribute)
                return replace(edit, type=attribute.type, value=attribute.value)
            case edits.AddArgument() | edits.ChangeArgument() | edits.RemoveArgument():
                owner = annotations.get(edit.id)
                return self._with_current_roles(edit, owner) if isinstance(owner, Event | Link) else edit
        return edit

    def meanings(self, table: Meanings | None = None) -> Meanings:
        """The table of meanings in the project's names. A row that its user wrote for a new name comes first."""
        return renamed_meanings(table or bundled_meanings(), self.renamings, self._schemas_after)

    @cached_property
    def _aliases(self) -> list[Renaming]:
        """They lead from names that no model has: brat's, which have only ASCII letters, and the withdrawn ones."""
        schema = self.schema
        spellings = [Renaming("type", storable(type), type) for type in sorted(schema.types)]
        for type, roles in (*schema.events.items(), *schema.relations.items()):
            spellings += (Renaming("role", storable(role), role, type) for role in roles)
        return [*(spelling for spelling in spellings if not spelling.knows(schema, spelling.old)), *self.withdrawn]

    @cached_property
    def _schemas_after(self) -> list[Schema]:
        """Today's schema in the names that it had after each renaming."""
        schemas = [self.schema]
        for renaming in reversed(self.renamings[1:]):
            earlier = renaming.inverse.in_schema(schemas[-1])
            schemas.append(earlier | schemas[-1] if renaming.merges else earlier)
        return schemas[::-1]

    def renamed(self, annotation: Annotation) -> Annotation:
        """An annotation that has the names from before any rename, in today's."""
        for renaming in self.renamings:
            annotation = renaming(annotation)
        return annotation

    def _current(self, annotation: Annotation) -> Annotation:
        if self._has_names_of(annotation):
            return annotation
        for renaming in self._aliases:
            annotation = renaming(annotation)
        if not self._has_names_of(annotation):
            annotation = self.renamed(annotation)

        # Its type may be newer than its roles or its value.
        for renaming in self.renamings:
            if renaming.kind != "type" and not self._has_names_of(annotation):
                annotation = self._under_current_type(renaming)(annotation)
        return annotation

    def _under_current_type(self, renaming: Renaming) -> Renaming:
        within = renaming.within
        for later in self.renamings[self.renamings.index(renaming) :]:
            if later.kind == "type" and later.old == within:
                within = later.new
        return replace(renaming, within=within)

    def _has_names_of(self, annotation: Annotation) -> bool:
        schema, type = self.schema, annotation.type
        if not has_type(schema, annotation):
            return False
        match annotation:
            case Event():
                return all(base_role(role) in schema.events[type] for role, _ in annotation.arguments)
            case Link():
                return all(role in schema.relations[type] for role, _ in annotation.arguments)
            case Attribute(value=str(value)):
                return value in schema.values.get(type, ())
        return True

    def _with_current_roles(
        self, edit: edits.AddArgument | edits.ChangeArgument | edits.RemoveArgument, owner: Event | Link
    ) -> edits.Edit:
        def current(role: str) -> str:
            renamed = self._current(replace(owner, arguments=(Argument(role, edit.target),)))
            assert isinstance(renamed, Event | Link)
            return renamed.arguments[0].role

        role = current(edit.role)
        if role != edit.role and not isinstance(edit, edits.AddArgument):  # a merge may have numbered it anew
            filled = [name for name, target in owner.arguments if target == edit.target]
            if role not in filled:
                role = next((name for name in filled if base_role(name) == base_role(role)), role)

        if isinstance(edit, edits.ChangeArgument) and edit.new_role:
            edit = replace(edit, new_role=current(edit.new_role))
        return replace(edit, role=role)


def _with_near_misses(document: Document) -> Document:
    return replace(document, annotations=(*document.annotations, *document.near_misses), near_misses=())


def _changed(document: Document, change: Callable[[Iterable[Annotation]], Iterable[Annotation]]) -> Document:
    coverage = document.coverage
    if coverage:
        coverage = replace(coverage, rejected=tuple(change(coverage.rejected)), context=tuple(change(coverage.context)))
    annotations, near_misses = tuple(change(document.annotations)), tuple(change(document.near_misses))
    return replace(document, annotations=annotations, near_misses=near_misses, coverage=coverage)
