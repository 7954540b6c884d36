import numpy as np
import pytest
from numpy.random import default_rng

from regquiz.authoring import datasets
from regquiz.errors import RegquizError


def assert_as_printed(values, decimals):
    for value in values.ravel().tolist():
        assert float(f"{value:.{decimals}f}") == value
        assert repr(value) != "-0.0"


@pytest.mark.parametrize("seed", range(30))
def test_samples_are_rounded_distinct_and_inside(seed):
    rng = default_rng(seed)
    curve = (datasets.smooth_curve if seed % 2 else datasets.polynomial_curve)(rng, low=-1.1, high=2.3)
    train = curve.sample(rng, 12, x_decimals=1, y_decimals=0)
    held = curve.sample(rng, 15, x_decimals=1, inside=train.x)
    for x in (train.x, held.x):
        assert_as_printed(x, 1)
        assert (np.diff(x) > 0).all()
    assert_as_printed(train.y, 0)
    assert -1.1 <= train.x[0] < held.x[0] < held.x[-1] < train.x[-1] <= 2.3
    assert not set(train.x) & set(held.x)


def test_curves_have_their_degree_amplitude_and_noise():
    rng = default_rng(0)
    curve = datasets.polynomial_curve(rng, degree=4, noise=0.5, low=0, high=9)
    assert abs(np.diff(curve(np.arange(9)), 4)).min() > 0.01
    assert np.diff(curve(np.arange(9)), 5) == pytest.approx(0, abs=1e-9)
    x, y = curve.sample(rng, 5000, x_decimals=3)
    assert np.std(y - curve(x)) == pytest.approx(0.5, rel=0.05)
    wave = datasets.smooth_curve(rng, amplitude=4)(np.linspace(-1, 1, 999))
    assert abs(wave).max() == pytest.approx(4, rel=1e-3)
    with pytest.raises(RegquizError, match="more decimals"):
        curve.sample(rng, 11, x_decimals=0)


def test_sparse_linear():
    X, y, weights = datasets.sparse_linear(default_rng(1), 8000, 5, 2, correlation=0.6, noise=2, intercept=7)
    assert np.count_nonzero(weights) == 2
    assert np.cov(X.T)[0] == pytest.approx(0.6 ** np.arange(5), abs=0.05)
    assert (np.mean(y - X @ weights), np.std(y - X @ weights)) == pytest.approx((7, 2), abs=0.1)
    assert_as_printed(np.c_[X, y], 2)
    assert np.array_equal(datasets.sparse_linear(default_rng(2)).y, datasets.sparse_linear(default_rng(2)).y)


def test_small_integers():
    rng = default_rng(0)
    assert sorted(datasets.small_integers(rng, 6, distinct=True, zero=False)) == [-3, -2, -1, 1, 2, 3]
    assert set(datasets.small_integers(rng, (20, 5), 0, 2).ravel()) == {0, 1, 2}
    with pytest.raises(RegquizError, match="Widen"):
        datasets.small_integers(rng, 8, distinct=True)


def test_a_sample_of_a_table_keeps_rows_and_names_together():
    table = datasets.Dataset(tuple("abcde"), "price", 10.0 * np.arange(9)[:, None] + np.arange(5), np.arange(9.0))
    samples = [table.sample(default_rng(seed), 4, 3) for seed in range(20)]
    for sample in samples:
        columns = ["abcde".index(name) for name in sample.features]
        assert columns == sorted(set(columns))
        assert len(set(sample.y)) == 4
        assert np.array_equal(sample.X, 10 * sample.y[:, None] + columns)
    assert len({sample.features for sample in samples}) > 4
    for size, remedy in (((10, 3), "Add rows"), ((4, 6), "Add feature columns")):
        with pytest.raises(RegquizError, match=remedy):
            table.sample(default_rng(0), *size)
