"""What renamed types and roles mean in statements."""

from collections.abc import Sequence

from eventmine.curation.project.renaming import Renaming
from eventmine.entities.types import standard_type
from eventmine.schema import Schema
from eventmine.statements.meanings import IS_ENTITY, Meanings, TypeMeaning, bundled_meanings


def renamed_meanings(table: Meanings, renamings: Sequence[Renaming], schemas: Sequence[Schema]) -> Meanings:
    """`schemas` has the schema after each renaming."""
    if not renamings:
        return table

    meanings = dict(table)
    for renaming, schema in zip(renamings, schemas, strict=True):
        if renaming.kind == "role":
            meanings |= _with_new_role(meanings, renaming, schema)
        elif renaming.kind == "type":
            meanings = _with_new_type(meanings, renaming, renaming.new in schema.entities)

    of_types = [renaming for renaming in renamings if renaming.kind == "type"]
    former_names = {renaming.old for renaming in of_types}
    new_names = {renaming.new for renaming in of_types if not renaming.merges} - former_names
    written = {type: table[type] for type in table.keys() & new_names if table[type] != bundled_meanings().get(type)}
    return meanings | written


def _with_new_type(meanings: dict[str, TypeMeaning], renaming: Renaming, is_entity: bool) -> dict[str, TypeMeaning]:
    """A renamed type means what it did. One that is merged into keeps its own meaning, if it has one."""

    def meaning_of(type: str) -> TypeMeaning | None:
        meaning = meanings.get(type)
        if not is_entity or (meaning and meaning.effect == IS_ENTITY):
            return meaning
        standard = standard_type(type)
        return TypeMeaning(IS_ENTITY, standard.lower()) if standard else None

    meaning = meaning_of(renaming.old)
    if meaning is None or (renaming.merges and meaning_of(renaming.new)):
        return meanings

    ends = dict(renaming.ends)
    subject, object = (ends.get(role, role) for role in (meaning.subject, meaning.object))
    meaning = meaning._replace(subject=subject, object=object)

    # The table's order says which type a new statement is built from, so the new name takes the old one's place.
    renamed = {}
    for type, known in meanings.items():
        if type == renaming.old:
            renamed[renaming.new] = meaning
        renamed[type] = known
    return renamed | {renaming.new: meaning}


def _with_new_role(meanings: Meanings, renaming: Renaming, schema: Schema) -> dict[str, TypeMeaning]:
    changed = {}
    for type in meanings.keys() & ([renaming.within] if renaming.within else schema.events):
        meaning = meanings[type]
        usual_subject, usual_object = ("Cause", "Theme") if type in schema.events else ("", "")
        subject, object = meaning.subject or usual_subject, meaning.object or usual_object
        if renaming.new in (subject, object):  # merged into its counterpart, it has no side of its own any more
            continue
        if subject == renaming.old:
            changed[type] = meaning._replace(subject=renaming.new)
        elif object == renaming.old:
            changed[type] = meaning._replace(object=renaming.new)
    return changed
