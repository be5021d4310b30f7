"""The detectors that follow the parser, in the order in which they run, in training as in use.

The entity tagger is a `Candidates` class too, but it runs before the parser, which needs its entities.
"""

from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.attributes import AttributeCandidates
from eventmine.extraction.detectors.candidates import Detector
from eventmine.extraction.detectors.events import EventCandidates
from eventmine.extraction.detectors.modifications import ModificationCandidates
from eventmine.extraction.detectors.relations import RelationCandidates
from eventmine.extraction.detectors.triggers import TriggerCandidates

DETECTORS: list[type[Detector]] = [
    TriggerCandidates,
    ArgumentCandidates,
    EventCandidates,
    ModificationCandidates,
    RelationCandidates,
    AttributeCandidates,
]
