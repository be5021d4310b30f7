"""A made-up corpus with relations in both word orders, a relation to an event, and attributes with values."""

from dataclasses import replace

from eventmine.document import Argument, Attribute, Event, Link, Span
from tests.written import marked


def typed(text, name="text"):
    """Names that end in "nib" are drugs, and the others enzymes."""
    document = marked(text, name=name)
    return document.with_annotations(
        replace(span, type="Drug" if span.text.endswith("nib") else "Enzyme") for span in document.entities
    )


def link(id, type, source, target):
    return Link(id, type, (Argument("Arg1", source), Argument("Arg2", target)))


def paper(number, events=True):
    a, b, c = (f"[{letter}{'ao'[number % 2]}{'lmrst'[number % 5]}inib]" for letter in "bcd")
    x, y, z = (f"[{letter}K{number}]" for letter in "XYZ")
    first, second = ("oral", "topical")[:: 1 if number % 3 else -1]
    text = f"{first.title()} {a} inhibits {x}. {y} is activated by {second} {b}. {c} and {z} were measured."
    annotations = [
        link("R1", "Inhibits", "T1", "T2"),
        link("R2", "Activates", "T4", "T3"),
        Attribute("A1", "Route", "T1", first),
        Attribute("A2", "Route", "T4", second),
    ]
    if not events:
        document = typed(text, f"paper-{number}")
        return document.with_annotations([*document.entities, *annotations])

    degree = ("strongly", "weakly")[number % 2]
    document = typed(f"{text} {x} was {degree} cleaved under {a}.", f"paper-{number}")
    start = document.text.index("cleaved")
    annotations += [
        Span("T9", "Cleavage", ((start, start + 7),)),
        Event("E1", "Cleavage", "T9", (Argument("Theme", "T7"),)),
        Attribute("A3", "Degree", "E1", degree),
        link("R3", "Condition", "T8", "E1"),
    ]
    return document.with_annotations([*document.entities, *annotations])


def corpus(events=True):
    return [paper(number, events) for number in range(12)]


def said(document):
    """Each relation and attribute in words."""
    links = {(link.type, *(document[id].text for id in link.references)) for link in document.links}
    return links | {(mark.type, document[mark.target].text, mark.value) for mark in document.attributes}
