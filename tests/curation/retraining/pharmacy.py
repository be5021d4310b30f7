"""An invented project with none of GENIA's types, and a curator who annotates its texts from nothing."""

import random

from eventmine.curation import edits
from eventmine.document import Argument, Document
from eventmine.schema import Role, Schema
from tests.curation.examples import Curator

_DRUG, _ENZYME = (Role(frozenset({type}), 1) for type in ("Drug", "Enzyme"))
RELATIONS_ONLY = Schema(
    frozenset({"Drug", "Enzyme"}),
    attributes={"Potency": frozenset({"Drug"})},
    relations={"Inhibits": {"Inhibitor": _DRUG, "Target": _ENZYME}, "Displaces": {"Winner": _DRUG, "Loser": _DRUG}},
    values={"Potency": frozenset({"strong", "weak"})},
)
WITH_EVENTS = RELATIONS_ONLY | Schema(
    events={"Clearance": {"Cleared": _DRUG}},
    relations={"Slows": {"Agent": _DRUG, "Process": Role(frozenset({"Clearance"}), 1)}},
)

DRUGS = ["ketoconazole", "ritonavir", "fluoxetine", "quinidine", "verapamil", "warfarin", "midazolam", "omeprazole"]
ENZYMES = ["CYP3A4", "CYP2D6", "CYP2C9", "CYP1A2", "UGT1A1"]
NEW_TEXT = (
    "In rats, itraconazole strongly inhibited CYP2C19. We found that diazepam was displaced by phenytoin. "
    "In patients, paroxetine slowed the clearance of codeine."
)


def texts(count, first=0):
    """Each as a document and its sentences."""
    for number in range(first, first + count):
        choice = random.Random(number)
        a, b, c, d, e, f = choice.sample(DRUGS, 6)
        enzyme, other = choice.sample(ENZYMES, 2)
        sentences = [
            f"In study {number}, {a} {('strongly', 'weakly')[number % 2]} inhibited {enzyme}.",
            f"We saw that {b} was displaced by {c}." if number % 3 else f"Here {c} displaced {b}.",
            f"In volunteers, {d} slowed the clearance of {e}.",
            f"The levels of {f} and {other} were measured.",
        ]
        yield Document(f"study-{number}", " ".join(sentences)), (a, b, c, d, e, f, enzyme, other)


def annotate(workspace, document, names, curator="Ana"):
    """Annotate a document that has no suggestions, and finish it."""
    do, text = Curator(workspace, curator, document.name), document.text

    def on(words):
        return ((text.index(words), text.index(words) + len(words)),)

    def relate(type, **ends):
        do(edits.AddRelation(type, tuple(Argument(*end) for end in ends.items())))

    a, b, c, d, e, _, enzyme, _ = (
        do(edits.AddSpan("Drug" if name in DRUGS else "Enzyme", on(name))).ids[0] for name in names
    )
    relate("Inhibits", Inhibitor=a, Target=enzyme)
    relate("Displaces", Winner=c, Loser=b)
    do(edits.ToggleAttribute(a, "Potency", "strong" if "strongly" in text else "weak"))
    if "Clearance" in workspace.schema().events:
        event = do(edits.AddEvent("Clearance", on("clearance"), (Argument("Cleared", e),))).ids[0]
        relate("Slows", Agent=d, Process=event)
    do(edits.Finish("reject"))


def said(document):
    """What a document's relations, events and attributes say, as tuples of words."""

    def words(id):
        return document.quote(document.anchor(id))

    structures = (*document.links, *document.events)
    found = {(item.type, *(f"{role}={words(id)}" for role, id in item.arguments)) for item in structures}
    return found | {(attribute.type, words(attribute.target), attribute.value) for attribute in document.attributes}
