"""Restates the public event corpora in the pathway model's schema.

Each corpus annotates a part of that schema under names and conventions of its own. A sentence that a corpus cannot
speak for, such as one on acetylation in GENIA, is blanked, so that its silence is not learned.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from eventmine.document import Annotation, Argument, Attribute, Document, Event, Layer, Range, Span, without_dangling
from eventmine.schema import base_role
from eventmine.statements.meanings import MODIFICATION_TYPES
from eventmine.syntax.parser import segment

PROCESS = "Biological_process"
REGULATIONS = ("Positive_regulation", "Negative_regulation", "Regulation")

ENTITY_TYPES = {
    **dict.fromkeys(("Protein", "Gene_or_gene_product", "Complex"), "Protein"),
    **dict.fromkeys(("Regulon-operon", "Two-component-system"), "Protein"),
    **dict.fromkeys(("Chemical", "Simple_chemical", "Amino_acid"), "Chemical"),
    **dict.fromkeys(("Cancer", "Pathological_formation"), "Disease"),
}
EVENT_TYPES = {
    **{name: name for name in (*REGULATIONS, *MODIFICATION_TYPES)},
    **{name: name for name in ("Gene_expression", "Transcription", "Binding", "Localization", "Protein_catabolism")},
    "Activation": "Positive_regulation",  # its word makes it an Activation again, alike in every corpus
    "Inactivation": "Negative_regulation",
    "Translation": "Gene_expression",
    "Synthesis": "Gene_expression",
    "Transport": "Localization",
    "Degradation": "Protein_catabolism",
    "Catabolism": "Protein_catabolism",
    "Protein_processing": "Cleavage",
    "DNA_methylation": "Methylation",
    "DNA_demethylation": "Demethylation",
}
# Where the corpora have one type, the trigger's word tells which of ours it is.
_TYPES_BY_WORD = (
    ("Positive_regulation", "activat", "Activation"),
    ("Negative_regulation", "(in|de)-?activat", "Inactivation"),
    ("Positive_regulation", "stabili", "Stabilization"),
    ("Negative_regulation", "destabili", "Protein_catabolism"),
    ("Gene_expression", "over-?express|transfect", "Positive_regulation"),
    ("Localization", "secret|releas", "Secretion"),
    ("Protein_catabolism", "cleav|process", "Cleavage"),
)
# Events in the corpora that are entities here, with the GO terms' grain.
_PROCESS_EVENTS = {
    *("Cell_death", "Cell_proliferation", "Cell_differentiation", "Cell_transformation", "Cell_division"),
    *("Blood_vessel_development", "Metastasis", "Carcinogenesis", "Growth", "Development", "Death", "Glycolysis"),
    *("Breakdown", "Remodeling", "Infection", "Process", "Amino_acid_catabolism"),
}
# "TGF-beta signalling" and "treatment with X" stand for the molecules that they name.
_STANDS_FOR = {"Pathway": "Participant", "Planned_process": "Instrument"}
_TAKE_A_CAUSE = {*REGULATIONS, *MODIFICATION_TYPES, "Activation", "Inactivation", "Stabilization"}
_TAKE_A_CAUSE |= {"Cleavage", "Protein_catabolism"}
_TAKE_A_SITE = {*MODIFICATION_TYPES, "Cleavage"}
_PLACES = ("AtLoc", "ToLoc", "FromLoc")

# A sentence with one of these words must have an event on it, or its corpus does not annotate such events.
_ALWAYS_TRIGGERS = re.compile(
    r"acetylat|methylat|ubiquit(in|yl)at|sumoylat|glycosylat|dephosphorylat|stabili|cleav", re.I
)
_NAMES_AN_ENZYME = re.compile(r"ylate[sd]? by|ylat(es?|ing)\b|ylation\b[^,;]* by|degrade[sd]? by|degrades?\b", re.I)


class _Restater:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.annotations: list[Annotation] = []
        self._fresh = {prefix: document.fresh_ids(prefix) for prefix in "TEM"}
        self._spans: dict[tuple[str, Range], str] = {}
        self._restated: dict[str, list[str]] = {}
        self._enzymes = self._find_enzymes()

    def _fillers(self, event: Event, role: str) -> list[str]:
        return [target for name, target in event.arguments if base_role(name) == role]

    def _find_enzymes(self) -> dict[str, Event]:
        """GENIA and EPI write "A phosphorylates B" as two events. This maps the inner one to the outer."""
        document, enzymes = self.document, {}
        for event in document.events:
            if event.type not in ("Catalysis", "Positive_regulation") or not self._fillers(event, "Cause"):
                continue
            trigger = document.anchor(event.id)
            for theme in self._fillers(event, "Theme"):
                same_word = document.anchor(theme).fragments == trigger.fragments
                by = document.quote(trigger).lower() == "by"
                if EVENT_TYPES.get(document[theme].type) in _TAKE_A_CAUSE - {*REGULATIONS} and (same_word or by):
                    enzymes[theme] = event
        return enzymes

    def _span(self, type: str, place: Range, layer: Layer) -> str:
        if (type, place) not in self._spans:
            id = self._spans[type, place] = next(self._fresh["T"])
            self.annotations.append(Span(id, type, (place,), layer=layer))
        return self._spans[type, place]

    def restate(self, id: str) -> list[str]:
        """The ids that stand for this annotation in our schema: none, one, or one for each member of a pathway."""
        if id not in self._restated:
            self._restated[id] = []
            annotation = self.document[id]
            if isinstance(annotation, Event):
                self._restated[id] = self._event(annotation)
            elif isinstance(annotation, Span) and annotation.type in ENTITY_TYPES:
                place = (annotation.start, annotation.end)
                self._restated[id] = [self._span(ENTITY_TYPES[annotation.type], place, Layer.ENTITIES)]
        return self._restated[id]

    def _restate_role(self, event: Event, role: str) -> list[str]:
        return [new for target in self._fillers(event, role) for new in self.restate(target)]

    def _process(self, trigger: Span) -> list[str]:
        if any(entity.start < trigger.end and trigger.start < entity.end for entity in self._molecules()):
            return []
        with_cell = self.document.text[: trigger.start].lower().endswith("cell ")
        return [self._span(PROCESS, (trigger.start - len("cell ") * with_cell, trigger.end), Layer.ENTITIES)]

    def _molecules(self) -> Iterator[Span]:
        return (span for span in self.document.entities if ENTITY_TYPES.get(span.type) in ("Protein", "Chemical"))

    def _shares_its_word(self, event: Event) -> bool:
        """GENIA often reads "induction" or "overexpression" as two events. Here they are the regulation alone."""
        if event.type not in ("Gene_expression", "Transcription"):
            return False
        outer = (other for other in self.document.events if event.id in self._fillers(other, "Theme"))
        return any(other.type in REGULATIONS and other.span.fragments == event.span.fragments for other in outer)

    def _event(self, event: Event) -> list[str]:
        document, trigger = self.document, self.document.anchor(event.id)
        theme_types = {document[theme].type for theme in self._fillers(event, "Theme")}
        for inner, outer in self._enzymes.items():
            if outer.id == event.id:
                return self.restate(inner)
        if self._shares_its_word(event):
            return self._restate_role(event, "Theme")
        if event.type in _STANDS_FOR and (members := self._restate_role(event, _STANDS_FOR[event.type])):
            return members
        moves_cells = event.type == "Localization" and theme_types and theme_types <= {"Cell", "Cancer"}
        if event.type in _PROCESS_EVENTS or event.type == "Pathway" or moves_cells:
            return self._process(trigger)
        if event.type not in EVENT_TYPES:
            return []

        themes = self._restate_role(event, "Theme")
        causes = self._restate_role(self._enzymes.get(event.id, event), "Cause")
        if event.type == "Binding":
            return [self._write(event, "Binding", [("Theme", theme) for theme in themes])] if themes else []
        written = []
        for theme, cause in product(themes, causes or [""]):
            type = self._type(event, theme)
            if type and theme != cause:
                arguments = [("Theme", theme), *([("Cause", cause)] if cause and type in _TAKE_A_CAUSE else [])]
                written.append(self._write(event, type, [*arguments, *self._secondary(event, type)]))
        return written

    def _type(self, event: Event, theme: str) -> str | None:
        """Our type for this event with this restated Theme; None if it has no such event."""
        type, word = EVENT_TYPES[event.type], self.document.quote(self.document.anchor(event.id)).lower()
        theme_type = next(annotation.type for annotation in self.annotations if annotation.id == theme)
        if theme_type not in ("Protein", "Chemical"):
            return type if type in REGULATIONS else None
        for general, pattern, specific in _TYPES_BY_WORD:
            if type == general and re.search(pattern, word):
                return specific
        return type

    def _secondary(self, event: Event, type: str) -> Iterator[tuple[str, str]]:
        roles = ("Site",) if type in _TAKE_A_SITE else _PLACES if type == "Localization" else ()
        for role in roles:
            for target in self._fillers(event, role)[:1]:
                span = self.document.anchor(target)
                if span.type not in ENTITY_TYPES or (role == "Site" and span.type.endswith(("acid", "chemical"))):
                    yield role, self._span("Entity", (span.start, span.end), Layer.ANSWERS)

    def _write(self, event: Event, type: str, arguments: list[tuple[str, str]]) -> str:
        trigger, id = self.document.anchor(event.id), next(self._fresh["E"])
        trigger_id = self._span(type, (trigger.start, trigger.end), Layer.ANSWERS)
        if type == "Binding":
            arguments = [(f"Theme{number + 1 if number else ''}", theme) for number, (_, theme) in enumerate(arguments)]
        self.annotations.append(Event(id, type, trigger_id, tuple(Argument(*pair) for pair in arguments)))

        marked = {event.id, self._enzymes.get(event.id, event).id}
        for mark in sorted({mark.type for mark in self.document.attributes if mark.target in marked}):
            self.annotations.append(Attribute(next(self._fresh["M"]), mark, id))
        return id


def _without_clashes(annotations: list[Annotation]) -> list[Annotation]:
    """A site is no chemical, and a disease gives way to a molecule or a process inside its name."""
    spans = [annotation for annotation in annotations if isinstance(annotation, Span)]
    gone = set()
    for span in spans:
        rivals = {other.type for other in spans if other.start < span.end and span.start < other.end}
        if span.layer is Layer.ENTITIES and span.type == "Chemical" and "Entity" in rivals:
            gone.add(span.id)
        if span.type == "Disease" and rivals & {"Protein", PROCESS}:
            gone.add(span.id)
    return [annotation for annotation in annotations if annotation.id not in gone]


def sentences_of(document: Document) -> list[Range]:
    return list(segment(document).sentence_offsets)


def blanked(document: Document, sentences: list[Range]) -> Document:
    """The document with spaces in place of these sentences, and nothing that stood on them."""
    text = document.text
    for start, end in sentences:
        text = text[:start] + " " * (end - start) + text[end:]
    gone = {span.id for span in document.spans if not text[span.start : span.end].strip()}
    kept = without_dangling(annotation for annotation in document.annotations if annotation.id not in gone)
    return replace(document, text=text, annotations=kept)


def _is_doubtful(document: Document, sentence: Range) -> bool:
    start, end = sentence
    events = [event for event in document.events if start <= document.anchor(event.id).start < end]
    taken = [document.anchor(event.id) for event in events] + list(document.entities)
    for word in _ALWAYS_TRIGGERS.finditer(document.text, start, end):
        if not any(span.start <= word.start() < span.end for span in taken):
            return True
    enzymatic = [event for event in events if event.type in _TAKE_A_CAUSE - {*REGULATIONS}]
    has_enzyme = any(role == "Cause" for event in enzymatic for role, _ in event.arguments)
    return bool(enzymatic and not has_enzyme and _NAMES_AN_ENZYME.search(document.text, start, end))


def restated(document: Document) -> Document:
    restater = _Restater(document)
    for annotation in (*document.entities, *document.events):
        restater.restate(annotation.id)
    document = document.with_annotations(without_dangling(_without_clashes(restater.annotations)))
    return blanked(document, [sentence for sentence in sentences_of(document) if _is_doubtful(document, sentence)])
