"""What training, stacking, retraining and the encoder expect of every detector."""

import numpy as np
import pytest

from eventmine.document import Document
from eventmine.extraction.detectors.candidates import Detection
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.table import DETECTORS
from eventmine.extraction.gold import EntityGold, EventGold
from eventmine.extraction.preparation import as_raw_text, prepare
from eventmine.learning.hashing import joined
from eventmine.learning.problem import NO, YES

STAGES = [detector.stage for detector in (EntityCandidates, *DETECTORS)]


def detect(model, documents):
    """Each stage's candidates, with what is true of them."""
    text = as_raw_text(documents)
    found = {EntityCandidates.stage: (EntityCandidates(text, model.schema), EntityGold(text))}
    gold = EventGold(prepare(documents, model.schema, model.config), model.schema)
    detection = Detection(gold.batch, model.schema, model.trigger_candidates(gold.batch), lambda: gold.structures)
    for detector in DETECTORS:
        candidates = detector.propose(detection)
        detection.add(candidates, model.probabilities(candidates))
        found[detector.stage] = candidates, gold
    return found


@pytest.fixture(scope="module")
def detected(ge, samples, related, pharmacology):
    """Each stage with a model that has learned it."""
    found = {}
    for model, documents in ((related, pharmacology), (ge, samples[:2])):
        stages = detect(model, documents).items()
        found |= {stage: (model, *pair) for stage, pair in stages if stage in model.detectors}
    return found


@pytest.mark.parametrize("stage", STAGES)
def test_every_detector_keeps_the_contract(detected, stage):
    model, candidates, gold = detected[stage]
    assert len(set(candidates.items)) == len(candidates) == len(candidates.tokens) == len(candidates.confidences) > 0

    features = joined(candidates.features.values())
    assert features.shape == (len(candidates), 2**20)
    # Functions can share a feature, such as the path to an anaphor, so a few rows are longer.
    assert np.median(np.asarray(features.multiply(features).sum(axis=1))) == pytest.approx(1, abs=0.02)

    tokens, categories = candidates.questions()
    assert len(tokens) == len(categories) > 0
    assert (candidates.batch.sentence_of[tokens] == candidates.batch.sentence_of[tokens[:, :1]]).all()

    probabilities, truth = model.probabilities(candidates), gold.truth(candidates)
    assert probabilities.shape == truth.shape == candidates.allowed.shape == (len(candidates), len(candidates.labels))
    assert 0 <= probabilities[truth == NO].mean() < 0.2 < 0.5 < probabilities[truth == YES].mean() <= 1


def test_every_detector_takes_a_text_with_no_candidates(ge):
    for candidates, _ in detect(ge, [Document("empty", "")]).values():
        assert ge.probabilities(candidates).shape == (0, len(candidates.labels))
