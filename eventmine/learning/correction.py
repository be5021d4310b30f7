"""Fits a `Linear` model whose log-odds are added to a base model's, so that the sum agrees with a curator.

Each label is learned alone. For an instance with the features x and the base's log-odds b, the corrected log-odds are

    base slope × (b + c·x) + trust × (slope × w·x + intercept)

1. `c` holds the curator's conventions, which count in full (see `conventions`). It is zero on all but a few features.
2. `w` is an SVM that starts from the base's margins, m = (b + c·x) / USUAL_SLOPE. It minimises

       ½‖w‖² + cost × Σ weight(i) × distance(w·x(i), wanted(i))²

   where wanted(i) is the range of changes that would suit the instance:

       right                      at least 1 - m
       wrong, or presumed wrong   at most -1 - m
       presumed right             any change that leaves it no worse
       unreviewed                 0 or, if m is beyond the margin, any change that leaves it there

   The penalty is on the change, so scores move only where the corrections give reason to. That is how the base
   model stands in for the corpus that it learned from.
3. `slope` and `intercept` come from a logistic regression on the SVM's out-of-fold margins (Platt scaling), so a change
   counts as far as it holds on text that it was not learned from. The labels that the base has share one pair,
   and the new labels another. The base slope is 1 unless the caller lets the same regression fit it. In a new field
   it must: w·x is negative on every word that the corrections lack, and a steep slope would bury what the base knows.
4. `trust` is the caller's, and is 1 for a new label.

Where the base's labels may stand for others, b is first shared out among the curator's (see `relabelling`). All the
labels then count as new, so that one is learned alike whether or not the base has its name.

There may be two more SVMs, and step 3 finds a slope for each. One also learns from the base's corpus (see
`instance_weighting`). An independent one sees nothing of the base, so it learns the features that the first had no
need of wherever the base was right.

The numbers are all in `settings`.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from eventmine.learning import relabelling
from eventmine.learning.conventions import convention_weights
from eventmine.learning.hashing import Floats, Indices, Mask
from eventmine.learning.instance_weighting import TargetCorpus
from eventmine.learning.linear import Linear, relabelled
from eventmine.learning.problem import NO, UNREVIEWED, YES, Problem, Truth
from eventmine.learning.settings import DEFAULT_SETTINGS, CorrectionSettings
from eventmine.learning.solvers import (
    THREADS,
    USUAL_SLOPE,
    MixedMatrix,
    fit_bounded_with_folds,
    fit_logistic,
    hinges,
    no_worse,
)
from eventmine.progress import Progress, silent

_NEW_LABEL = -USUAL_SLOPE  # stands in for the base's log-odds of a label that it lacks: a margin of -1


@dataclass(frozen=True)
class ReviewedInstances:
    """What is known of a problem's instances beyond their truth."""

    base_logits: Floats  # for each instance and label
    new_labels: Mask  # the labels that the base lacks
    complete: Mask  # the instances of wholly reviewed sentences
    presumed: Truth  # a guess at the truth, for the unreviewed instances of some sentences
    folds: Indices  # of each instance
    held_out: int  # so many folds, from the first, are each predicted from the others
    trust: float  # the share of the SVM's change to apply to a label that the base has
    relabel: bool = False  # whether the base's labels may stand for others; some instances must be complete
    searched_in_full: bool = False  # whether the presumed instances may set the dense weights too
    rescale_base: bool = False  # whether the base slope is fitted
    own_columns: int | None = None  # for an independent SVM, how many dense columns, from the last, are not the base's


def fit(
    problem: Problem,
    review: ReviewedInstances,
    corpus: TargetCorpus | None = None,
    settings: CorrectionSettings = DEFAULT_SETTINGS,
    progress: Progress = silent,
) -> tuple[Linear, Floats]:
    """The correction, and the instances' corrected log-odds, each from the folds that it is not in."""
    shares = None
    if review.relabel:
        shares = relabelling.shares(review.base_logits, problem.truth, review.complete, settings.same_name_prior)
        all_new = np.ones_like(review.new_labels)
        review = replace(review, base_logits=relabelled(review.base_logits, shares), new_labels=all_new)

    corrector = _Corrector(problem, review, corpus, settings)
    labels = range(len(problem.labels))

    solutions = []
    with ThreadPoolExecutor(THREADS) as pool:
        for label, solution in zip(labels, pool.map(corrector.solve, labels), strict=True):
            progress("", label / len(labels))
            solutions.append(solution)

    weights = np.zeros((corrector.design.width, len(labels)), np.float32)
    logits = np.zeros(problem.truth.shape)
    base_slopes = np.ones(len(labels), np.float32)
    for is_new in (False, True):
        group = np.flatnonzero(review.new_labels == is_new).tolist()
        if not group:
            continue

        # Steps 3 and 4.
        scaling = corrector.scaling({label: solutions[label] for label in group}, is_new)
        base_slopes[group], scaling = scaling[0], scaling[1:]
        *slopes, intercept = scaling if is_new else review.trust * scaling
        for label in group:
            solution = solutions[label]
            logits[:, label] = base_slopes[label] * solution.start + solution.margins @ slopes + intercept
            weights[:, label] = solution.conventions + solution.weights @ slopes
            weights[-1, label] += intercept  # the last feature is the constant

    weights[-1] += base_slopes * _NEW_LABEL * np.isnan(review.base_logits).any(axis=0)
    linear = problem.linear(corrector.columns, weights)
    return replace(linear, label_shares=shares, base_slopes=base_slopes if review.rescale_base else None), logits


@dataclass(frozen=True)
class _Solution:
    """What was learned for one label, before scaling. `weights` and `margins` have a column for each SVM."""

    conventions: Floats  # c
    start: Floats  # b + c·x
    weights: Floats  # w
    margins: Floats  # w·x, out of fold


class _Corrector:
    def __init__(
        self, problem: Problem, review: ReviewedInstances, corpus: TargetCorpus | None, settings: CorrectionSettings
    ) -> None:
        self._problem, self._review, self._corpus, self._settings = problem, review, corpus, settings
        self.columns = problem.columns()
        self.design = problem.design(self.columns)
        # A dense feature moves every score at once, which only whole sentences give reason to.
        searched = (review.presumed != UNREVIEWED).any(axis=1) & review.searched_in_full
        self.design.dense[~(review.complete | searched)] = 0

        self._is_presumed = (problem.truth == UNREVIEWED) & (review.presumed != UNREVIEWED)
        self._truth = np.where(self._is_presumed, review.presumed, problem.truth)
        # Where both the right and the wrong instances are known, they are a fair sample. Single decisions are not.
        self._fair = review.complete | (review.presumed != UNREVIEWED).any(axis=1)

        # Each SVM is fitted on all the instances, and then without each fold that is held out.
        self._folds = [review.folds == fold for fold in range(review.held_out)]
        self._fold_designs = [self.design[np.flatnonzero(fold)] for fold in self._folds]

    def solve(self, label: int) -> _Solution:
        """Steps 1 and 2."""
        review = self._review
        is_new = review.new_labels[label]
        start = np.nan_to_num(review.base_logits[:, label], nan=_NEW_LABEL)

        conventions = np.zeros(self.design.width, np.float32)
        if review.trust < 1 and not is_new:  # with full trust, the SVM learns a convention in full anyway
            found = self._conventions(label, start)
            conventions[: len(found)] = found
            start = start + self.design.sparse @ found

        margins = start / USUAL_SLOPE
        svms = [self._svm(label, margins)]
        if self._corpus:
            svms.append(self._svm_with_corpus(label, margins, self._corpus))
        if review.own_columns is not None:
            svms.append(self._independent_svm(label, review.own_columns))

        weights, *without_folds = (np.column_stack(of_subset) for of_subset in zip(*svms, strict=True))
        out_of_fold = self.design @ weights
        for fold, design, without_fold in zip(self._folds, self._fold_designs, without_folds, strict=True):
            out_of_fold[fold] = design @ without_fold
        return _Solution(conventions, start, weights, out_of_fold)

    def _conventions(self, label: int, logits: Floats) -> Floats:
        """Only what a curator really decided can overrule the base: a presumed instance counts as unreviewed."""
        truth = self._problem.truth[:, label]
        counts = np.select([truth >= NO, truth == UNREVIEWED], [1, self._unreviewed_weight(label)])
        return convention_weights(self.design.sparse, truth, counts, logits, self._review.folds, self._settings)

    def _unreviewed_weight(self, label: int) -> float:
        """The share of the label's evidence that comes from unfinished sentences.

        That evidence may be one-sided, as when a curator only rejects. Holding the unreviewed instances at their
        scores teaches nothing, but stops all scores from drifting that way.
        """
        truth, complete = self._problem.truth[:, label], self._review.complete
        if not complete.any():
            return 1.0
        unfinished = np.sum(((truth >= NO) | (self._truth[:, label] == YES)) & ~complete)
        finished = np.sum((truth == YES) & complete)
        return unfinished / max(unfinished + finished, 1)

    def _svm(self, label: int, margins: Floats) -> list[Floats]:
        """Step 2's weights from all the instances, and then without each fold."""
        truth, settings = self._truth[:, label], self._settings
        known, unreviewed = truth >= NO, truth == UNREVIEWED

        weights = np.zeros(len(truth))
        weights[known] = np.where(self._fair[known], 1, settings.single_weight)
        weights[truth == YES] *= settings.positive_weight
        weights[unreviewed] = self._unreviewed_weight(label)

        wanted = hinges(truth == YES, margins)
        wanted = np.where(self._is_presumed[:, label] & (truth == YES), no_worse(wanted), wanted)
        unmoved = np.where(abs(margins) < 1, 0, hinges(margins > 0, margins))
        wanted = np.where(unreviewed, unmoved, wanted)

        rows = np.flatnonzero(weights)
        design = self.design if len(rows) == len(truth) else self.design[rows]
        folds = [fold[rows] for fold in self._folds]
        return fit_bounded_with_folds(design, wanted[:, rows], settings.cost * weights[rows], folds)

    def _svm_with_corpus(self, label: int, margins: Floats, corpus: TargetCorpus) -> list[Floats]:
        """The same from the wholly reviewed sentences and the base's corpus, which has only the hashed features."""
        problem = self._problem
        truth = problem.truth[:, label]
        rows = np.flatnonzero((truth >= NO) & self._review.complete)
        wanted = hinges(truth[rows] == YES, margins[rows])
        subsets = [np.ones(len(rows), bool), *(~fold[rows] for fold in self._folds)]
        fitted = corpus.fit(problem.labels[label], problem.hashed[rows], wanted, self.columns, subsets)
        return [np.pad(weights, (0, self.design.width - len(weights))) for weights in fitted]

    def _independent_svm(self, label: int, own_columns: int) -> list[Floats]:
        """The same from the wholly reviewed sentences, with a margin of -1 to start from and no feature of the base."""
        truth, settings = self._problem.truth[:, label], self._settings
        weights = (self._review.complete & (truth >= NO)) * np.where(truth == YES, settings.positive_weight, 1)

        sparse, dense = self.design.sparse, self.design.dense
        skipped = dense.shape[1] - own_columns - 1  # the last column is the constant
        design = MixedMatrix(sparse, np.ascontiguousarray(dense[:, skipped:]))
        fitted = fit_bounded_with_folds(design, hinges(truth == YES, -1.0), settings.cost * weights, self._folds)
        return [np.insert(found, sparse.shape[1], np.zeros(skipped)) for found in fitted]

    def scaling(self, solutions: dict[int, _Solution], is_new: bool) -> Floats:
        """Step 3 for some labels together: the base slope, a slope for each SVM, then the intercept."""
        held_out = self._review.folds < self._review.held_out
        margins, starts, right, weights = [], [], [], []
        for label, solution in solutions.items():
            truth = self._truth[:, label]
            weight = (self._fair & (truth >= NO)).astype(float)
            if is_new and self._is_presumed.any():
                # The sentences in which a curator added the label are far richer in it than all the others.
                weight[truth == UNREVIEWED] = self._unreviewed_weight(label)

            rows = held_out & (weight > 0)
            margins.append(solution.margins[rows])
            starts.append(solution.start[rows])
            right.append(truth[rows] == YES)
            weights.append(weight[rows])

        # A slope that has no feature stays at its prior.
        start = np.concatenate(starts)
        scaled, fixed = (start, 0.0) if self._review.rescale_base else (np.zeros_like(start), start)
        features = np.column_stack([scaled, np.vstack(margins), np.ones(len(start))])
        prior = self._prior_scaling(is_new)
        return fit_logistic(features, np.concatenate(right), prior, np.concatenate(weights), fixed, len(prior) - 1)

    def _prior_scaling(self, is_new: bool) -> Floats:
        """The scaling before any evidence. The corpus's SVM knows nothing of new labels or of unfinished sentences."""
        review, settings = self._review, self._settings
        base_slope, slope, corpus_slope, intercept = 1.0, USUAL_SLOPE, 0.0, 0.0
        if review.relabel:
            base_slope, slope = settings.new_slope / USUAL_SLOPE, settings.new_slope  # as the SVM weighed the two
        elif is_new:
            slope, intercept = settings.new_slope, settings.new_intercept
        elif self._corpus and review.complete.any():
            slope = corpus_slope = USUAL_SLOPE / 2

        slopes = [base_slope, slope]
        if self._corpus:
            slopes.append(corpus_slope)
        if review.own_columns is not None:
            slopes.append(settings.independent_slope)
        return np.array([*slopes, intercept])
