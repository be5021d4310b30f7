"""Every number that retraining depends on. `learning.correction` gives the method that they belong to.

They were chosen on splits of training sets. `python -m benchmarks.learning --parts ablation` shows what each
mechanism is worth.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class CorrectionSettings:
    # In sharing the base's scores out, so many examples of a label standing for itself are presumed.
    same_name_prior: float = 2.0

    # The SVM on top of the base model's scores.
    cost: float = 1.5  # its C
    new_field_cost: float = 0.4  # for a new field's events and relations; a higher one learns its few words by heart
    positive_weight: float = 2.0
    single_weight: float = 0.3  # of a single decision, against an instance of a wholly reviewed sentence

    # Scaling its margins to log-odds.
    folds: int = 5
    new_slope: float = 5.0  # for a label that the base lacks, before any evidence ...
    new_intercept: float = -2.0  # ... which leaves it far under any cutoff
    independent_slope: float = 0.5  # of the SVM that does without the base, before any evidence

    # The share of the change to a known label that is applied, in the base's own field.
    least_trust: float = 0.2
    triggers_for_half_trust: int = 2000

    # The corrections are from a new field if more than this share and number of their triggers, or of their
    # arguments and relations, have new types, or if so many of the base's triggers have types that are never kept.
    new_field_share: float = 0.15
    new_field_count: int = 5
    # So they are if the F between the base's triggers and theirs is under this, with so many triggers to tell by.
    new_field_agreement: float = 0.6
    new_field_triggers: int = 40

    # A feature marks a convention if the curator overruled the base on it this often, in this many folds,
    # and in this share of its instances.
    convention_count: int = 12
    convention_folds: int = 3
    convention_share: float = 0.9
    convention_cost: float = 30.0  # high, since a convention may rest on one of an instance's hundreds of features

    # The SVM that also learns from the base model's corpus.
    corpus_cost: float = 0.15  # its C, as in training from nothing
    corpus_margin: float = 1.3  # instances of that corpus beyond this margin are too far off to resist a change


DEFAULT_SETTINGS = CorrectionSettings()
