"""Labels perturbations in training text, where the corpora mostly do not.

"IL-6 was lower in Myd88-/- mice" becomes a loss of Myd88 that is the Cause of the fall in IL-6, and in "IL-6 rose
after LPS treatment" LPS becomes the Cause. The labels come from patterns, so they are noisy; the detectors learn what
is regular in them.
"""

import re
from dataclasses import replace

from eventmine.document import Annotation, Argument, Document, Event, Range, Span
from scripts.pathway.corpora import sentences_of

_LOSS = "knock-?down|knock-?out|silencing|depletion|deficiency|ablation|deletion|loss|blockade|neutralization"
_AFTER = re.compile(
    rf"[- (]*(?:gene |specific |receptor )?(?P<cue>-/-|(?:{_LOSS}|deficient|null|KO|depleted|silenced"
    r"|s[ih]RNAs?|RNAi|antisense|inhibitors?|antagonists?|blockers?)\b)"
)
_BEFORE = re.compile(
    rf"\b(?:(?P<noun>{_LOSS}|absence|lack|disruption|s[ih]RNAs?|inhibitors|antagonists?) (?:of|against|targeting)"
    r"|(?P<word>lacking|lack|deficient(?= in| for)|silencing|depleting|dominant.negative)(?: in| for| \w+ of)?)"
    r" (?:the |endogenous |functional )*$",
    re.I,
)
_SETTING = re.compile(r"\b(?:in|from|by|with|upon|after|following)(?: [\w-]+){0,3} $", re.I)
_STIMULUS_BEFORE = re.compile(
    r"\b(?:in response to|(?:after|upon|following)(?: [\w-]+){0,4}|(?:treat|stimulat|incubat|transfect)ed with"
    r"|exposed to|in the presence of|overexpressing) $",
    re.I,
)
_STIMULUS_AFTER = re.compile(r"[- ](?:treated|stimulated|exposed|transfected|overexpressing|transgenic)\b")
_CHANGE = re.compile(r"ed$|er$|^(?:increase|decrease|reduction|defect|absent|defective|loss)$")
_SIGNED = ("Positive_regulation", "Negative_regulation")


def _cue(text: str, entity: Span) -> Range | None:
    if after := _AFTER.match(text, entity.end):
        return after.span("cue")
    if before := _BEFORE.search(text, max(entity.start - 60, 0), entity.start):
        return before.span(before.lastgroup or 0)
    return None


def _cause(event: Event) -> str | None:
    return next((target for role, target in event.arguments if role == "Cause"), None)


def _with_cause(event: Event, cause: str) -> Event:
    others = (argument for argument in event.arguments if argument.role != "Cause")
    return replace(event, arguments=(*others, Argument("Cause", cause)))


def _loss_event(document: Document, entity: Span, cue: Range) -> tuple[Document, Event] | None:
    """The event on the cue, added if the corpus has nothing there. None if it reads the cue another way."""
    on_cue = [span for span in document.spans if span.start < cue[1] and cue[0] < span.end]
    for event in document.events:
        if document[event.trigger] in on_cue and Argument("Theme", entity.id) in event.arguments:
            return (document, event) if event.type == "Negative_regulation" else None
    if on_cue:
        return None
    trigger = Span(next(document.fresh_ids("T")), "Negative_regulation", (cue,))
    event = Event(next(document.fresh_ids("E")), trigger.type, trigger.id, (Argument("Theme", entity.id),))
    return document.with_annotations([*document.annotations, trigger, event]), event


def _linked(document: Document, entity: Span, cause: Span | Event, sentence: Range, is_setting: bool) -> Document:
    """Make `cause` the Cause of what the entity was said to cause or, in a setting, of the changes seen there."""
    nested = {target for event in document.events for _, target in event.arguments}
    is_setting = is_setting and cause.id not in nested

    def is_effect(annotation: Annotation) -> bool:
        if not isinstance(annotation, Event) or document.anchor(annotation.id) == document.anchor(cause.id):
            return False
        if _cause(annotation):
            return _cause(annotation) == entity.id
        trigger = document.anchor(annotation.id)
        is_change = annotation.type in _SIGNED and _CHANGE.search(document.quote(trigger).lower())
        is_attribute = document.text[trigger.start - 1 : trigger.start] == "-"  # as in "LPS-induced"
        in_sentence = sentence[0] <= trigger.start < sentence[1]
        return bool(is_setting and is_change and in_sentence and not is_attribute and annotation.id not in nested)

    return document.with_annotations(
        _with_cause(annotation, cause.id) if isinstance(annotation, Event) and is_effect(annotation) else annotation
        for annotation in document.annotations
    )


def _is_stimulus(text: str, entity: Span, sentence: Range) -> bool:
    if _STIMULUS_AFTER.match(text, entity.end):
        return bool(_SETTING.search(text, sentence[0], entity.start))
    return bool(_STIMULUS_BEFORE.search(text, sentence[0], entity.start))


def with_perturbations(document: Document) -> Document:
    """Losses come first, so that a change is put down to a stimulus only where no loss accounts for it."""
    text, sentences = document.text, sentences_of(document)
    molecules = [entity for entity in document.entities if entity.type in ("Protein", "Chemical")]
    placed = [(entity, next(sentence for sentence in sentences if sentence[1] > entity.start)) for entity in molecules]

    for entity, sentence in placed:
        cue = _cue(text, entity) if entity.type == "Protein" else None
        if cue and (found := _loss_event(document, entity, cue)):
            document, loss = found
            is_setting = _SETTING.search(text, sentence[0], min(entity.start, cue[0]))
            document = _linked(document, entity, loss, sentence, bool(is_setting))
    for entity, sentence in placed:
        if _is_stimulus(text, entity, sentence) and not _cue(text, entity):
            document = _linked(document, entity, entity, sentence, is_setting=True)
    return document
