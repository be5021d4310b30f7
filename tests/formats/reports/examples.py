"""Invented papers whose statements cover each kind that the exports must map."""

import re
from dataclasses import replace

from eventmine.document import Argument, Attribute, Citation, Document, Event, Layer, Normalization, Span

ENTITIES = {
    "AKT1": ("Protein", "HGNC:391"),
    "BAD": ("Protein", "HGNC:936"),
    "MDM2": ("Protein", "HGNC:6973"),
    "p53": ("Protein", "HGNC:11998"),
    "Trp53": ("Protein", "MGI:98834"),
    "ERK": ("Family", "FPLX:ERK"),
    "rapamycin": ("Chemical", "CHEBI:9168"),
    "apoptosis": ("Biological_process", "GO:0006915"),
    '=Odd"one\\': ("Protein", ""),
}


def sentence(text, *events, name="PMID-1", confidence=None):
    """An event is its type, its trigger, and roles filled by words or by an earlier event's number.

    The roles `Negation` and `Speculation` mark it.
    """
    annotations, ids = [], {}

    def span(words, type, layer=Layer.ANSWERS):
        if words not in ids:
            ids[words] = f"T{len(ids) + 1}"
            annotations.append(Span(ids[words], type, (re.search(re.escape(words), text).span(),), layer=layer))
        return ids[words]

    for words, (type, identifier) in ENTITIES.items():
        if re.search(rf"(?<!\w){re.escape(words)}", text):
            id = span(words, type, Layer.ENTITIES)
            annotations += [Normalization(f"N{id[1:]}", "Reference", id, identifier, layer=Layer.ENTITIES)] * bool(
                identifier
            )
    for number, (type, trigger, roles) in enumerate(events, 1):
        marks = [role for role in roles if role in ("Negation", "Speculation")]
        arguments = tuple(
            Argument(role, f"E{filler}" if isinstance(filler, int) else span(filler, "Entity"))
            for role, filler in roles.items()
            if role not in marks
        )
        annotations.append(Event(f"E{number}", type, span(trigger, type), arguments, confidence=confidence))
        annotations += (Attribute(f"M{number}", mark, f"E{number}") for mark in marks)
    return Document(name, text, tuple(annotations), True, sentences=((0, len(text)),))


def on(cause, theme, **others):
    return {"Cause": cause, "Theme": theme, **others}


def degrades(name="PMID-2", theme="p53", **options):
    events = ("Degradation", "degradation", {"Theme": theme}), ("Positive_regulation", "promotes", on("MDM2", 1))
    return sentence(f"MDM2 promotes the degradation of {theme}.", *events, name=name, **options)


AWKWARD = '=Odd"one\\ activates p53, see https://example.org/a; it\'s "β" // so.'
PAPERS = [
    sentence(
        "AKT1 phosphorylates BAD at Ser99 and inhibits it.",
        ("Phosphorylation", "phosphorylates", on("AKT1", "BAD", Site="Ser99")),
        ("Inactivation", "inhibits", on("AKT1", "BAD")),
    ),
    degrades(),
    degrades("PMID-3", "Trp53", confidence=0.5),
    sentence("MDM2 binds p53.", ("Binding", "binds", {"Theme": "MDM2", "Theme2": "p53"}), name="PMID-4"),
    sentence("p53 induces apoptosis.", ("Positive_regulation", "induces", on("p53", "apoptosis")), name="PMID-5"),
    sentence(
        "rapamycin blocks ERK phosphorylation.",
        ("Phosphorylation", "phosphorylation", {"Theme": "ERK"}),
        ("Negative_regulation", "blocks", on("rapamycin", 1)),
        name="PMID-6",
        confidence=0.8,
    ),
    sentence("BAD does not activate p53.", ("Activation", "activate", on("BAD", "p53", Negation=True)), name="PMID-7"),
    sentence("BAD may inhibit MDM2.", ("Inactivation", "inhibit", on("BAD", "MDM2", Speculation=True)), name="PMID-8"),
    sentence("p53 regulates BAD.", ("Regulation", "regulates", on("p53", "BAD")), name="PMID-9"),
    replace(
        sentence(AWKWARD, ("Activation", "activates", on('=Odd"one\\', "p53")), name="odd"),
        citation=Citation(doi="10.1000/x"),
    ),
]
# As a workspace would say: Ana has accepted what has no confidence.
REVIEW = {
    "states": lambda name: {} if name in ("PMID-3", "PMID-6") else {"E1": "accepted", "E2": "accepted"},
    "curators": lambda name: "Ana",
}
