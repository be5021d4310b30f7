"""From events to identified, signed statements. docs/statements.md gives the rules."""

from dataclasses import replace

from eventmine.document import Document
from eventmine.entities.identifiers import with_identifiers
from eventmine.statements.derivation import derive_statements
from eventmine.statements.meanings import Meanings, TypeMeaning, read_meanings
from eventmine.statements.standard_entities import with_standard_entities
from eventmine.statements.statement import Agent, Statement

__all__ = ["Agent", "Meanings", "Statement", "TypeMeaning", "derive", "read_meanings"]


def derive(document: Document, meanings: Meanings | None = None) -> list[Statement]:
    """A document's statements, in the order of its text.

    Parameters
    ----------
    document
        With events or relations from any model, file or curator. If it has no identifiers at all, its entities
        are looked up in the bundled tables.
    meanings
        What its types say, from `read_meanings`. By default, those of the bundled models and the shared tasks.
    """
    if not document.events and not document.links:
        return []
    if not document.sentences:
        from eventmine.syntax.parser import segment  # loads spaCy, which a model's or a workspace's output never needs

        document = replace(document, sentences=tuple(segment(document).sentence_offsets))
    document = with_identifiers(with_standard_entities(document, meanings))
    return derive_statements(document, meanings)
