"""Tells whether corrections come from the base model's own field, where they count for less, or from a new one."""

from collections import Counter
from collections.abc import Sequence

from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.relations import RELATED, RelationCandidates
from eventmine.extraction.detectors.triggers import TriggerCandidates
from eventmine.extraction.gold import EventGold
from eventmine.extraction.model import Model
from eventmine.learning.settings import CorrectionSettings


def is_new_field(base: Model, golds: Sequence[EventGold], settings: CorrectionSettings) -> bool:
    """A new field has types of its own, or uses the base's names in another way."""
    return _has_new_types(base, golds, settings) or _disagrees(base, golds, settings)


def _many(count: int, total: int, settings: CorrectionSettings) -> bool:
    return count > max(settings.new_field_share * total, settings.new_field_count)


def _has_new_types(base: Model, golds: Sequence[EventGold], settings: CorrectionSettings) -> bool:
    """Whether many triggers, or many arguments and relations, involve a type or a role that the base lacks."""
    stages = (TriggerCandidates.stage, ArgumentCandidates.stage, RelationCandidates.stage)
    known = base.schema.entities.union([RELATED], *map(base.labels, stages))

    triggers_are_new, pairs_are_new = [], []
    for gold in golds:
        triggers_are_new += [trigger.type not in known for trigger in gold.triggers]
        for stage in stages[1:]:
            pairs = gold.facts[stage].true.items()
            pairs_are_new += [not {start.type, end.type, *labels} <= known for (start, end), labels in pairs]
    return any(_many(sum(are_new), len(are_new), settings) for are_new in (triggers_are_new, pairs_are_new))


def _disagrees(base: Model, golds: Sequence[EventGold], settings: CorrectionSettings) -> bool:
    """Whether the base's triggers are often wrong in the wholly reviewed sentences, or of types that are never kept."""
    suggested: Counter[str] = Counter()
    true = agreed = 0
    for gold in golds:
        if not gold.complete.any():
            continue
        events = (event for event in base.events_in(gold.batch) if event.confidence >= base.calibration.threshold)
        found = {event.structure.trigger for event in events if gold.complete[event.structure.trigger.token]}
        right = {structure.trigger for structure in gold.structures if gold.complete[structure.trigger.token]}
        suggested.update(trigger.type for trigger in found)
        true += len(right)
        agreed += len(found & right)

    either = suggested.total() + true
    if either < settings.new_field_triggers:
        return False
    kept = {trigger.type for gold in golds for trigger in gold.triggers}
    never_kept = sum(count for type, count in suggested.items() if type not in kept)
    return 2 * agreed / either < settings.new_field_agreement or _many(never_kept, suggested.total(), settings)
