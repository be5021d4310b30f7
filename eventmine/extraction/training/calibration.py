"""Fits event confidences and the threshold on documents that the detectors did not learn from."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from eventmine.document import Document, Event
from eventmine.extraction.decoding import Calibration
from eventmine.extraction.detectors.candidates import is_secondary
from eventmine.extraction.writing import EventWriter, Findings, by_document
from eventmine.learning.linear import sigmoid
from eventmine.learning.solvers import fit_logistic
from eventmine.schema import Schema, base_role
from eventmine.scoring import matches

_FEWEST_EVENTS = 30


def _without_secondary(document: Document, schema: Schema) -> Document:
    def core(event: Event) -> Event:
        roles = schema.events.get(event.type, {})
        kept = (
            each
            for each in event.arguments
            if base_role(each.role) not in roles or not is_secondary(schema, event.type, base_role(each.role))
        )
        return replace(event, arguments=tuple(kept))

    return document.with_annotations(core(each) if isinstance(each, Event) else each for each in document.annotations)


def _reviewed(document: Document, offset: int) -> bool:
    return document.coverage is None or any(start <= offset < end for start, end in document.coverage.complete)


def calibrate(held_out: Iterable[Findings], prior: Calibration, cautious: bool = False) -> Calibration:
    """Move the prior as far as the evidence allows. The batches hold the gold documents.

    An event is right if the scorer matches it, secondary arguments aside.
    `cautious` is for a prior that was itself fitted, on more documents than these.
    """
    evidence, right, competing, expected = [], [], [], 0
    for findings in held_out:
        findings = findings.core()
        for number, hypotheses in enumerate(by_document(findings)):
            gold, writer = findings.batch.documents[number], EventWriter(findings, number)
            answer = gold.with_annotations([*gold.entities, *writer.write(hypotheses)])
            _, matched = matches(_without_secondary(gold, findings.schema), answer, "arguments")
            expected += sum(_reviewed(gold, gold.anchor(event.id).start) for event in gold.events)
            for hypothesis in hypotheses:
                if _reviewed(gold, findings.batch.starts[hypothesis.structure.trigger.token]):
                    evidence.append(hypothesis.evidence)
                    right.append(writer.events[hypothesis][0] in matched)
                    competing.append(not hypothesis.beaten)
    if sum(right) < _FEWEST_EVENTS:
        return prior
    features, positive = np.array(evidence), np.array(right)
    weights = fit_logistic(features, positive, np.array(prior.weights), 0.05 if cautious else 0.5)
    # With calibrated confidences, F is highest when every event above half of that F is kept (Lipton et al., 2014).
    ranked = positive[competing][np.argsort(-sigmoid(features[competing] @ weights))]
    best = np.max(2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + expected), initial=0)
    return Calibration(tuple(np.round(weights, 4).tolist()), round(float(np.clip(best / 2 + 0.03, 0.2, 0.5)), 2))
