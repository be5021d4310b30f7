from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

from eventmine.learning import correction, one_versus_rest, relabelling
from eventmine.learning.correction import ReviewedInstances
from eventmine.learning.hashing import COLUMNS, Bag, codes, joined, normalised
from eventmine.learning.instance_weighting import TargetCorpus, instance_weights
from eventmine.learning.linear import Linear
from eventmine.learning.one_versus_rest import Options
from eventmine.learning.problem import NO, UNKNOWN, UNREVIEWED, YES, Problem
from eventmine.learning.solvers import MixedMatrix, fit_bounded, fit_bounded_with_folds, hinges

counts = st.integers(1, 200)


def weights_by_kind(target_yes, target_no, source_yes, source_no):
    sizes = [target_yes, target_no, source_yes, source_no]
    weights = instance_weights(
        np.repeat([True, False, True, False], sizes), np.repeat([False, False, True, True], sizes)
    )
    return np.split(weights, np.cumsum(sizes)[:-1])


@given(counts, counts, counts, counts)
def test_instance_weights_satisfy_equation_1(a, b, c, d):
    target_yes, target_no, source_yes, source_no = weights_by_kind(a, b, c, d)
    assert set(target_no) == {1}
    assert set(target_yes) == set(source_yes)
    assert source_no.sum() == pytest.approx(source_yes.sum())
    assert source_no.sum() / source_yes.sum() == pytest.approx(target_no.sum() / target_yes.sum())


def test_a_source_with_only_rejections_is_heard():
    assert set(weights_by_kind(5, 50, 0, 7)[3]) == {1}


def test_a_class_that_only_the_source_has_is_balanced_there():
    _, _, source_yes, source_no = weights_by_kind(0, 0, 4, 40)
    assert source_yes.sum() == pytest.approx(source_no.sum()) == 40


def bag_of(rows, name="word"):
    bag = Bag(len(rows))
    owners = np.array([row for row, words in enumerate(rows) for _ in words], np.int64)
    bag.add(name, codes(word for words in rows for word in words), rows=owners)
    return bag.matrix()


def lengths(matrix):
    return np.sqrt(np.asarray(matrix.multiply(matrix).sum(axis=1))).ravel()


@given(st.lists(st.lists(st.text(max_size=3), min_size=1, max_size=8), min_size=1, max_size=5))
def test_rows_have_length_one_per_function_and_overall(rows):
    groups = {"a": bag_of(rows, "a"), "b": bag_of([row[:1] for row in rows], "b")}
    assert groups["a"].shape == (len(rows), 2**20)
    assert lengths(groups["a"]) == pytest.approx(1)
    assert lengths(joined(normalised(groups).values())) == pytest.approx(1)


def test_hashing_is_part_of_the_model_format():
    assert bag_of([["binds"], ["é😀"]]).indices.tolist() == [364000, 371470]


def problem(rows, truth):
    return Problem(("x",), bag_of(rows), np.zeros((len(rows), 0)), np.array(truth, np.int8)[:, None])


def folds(size):
    return np.arange(size) * 3 // size


def test_out_of_fold_scores_do_not_know_their_own_instances():
    truth = np.random.default_rng(0).integers(0, 2, 300)
    unique = problem([[str(n)] for n in range(300)], truth)
    _, held_out, fitted = one_versus_rest.fit(unique, folds(300), np.zeros(300, bool), Options(1, 1, True, 3, 0))
    assert np.mean((fitted[:, 0] > 0) == truth) > 0.95
    assert np.mean((held_out[:, 0] > 0) == truth) < 0.6


@given(st.integers(0, 10_000))
def test_the_bounded_solver_finds_the_svm_that_liblinear_finds(seed):
    random = np.random.default_rng(seed)
    features = bag_of(random.integers(0, 40, (80, 6)).astype(str).tolist())
    features = features[:, np.unique(features.indices)]
    positive, weights = np.arange(80) < 20, random.uniform(0.1, 3, 80)
    svm = LinearSVC(tol=1e-8, fit_intercept=False).fit(features, positive, sample_weight=weights)
    split = MixedMatrix(features[:, :-5], features[:, -5:].toarray())
    assert fit_bounded(split, hinges(positive), weights) == pytest.approx(svm.coef_[0], abs=0.1)


def test_a_fit_without_a_fold_forgets_that_fold_although_it_starts_from_the_whole():
    positive = np.random.default_rng(0).integers(0, 2, 300).astype(bool)
    features = bag_of([[str(n), f"class {n % 7}"] for n in range(300)])
    features = MixedMatrix.of(features[:, np.unique(features.indices)])
    fold, weights = np.arange(300) < 60, np.full(300, 1.5)
    whole, without = fit_bounded_with_folds(features, hinges(positive), weights, [fold])
    assert np.mean((features @ whole > 0) == positive) > 0.95
    assert without == pytest.approx(fit_bounded(features, hinges(positive), weights * ~fold), abs=0.1)


def corrected(rows, truth, trust=1.0, complete=True, target=None):
    """A correction to a model that gives every instance log-odds of 4, and its log-odds for other words."""
    size = len(rows)
    review = ReviewedInstances(
        np.full((size, 1), 4.0),
        np.array([False]),
        np.full(size, complete),
        np.full((size, 1), UNREVIEWED),
        folds(size),
        3,
        trust,
    )
    linear, _ = correction.fit(problem(rows, truth), review, target)
    return linear, lambda *words: 4 + (bag_of([words]) @ linear.hashed).sum() + linear.bias[0]


def test_a_correction_moves_only_what_it_has_evidence_for(tmp_path):
    linear, logit = corrected([["right"], ["wrong"], ["impossible"]] * 40, [YES, NO, UNKNOWN] * 40)
    assert logit("right") > 2 > -2 > logit("wrong")
    assert (bag_of([["impossible"]]) @ linear.hashed).nnz == 0

    linear.save(tmp_path / "linear.npz")
    loaded = Linear.load(tmp_path / "linear.npz")
    assert loaded.hashed.shape == (COLUMNS, 1)
    assert (loaded.hashed != linear.hashed).nnz == 0


def test_a_base_that_is_right_on_words_that_the_corrections_lack_is_given_its_due(tmp_path):
    # Each instance has a word of its own, so only the base's timid log-odds hold out of fold.
    right = np.arange(300) % 4 == 0
    base_logits = np.where(right, 0.5, -0.5)[:, None]
    review = ReviewedInstances(
        base_logits, np.array([False]), np.full(300, True), np.full((300, 1), UNREVIEWED), folds(300), 3, 1.0
    )
    instances = problem([[str(number)] for number in range(300)], np.where(right, YES, NO))

    def on_unseen_words(review):
        correction.fit(instances, review)[0].save(tmp_path / "linear.npz")
        linear = Linear.load(tmp_path / "linear.npz")
        return (linear.start(np.array([[0.5], [-0.5]])) + linear.bias).ravel()

    assert on_unseen_words(review)[0] < 0
    likely, unlikely = on_unseen_words(replace(review, rescale_base=True))
    assert likely > 1 > -1 > unlikely


def test_what_a_curator_always_rejects_is_overruled_however_little_else_is_trusted():
    rows = [["verb", "always"], ["verb", "sometimes"], ["verb", "sometimes"], ["verb", "never"]] * 15
    _, logit = corrected(rows, [NO, NO, UNREVIEWED, UNREVIEWED] * 15, trust=0.2, complete=False)
    assert logit("verb", "always") < -2
    assert 3 < logit("verb", "sometimes") < logit("verb", "never") == pytest.approx(4, abs=0.3)


def test_rejections_in_one_passage_are_no_convention():
    _, logit = corrected([["here"]] * 20 + [["else"]] * 40, [NO] * 20 + [UNREVIEWED] * 40, trust=0.2, complete=False)
    assert 2 < logit("here") < 4


def test_a_target_corpus_defends_the_features_that_it_relies_on():
    truth = [YES] * 100 + [NO] * 100
    target = TargetCorpus(problem([["shared"]] * 100 + [["other"]] * 100, truth), np.repeat([3.0, -3.0], 100)[:, None])
    source = bag_of([["shared", "own"]] * 20)
    columns = np.array([bag_of([[word]]).indices[0] for word in ("shared", "own")])
    [(shared, own)] = target.fit("x", source, hinges(np.zeros(20, bool), 1.0), columns, [np.ones(20, bool)])
    assert own < -1 and own / 10 < shared <= 0


def test_a_base_label_is_shared_out_as_it_was_seen_to_be_used():
    # The base has "kept", "moved" and "rare". The curator calls every "moved" a "new", and never meets a "rare".
    logits = np.array([[5.0, -9, -9, np.nan], [-9, 5, -9, np.nan]] * 20)
    truth = np.array([[YES, NO, NO, NO], [NO, NO, NO, YES]] * 20)
    found = relabelling.shares(logits, truth, np.ones(40, bool), prior=2)
    assert found == pytest.approx(np.array([[1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0.7, 0], [0, 0, 0, 0]]), abs=0.1)


def test_a_field_that_refuses_the_common_labels_is_presumed_to_refuse_a_rare_one():
    # The base has three common labels, and a fourth that the curator never meets.
    logits = np.tile(np.where(np.eye(3, 4), 5.0, -9), (20, 1))
    complete = np.ones(60, bool)
    refused = relabelling.shares(logits, np.full((60, 4), NO), complete, prior=2)
    kept = relabelling.shares(logits, np.where(logits > 0, YES, NO), complete, prior=2)
    assert refused[3, 3] < 0.3 and kept[3, 3] > 0.99
