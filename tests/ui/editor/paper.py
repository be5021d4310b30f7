"""An invented paper with suggestions, as a model would have left it."""

from dataclasses import replace

from eventmine.document import Argument, Attribute, Document, Event, Layer, Link, Section, Span, repointed

TEXT = (
    "😀 IL-4 increases the phosphorylation of STAT6 at Tyr641.\n"
    "TRAF2 binds to CD40 and CD30. This protein does not alter STAT6 expression. "
    "Interleukin-4 also induces GATA3 in resting cells, where GATA3 is degraded."
)


def span(id, type, words, after="", **more):
    start = TEXT.index(words, TEXT.index(after))
    return Span(id, type, ((start, start + len(words)),), **more)


def event(id, type, trigger, confidence, reasons=(), **arguments):
    return Event(
        id, type, trigger, tuple(Argument(*each) for each in arguments.items()), confidence=confidence, reasons=reasons
    )


def paper(name):
    given, resolved = {"layer": Layer.ENTITIES}, {"layer": Layer.COREFERENCE, "confidence": 0.8}
    annotations = (
        span("T1", "Protein", "IL-4", **given),
        span("T2", "Protein", "STAT6", **given),
        span("T3", "Protein", "TRAF2", **given),
        span("T4", "Protein", "CD40", **given),
        span("T5", "Protein", "CD30", **given),
        span("T6", "Protein", "STAT6", after="alter", **given),
        span("T7", "Protein", "Interleukin-4", **given),
        span("T8", "Positive_regulation", "increases", confidence=0.9),
        span("T9", "Phosphorylation", "phosphorylation", confidence=0.9),
        span("T10", "Entity", "Tyr641", confidence=0.9),
        span("T11", "Binding", "binds", confidence=0.9),
        span("T12", "Gene_expression", "expression", confidence=0.9),
        span("T13", "Regulation", "alter", confidence=0.9),
        span("T14", "Exp", "This protein", **resolved),
        span("T15", "Exp", "TRAF2", **resolved),
        event("E1", "Phosphorylation", "T9", 0.97, ("Path: phosphorylation –of→ STAT6",), Theme="T2", Site="T10"),
        event("E2", "Positive_regulation", "T8", 0.91, Theme="E1", Cause="T1"),
        event("E3", "Binding", "T11", 0.88, Theme="T3", Theme2="T4"),
        event("E4", "Gene_expression", "T12", 0.95, Theme="T6"),
        event("E5", "Regulation", "T13", 0.62, Theme="E4", Cause="T3"),
        Attribute("M1", "Negation", "E5", confidence=0.7),
        Link("R1", "Coref", (Argument("Anaphora", "T14"), Argument("Antecedent", "T15")), ("T3",), **resolved),
    )
    near_miss = event("E6", "Binding", "T11", 0.41, Theme="T3", Theme2="T5")
    return Document(name, TEXT, annotations, entities_given=True, near_misses=(near_miss,))


def full_paper(name, filler=40):
    """Results and Methods, each of which is the short paper followed by plain sentences."""
    text, annotations, sections = "", [], []
    for number, heading in enumerate(("Results", "Methods", "Discussion")):
        start = len(text)
        ids = {annotation.id: f"{annotation.id}{'00' * number}" for annotation in paper(name).annotations}
        for annotation in paper(name).annotations if heading != "Discussion" else ():
            moved = replace(repointed(annotation, ids), id=ids[annotation.id])
            if isinstance(moved, Span):
                moved = replace(
                    moved, fragments=tuple((start + left, start + right) for left, right in moved.fragments)
                )
            annotations.append(moved)
        text += (
            f"{TEXT}\n"
            + "The cultures were washed twice in cold buffer, and then they were left to stand overnight.\n" * filler
        )
        sections.append(Section(heading, heading.lower(), start, len(text)))
    return Document(name, text, tuple(annotations), entities_given=True, sections=tuple(sections))
