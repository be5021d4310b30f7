"""An invented paper with suggestions, and a curator to work on it."""

from dataclasses import replace

from eventmine.curation import reviews
from eventmine.curation.editing.annotation_set import AnnotationSet, State
from eventmine.curation.editing.rules import edited
from eventmine.curation.editing.view import View
from eventmine.curation.importing import add_documents
from eventmine.document import Argument, Attribute, Document, Equivalence, Event, Layer, Span
from eventmine.schema import Role, Schema

TEXT = (
    "Interleukin-4 (IL-4) induces phosphorylation of STAT6 at Y641 🧬. "
    "TRAF2 does not bind CD40, but it recruits TRAF3.\n"
    "STAT6 and JAK1 levels rose."
)
SENTENCES = ((0, 64), (65, 113), (114, 141))

_EVENTS = frozenset({"Phosphorylation", "Gene_expression", "Binding", "Positive_regulation", "Negative_regulation"})
_PROTEIN, _SITE = frozenset({"Protein"}), frozenset({"Entity"})
_REGULATION = {"Theme": Role(_PROTEIN | _EVENTS, 1), "Cause": Role(_PROTEIN | _EVENTS)}
SCHEMA = Schema(
    frozenset({"Protein", "Chemical"}),
    _SITE,
    {
        "Phosphorylation": {"Theme": Role(_PROTEIN, 1), "Site": Role(_SITE)},
        "Gene_expression": {"Theme": Role(_PROTEIN, 1)},
        "Binding": {"Theme": Role(_PROTEIN, 1, None), "Site": Role(_SITE, 0, None)},
        "Positive_regulation": _REGULATION,
        "Negative_regulation": _REGULATION,
    },
    {"Negation": _EVENTS, "Speculation": _EVENTS},
    {"Subunit": {"Arg1": Role(_PROTEIN, 1), "Arg2": Role(_PROTEIN, 1)}},
)


def at(words, after=0):
    start = TEXT.index(words, after)
    return ((start, start + len(words)),)


def event(id, type, trigger, **roles):
    return Event(id, type, trigger, tuple(Argument(*each) for each in roles.items()))


def guessed(*annotations, confidence=0.8):
    return tuple(replace(each, confidence=confidence) for each in annotations)


_NAMES = [("Interleukin-4", 0), ("IL-4", 0), ("STAT6", 0), ("TRAF2", 0), ("CD40", 0), ("TRAF3", 0), ("STAT6", 100)]
ENTITIES = tuple(Span(f"T{n}", "Protein", at(*name), layer=Layer.ENTITIES) for n, name in enumerate(_NAMES, 1))
ANSWERS = (
    Span("T11", "Positive_regulation", at("induces")),
    Span("T12", "Phosphorylation", at("phosphorylation")),
    Span("T13", "Entity", at("Y641")),
    Span("T14", "Binding", at("bind")),
    event("E1", "Positive_regulation", "T11", Theme="E2", Cause="T2"),
    event("E2", "Phosphorylation", "T12", Theme="T3", Site="T13"),
    event("E3", "Binding", "T14", Theme="T4", Theme2="T5"),
    Attribute("M1", "Negation", "E3"),
)
NEAR_MISSES = guessed(
    Span("T15", "Binding", at("recruits")), event("E4", "Binding", "T15", Theme="T4", Theme2="T6"), confidence=0.4
)

PAPER = Document(
    "paper", TEXT, (*ENTITIES, Equivalence("*", "Equiv", ("T1", "T2")), *ANSWERS), True, answers_given=True
)
PREDICTED = Document("paper", TEXT, (*ENTITIES, *guessed(*ANSWERS)), True, NEAR_MISSES, SENTENCES)
START = View(replace(PREDICTED, annotations=(), near_misses=()), AnnotationSet.suggested(PREDICTED, "ge"), SCHEMA)


def add_paper(workspace, document=PAPER, curator="importer", **options):
    return add_documents(workspace, [document], curator, schema=SCHEMA, **options)


class Curator:
    def __init__(self, workspace, name, document="paper"):
        self.workspace, self.name, self.document = workspace, name, document

    def __call__(self, *edits, revision=None):
        return [reviews.apply(self.workspace, self.document, self.name, each, revision) for each in edits][-1]

    @property
    def view(self):
        return reviews.view(self.workspace, self.document, self.name)


def after(*edits, view=START):
    """The view after these edits, with no workspace."""
    for edit in edits:
        view = replace(view, annotation_set=edited(view, edit).annotation_set)
    return view


def ids(view, state):
    return {id for id, each in view.states.items() if each is State(state)}


def claim(name, subject, change, object, confidence=0.8):
    """A document with the suggestion that one protein promotes a change of another."""
    text = f"{subject} promotes the {change} of {object}."
    type = {"degradation": "Protein_catabolism", "expression": "Gene_expression"}.get(change, change.capitalize())

    def on(words, last=False):
        start = text.rindex(words) if last else text.index(words)
        return ((start, start + len(words)),)

    ends = Span("T1", "Protein", on(subject)), Span("T2", "Protein", on(object, last=True))
    answers = (
        Span("T3", "Positive_regulation", on("promotes")),
        Span("T4", type, on(change)),
        event("E1", "Positive_regulation", "T3", Theme="E2", Cause="T1"),
        event("E2", type, "T4", Theme="T2"),
    )
    entities = [replace(span, layer=Layer.ENTITIES) for span in ends]
    return Document(name, text, (*entities, *guessed(*answers, confidence=confidence)), True)


def small_pdf(*lines):
    """One page of plain lines. It has no table of offsets, which PDFium makes for itself."""
    drawn = " ".join(f"({line}) Tj T*" for line in lines)
    content = f"BT /F1 11 Tf 14 TL 72 700 Td {drawn} ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{number} 0 obj{part}\nendobj\n" for number, part in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode()


PDF = small_pdf(
    "We asked which proteins meet at the receptor in resting cells of the blood.",
    "TRAF2 binds to CD40. IL-4 induced the phosphorylation of STAT6 in all of them.",
)
