"""Scoring as the BioNLP shared tasks do. docs/scoring.md gives the rules."""

from eventmine.scoring.pairing import read_pairs
from eventmine.scoring.scores import Score, Scores
from eventmine.scoring.significance import randomization_test
from eventmine.scoring.tasks import TASKS, evaluate, matches, score

__all__ = [
    "TASKS",
    "Score",
    "Scores",
    "evaluate",
    "matches",
    "randomization_test",
    "read_pairs",
    "score",
]
