import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventmine.learning import one_versus_rest
from eventmine.learning.hashing import COLUMNS, Bag, codes, joined, normalised
from eventmine.learning.instance_weighting import instance_weights
from eventmine.learning.linear import Linear
from eventmine.learning.one_versus_rest import Options, Problem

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


def problem(rows, truth, offsets=None):
    size, everywhere = len(rows), np.ones(len(rows), bool)
    truth = np.array(truth, np.int8)[:, None]
    return Problem(
        ("x",), bag_of(rows), np.zeros((size, 0)), truth, np.arange(size) // 3 % 3, ~everywhere, everywhere, offsets
    )


def test_out_of_fold_scores_do_not_know_their_own_instances():
    truth = np.random.default_rng(0).integers(0, 2, 300)
    _, held_out, fitted = one_versus_rest.fit(problem([[str(n)] for n in range(300)], truth), Options(1, 1, True, 3, 0))
    assert np.mean((fitted[:, 0] > 0) == truth) > 0.95
    assert np.mean((held_out[:, 0] > 0) == truth) < 0.6


def test_a_correction_moves_only_what_it_has_evidence_for(tmp_path):
    rows, truth = [["right"], ["wrong"], ["unreviewed"]] * 40, [1, 0, -1] * 40
    linear, _, logits = one_versus_rest.fit(problem(rows, truth, np.full((120, 1), 4.0)), Options(25, 1, True, 3, 0))
    assert logits[0, 0] > 2 > -2 > logits[1, 0]
    assert (bag_of([["unreviewed"]]) @ linear.hashed).nnz == 0

    linear.save(tmp_path / "linear.npz")
    loaded = Linear.load(tmp_path / "linear.npz")
    assert loaded.hashed.shape == (COLUMNS, 1)
    assert (loaded.hashed != linear.hashed).nnz == 0
