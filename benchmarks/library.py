"""What questions are written with: the solver, the kinds of answer, and the helpers for data and follow-through."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import regquiz

LEAST_SECONDS = 0.05  # A quick call is repeated for this long.
LAMBDAS = np.geomspace(0.01, 100, 20)
NOTHING_TO_TIME = {
    "RegquizError",
    "Experiment",  # This and the next only hold what they are given.
    "Variant",
    "fairness.require_fair",  # Only the engine calls it, and `check` times that.
}
_rng = np.random.default_rng(0)
_new_numbers = count(2)


class Group(NamedTuple):
    """`make` turns a size into an input. Each of `calls` is given its function and that input."""

    grows: str
    sizes: tuple[Any, ...]
    make: Callable[[Any], Any]
    calls: dict[str, Callable[[Any, Any], object]]


class Regression(NamedTuple):
    X: np.ndarray
    y: np.ndarray


def _regression(shape: tuple[int, int]) -> Regression:
    rows, features = shape
    X, y, _ = regquiz.datasets.sparse_linear(_rng, rows, features, min(features, 5), correlation=0.7)
    return Regression(X, y)


def _folds(data: Regression) -> np.ndarray:
    return np.arange(len(data.y)) % 5


def _values(size: int) -> list[float]:
    return _rng.permutation(np.arange(1.0, size + 1)).tolist()


def _names(size: int) -> list[str]:
    return [f"x{number}" for number in range(size)]


def _typed(values: list[Any]) -> str:
    return ", ".join(map(str, values))


def _formula(formula: Any, terms: int) -> object:
    """A new one each time, so that no cache can help."""
    parts = [f"{next(_new_numbers)}*a/(b+{term})" for term in range(terms)]
    return formula(" + ".join(parts), symbols=["a", "b"], positive=["b"]).mark(" + ".join(reversed(parts)))


def _table(table: Any, values: list[float]) -> object:
    rows = np.reshape(values, (-1, 2))
    return table(rows, rows=_names(len(rows)), columns=["a", "b"]).mark([str(value) for value in values])


def _matching(matching: Any, names: list[str]) -> object:
    return matching({f"Plot {name}": name for name in names}, options=names).mark(names)


GROUPS = [
    Group(
        "12 × 4 and 2,000 × 100",
        ((12, 4), (2000, 100)),
        _regression,
        {
            "solver.least_squares": lambda solve, data: solve(*data),
            "solver.ridge": lambda solve, data: solve(*data, 3),
            "solver.lasso": lambda solve, data: solve(*data, 3),
            "solver.elastic_net": lambda solve, data: solve(*data, 3, 1),
            "solver.ridge_grid": lambda solve, data: solve(*data, LAMBDAS),
            "solver.lasso_grid": lambda solve, data: solve(*data, LAMBDAS),
            "solver.lasso_path": lambda solve, data: solve(*data),
            "solver.lambda_max": lambda solve, data: solve(*data),
            "solver.validation_error": lambda errors, data: errors(*data, *data, LAMBDAS),
            "solver.fold_errors": lambda errors, data: errors(*data, _folds(data), LAMBDAS),
            "solver.kfold_error": lambda errors, data: errors(*data, _folds(data), LAMBDAS, "lasso"),
            "solver.effective_df": lambda find, data: find(data.X, 3),
            "solver.leverages": lambda find, data: find(data.X, 3),
            "solver.scaling": lambda find, data: find(data.X),
            "solver.standardize": lambda find, data: find(data.X),
            "solver.soft_threshold": lambda cut, data: cut(data.X, 1),
            "solver.polynomial_features": lambda powers, data: powers(data.X[:, 0], data.X.shape[1]),
            "datasets.rounded": lambda rounded, data: rounded(data.X, 1),
            "datasets.normal": lambda normal, data: normal(_rng, *data.X.shape),
            "datasets.small_integers": lambda integers, data: integers(_rng, data.X.shape),
            "datasets.sparse_linear": lambda linear, data: linear(_rng, *data.X.shape),
        },
    ),
    Group(
        "12 × 4 and 1,000 × 30",
        ((12, 4), (1000, 30)),
        _regression,
        {"solver.leave_one_out_error": lambda errors, data: errors(*data, LAMBDAS)},
    ),
    Group(
        "4 × 2 and 100 × 15",
        ((4, 2), (100, 15)),
        _regression,
        {
            "solver.exact.ridge": lambda solve, data: solve(*data, 3),
            "solver.exact.ridge_slope": lambda solve, data: solve(data.X[:, 0], data.y, 3),
            "solver.exact.dot": lambda dot, data: dot(data.X[:, 0], data.y),
            "solver.exact.vector": lambda vector, data: vector(data.y),
            "solver.exact.matrix": lambda matrix, data: matrix(data.X),
            "solver.exact.rank": lambda rank, data: rank(data.X),
        },
    ),
    Group(
        "2 × 2 and 20 × 20",
        (2, 20),
        lambda size: _regression((size, size)),
        {
            "solver.exact.solve": lambda solve, data: solve(*data),
            "solver.exact.inverse": lambda invert, data: invert(data.X),
            "solver.exact.determinant": lambda find, data: find(data.X),
        },
    ),
    Group(
        "made and sampled at 10 and 10,000 points",
        (10, 10_000),
        int,
        {
            "datasets.polynomial_curve": lambda curve, points: curve(_rng).sample(_rng, points, x_decimals=5),
            "datasets.smooth_curve": lambda curve, points: curve(_rng).sample(_rng, points, x_decimals=5),
        },
    ),
    Group(
        "4 and 1,000 values",
        (4, 1000),
        _values,
        {
            "carry.largest": lambda find, values: find(*values),
            "carry.smallest": lambda find, values: find(*values),
            "carry.apply": lambda apply, values: apply("max", *values),
            "carry.position_of_least": lambda find, values: find(values),
            "carry.position_of_greatest": lambda find, values: find(values),
            "carry.pick": lambda pick, values: pick(1, values),
            "fairness.clear_winner": lambda find, values: find(values),
            "fairness.require_away_from_knots": lambda require, values: require(0.5, values),
            "shuffled": lambda shuffled, values: shuffled(_rng, dict.fromkeys(values, "An option")),
        },
    ),
    Group(
        "made and marked, 2 and 50 numbers",
        (2, 50),
        _values,
        {
            "Vector": lambda vector, values: vector(values).mark(_typed(values)),
            "Table": _table,
            "Code": lambda code, values: code(values, "fit", {"X": np.outer(values, values)}).mark(_typed(values)),
        },
    ),
    Group(
        "made and marked, 3 and 26 options",
        (3, 26),
        _names,
        {
            "Choice": lambda choice, names: choice(names[-1], options=names).mark(names[-1]),
            "Selection": lambda selection, names: selection(names[::2], options=names).mark(_typed(names[::2])),
            "Ordering": lambda ordering, names: ordering(names[::-1], options=names).mark(_typed(names[::-1])),
            "Matching": _matching,
        },
    ),
    Group(
        "made and marked, typed as a sum of 1 and 20 terms",
        (1, 20),
        int,
        {
            "Number": lambda number, terms: number(terms / 7).mark(" + ".join(["1/7"] * terms)),
            "Integer": lambda integer, terms: integer(terms).mark(" + ".join(["1"] * terms)),
            "Formula": _formula,
        },
    ),
    Group(
        "one number",
        (2.7,),
        float,
        {
            **dict.fromkeys(
                ["carry.lift", "carry.sqrt", "carry.ln", "carry.exp", "carry.sign"], lambda apply, value: apply(value)
            ),
            "carry.shrink": lambda shrink, value: shrink(value, 1),
            "fairness.by_hand": lambda by_hand, value: by_hand(value),
            "fairness.require": lambda require, value: require(value, "it is zero"),
            "require": lambda require, value: require(value, "it is zero"),
            "solver.exact.fraction": lambda fraction, value: fraction(value),
            "solver.exact.soft_threshold": lambda cut, value: cut(value, 1),
        },
    ),
]
FUNCTIONS = {name for group in GROUPS for name in group.calls}


def timings(_: Path) -> Iterator[tuple[str, float, float | None]]:
    for group in GROUPS:
        inputs = [group.make(size) for size in group.sizes]
        for name, call in group.calls.items():
            small, *large = (_seconds(partial(call, attrgetter(name)(regquiz), each)) for each in inputs)
            yield f"`{name}()`: {group.grows}", small, large[0] if large else None


def _seconds(call: Callable[[], object]) -> float:
    """The quickest of several calls."""
    times: list[float] = []
    spent = 0.0
    while spent < LEAST_SECONDS or len(times) < 2:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
        spent += times[-1]
    return min(times)
