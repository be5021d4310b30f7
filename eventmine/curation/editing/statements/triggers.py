"""Finds the word on which to hang an event that a curator has made by stating what it says."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from eventmine.curation.editing.annotation_set import STANDING
from eventmine.curation.editing.view import View
from eventmine.document import Event, Layer, Range, Span
from eventmine.statements import TypeMeaning

_WORD = re.compile(r"[^\W\d_]{3,}")
_VERB = re.compile(r"(?:e?s|ed|ing|ion)$")
# The beginnings of words that usually say an effect, an aspect or a mechanism. Any other is found by its own name.
_STEMS = {
    "increases": "increas|induc|promot|enhanc|activat|stimulat|upregulat|elevat|trigger|drive|requir|caus|led|lead",
    "decreases": "decreas|inhibit|suppress|repress|reduc|block|prevent|impair|attenuat|abolish|downregulat|lower|limit",
    "regulates": "regulat|control|modulat|affect|alter|mediat|depend",
    "amount": "express|level|produc|abundan|amount|accumul",
    "activity": "activ|signal|function",
    "binding": "bind|bound|interact|associat|complex|recruit",
    "localization": "locali|translocat|import|export|transport",
    "secretion": "secret|releas",
    "degradation": "degrad|destabili|turnover|proteoly",
}
_STEM_LENGTH = 6


class Trigger(NamedTuple):
    """`fits` says that the word is known to stand for such an event, and is not merely the best there is."""

    place: Range
    fits: bool


def find_trigger(
    view: View,
    type: str,
    meaning: TypeMeaning,
    ends: tuple[Span, Span],
    preferred: Sequence[Range],
    avoided: Range | None,
) -> Trigger:
    """The likeliest word of the object's sentence, or of that of `preferred`: the triggers of a changed statement."""
    annotation_set, text = view.annotation_set, view.paper.text
    start, end = view.sentence_at(preferred[0][0] if preferred else ends[1].start)
    here = [
        span for span in annotation_set.annotations.values() if isinstance(span, Span) and start <= span.start < end
    ]
    entities = [span for span in here if span.layer is Layer.ENTITIES and view.states[span.id] in STANDING]
    trigger_ids = {event.trigger for event in annotation_set.annotations.values() if isinstance(event, Event)}
    triggers = {span.fragments[0]: span for span in here if span.id in trigger_ids}
    same_type = {span.fragments[0] for span in here if span.type == type}

    words = [found.span() for found in _WORD.finditer(text, start, end)]
    free = [word for word in words if not any(span.start < word[1] and word[0] < span.end for span in entities)]
    stems = _stems(meaning)
    left, right = min(span.end for span in ends), max(span.start for span in ends)

    def fits(place: Range) -> bool:
        return place in same_type or bool(stems.match(text[slice(*place)].lower()))

    def merit(place: Range) -> tuple[bool, bool, bool, bool, bool, bool, int]:
        is_between = left <= place[0] <= right
        is_verb = bool(_VERB.search(text[slice(*place)]))
        distance = abs(place[0] - ends[1].start)
        return place != avoided, fits(place), place in preferred, is_between, place in triggers, is_verb, -distance

    candidates = [*preferred, *triggers, *free]
    if meaning.aspect == "localization":
        candidates = [place for place in candidates if not re.search(_STEMS["secretion"], text[slice(*place)].lower())]
    best = max(candidates or words or [ends[1].fragments[0]], key=merit)
    return Trigger(best, fits(best))


def _stems(meaning: TypeMeaning) -> re.Pattern[str]:
    name = meaning.mechanism or meaning.aspect or meaning.effect
    if name == "activity" and meaning.effect == "decreases":
        return re.compile(f"inactiv|{_STEMS['decreases']}")
    return re.compile(_STEMS.get(name) or re.escape(name.lower().split()[-1][:_STEM_LENGTH]))
