"""An invented project on drugs and enzymes, with none of GENIA's types."""

import random

from eventmine.document import Argument, Attribute, Document, Event, Layer, Link, Span
from eventmine.schema import Role, Schema

_DRUG, _ENZYME = frozenset({"Drug"}), frozenset({"Enzyme"})
SCHEMA = Schema(
    _DRUG | _ENZYME,
    events={"Clearance": {"Catalyst": Role(_ENZYME, 1), "Substrate": Role(_DRUG, 1)}},
    attributes={"Potency": _DRUG},
    relations={"Inhibits": {"Arg1": Role(_DRUG, 1), "Arg2": Role(_ENZYME, 1)}},
    values={"Potency": frozenset({"strong", "weak"})},
)

_INHIBITORS = ["Ketoconazole", "Ritonavir", "Fluvoxamine", "Quinidine", "Cimetidine", "Verapamil", "Gemfibrozil"]
_ENZYMES = ["CYP3A4", "CYP2D6", "CYP1A2", "CYP2C9", "CYP2C8"]
_SUBSTRATES = ["midazolam", "codeine", "caffeine", "warfarin", "repaglinide", "metoprolol"]


def study(number, name=None):
    """A short text, different for each number, with its right annotations."""
    pick = random.Random(number).choice
    inhibitor, enzyme, substrate = pick(_INHIBITORS), pick(_ENZYMES), pick(_SUBSTRATES)
    potency = ["strong", "weak"][number % 2]
    text = (
        f"{inhibitor} {potency}ly inhibited {enzyme} in {number + 10} volunteers. "
        f"In cohort {number}, {enzyme} cleared {substrate} from the blood.\n"
    )

    def span(id, type, words, find=text.index, layer=Layer.ENTITIES):
        return Span(id, type, ((find(words), find(words) + len(words)),), layer=layer)

    annotations = (
        span("T1", "Drug", inhibitor),
        span("T2", "Enzyme", enzyme),
        span("T3", "Enzyme", enzyme, text.rindex),
        span("T4", "Drug", substrate),
        span("T5", "Clearance", "cleared", layer=Layer.ANSWERS),
        Event("E1", "Clearance", "T5", (Argument("Catalyst", "T3"), Argument("Substrate", "T4"))),
        Link("R1", "Inhibits", (Argument("Arg1", "T1"), Argument("Arg2", "T2"))),
        Attribute("A1", "Potency", "T1", potency),
    )
    return Document(name or f"study-{number}", text, annotations, True, answers_given=True)
