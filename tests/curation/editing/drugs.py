"""A small schema of drugs and enzymes, and a text with a model's suggestions in it."""

from eventmine.document import Argument, Attribute, Document, Layer, Link, Span
from eventmine.schema import Role, Schema

TEXT = "Ketozole strongly inhibits CYP3A4 and so boosts warfazin.\nIt spares CYP2C9."


def relation(start, end):
    return {"Arg1": Role(frozenset({start}), 1), "Arg2": Role(frozenset({end}), 1)}


def entity(id, type, words):
    start = TEXT.index(words)
    return Span(id, type, ((start, start + len(words)),), layer=Layer.ENTITIES)


def ends(start, end):
    return Argument("Arg1", start), Argument("Arg2", end)


SCHEMA = Schema(
    entities=frozenset({"Drug", "Enzyme", "Herb"}),
    relations={
        "Inhibits": relation("Drug", "Enzyme"),
        "Boosts": relation("Drug", "Drug"),
        "Interacts": relation("Drug", "Drug"),
    },
    symmetric=frozenset({"Interacts"}),
    attributes={"Strength": frozenset({"Inhibits"}), "Form": frozenset({"Drug"})},
    values={"Strength": frozenset({"high", "low"}), "Form": frozenset({"oral", "topical"})},
)
ENTITIES = (entity("T1", "Drug", "Ketozole"), entity("T2", "Enzyme", "CYP3A4"), entity("T3", "Drug", "warfazin"))
SUGGESTED = Document(
    "drugs",
    TEXT,
    (
        *ENTITIES,
        Link("R1", "Inhibits", ends("T1", "T2"), confidence=0.9),
        Link("R2", "Boosts", ends("T1", "T3"), confidence=0.6),
        Attribute("A1", "Form", "T1", "oral", confidence=0.55),
        Attribute("A2", "Strength", "R1", "high", confidence=0.8),
    ),
    entities_given=True,
)
