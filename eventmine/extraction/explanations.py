"""The answer to a curator's "Why?": an event's dependency paths and strongest features, in plain lines."""

from collections.abc import Mapping

from eventmine.extraction.decoding import EventHypothesis
from eventmine.extraction.detectors.events import EventCandidates, LikelyArgument
from eventmine.extraction.detectors.triggers import TriggerCandidates
from eventmine.learning.hashing import Floats


def _strongest(shares: Mapping[str, Floats], row: int, column: int) -> str:
    ranked = sorted(((float(each[row, column]), name) for name, each in shares.items()), reverse=True)
    strong = ", ".join(f"{name} ({share:+.1f})" for share, name in ranked[:2] if share >= 0.05)
    return f" Strongest features: {strong}." if strong else ""


class Explainer:
    """The shares are what each group of features adds to the trigger and argument detectors' log-odds."""

    def __init__(
        self,
        triggers: TriggerCandidates,
        structures: EventCandidates,
        trigger_shares: Mapping[str, Floats],
        pair_shares: Mapping[str, Floats],
    ) -> None:
        self._structures, self._labels = structures, triggers.labels
        self._rows = {token: row for row, token in enumerate(triggers.items)}
        self._trigger_shares, self._pair_shares = trigger_shares, pair_shares

    def __call__(self, hypothesis: EventHypothesis) -> tuple[str, ...]:
        structures, trigger = self._structures, hypothesis.structure.trigger
        features = _strongest(self._trigger_shares, self._rows[trigger.token], self._labels.index(trigger.type))
        own = f"Trigger “{structures.batch.name(trigger)}”, {structures.pairs.nodes[trigger]:.0%}.{features}"
        return own, *(
            self._argument(structures.edges[number]) for number in structures.proposals[hypothesis.row].inside
        )

    def _argument(self, edge: LikelyArgument) -> str:
        pairs, (role, node) = self._structures.pairs, edge.filler
        batch, start, place = pairs.batch, int(pairs.tokens[edge.row]), int(pairs.places[edge.row])
        path = batch.path_in_words(start, place)
        referent = f", which refers to {batch.name(node)}" if place != node.token else ""
        features = _strongest(self._pair_shares, edge.row, pairs.labels.index(role))
        return f"{role} “{batch.name(node)}”, {edge.probability:.0%}. Path: {path}{referent}.{features}"
