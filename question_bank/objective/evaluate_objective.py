import numpy as np
from numpy.random import Generator

from regquiz import Number, Table, Variant, datasets, require
from regquiz.authoring.conventions import Convention

from .._shared.picks import coin, one_of

ROWS = 4


def plan(rng: Generator) -> bool:
    return coin(rng)


def draw(rng: Generator, plan: bool, convention: Convention) -> Variant:
    lasso = plan
    X = datasets.small_integers(rng, (ROWS, 2), -2, 3)
    require(len(set(map(tuple, X.tolist()))) == ROWS and np.ptp(X, axis=0).all(), "the inputs repeat")
    # Halves are exact in binary. Opposite signs make a missing absolute value show.
    w = rng.permutation([rng.integers(3, 8) / 2, -rng.integers(1, 7) / 2])
    w0, lam = one_of(rng, [-3, -2, 2, 3, 4, 5]), float(one_of(rng, [0.5, 1.5, 2, 3, 4, 5]))
    predicted = w0 + X @ w
    y = np.floor(predicted).astype(int) + datasets.small_integers(rng, ROWS, -3, 4)
    r = y - predicted
    require(np.count_nonzero(r) >= ROWS - 1, "too many residuals are zero")
    absolute, squared = float(abs(w).sum()), float(w @ w)
    size, other = (absolute, squared) if lasso else (squared, absolute)

    require((-r != r + w0).all(), "two mistakes give the same residual, but earn different credit")
    residuals = Table(
        r,
        rows=["Residual"],
        columns=[f"Row {i + 1}" for i in range(ROWS)],
        abs_tol=0,
        marks=2,
        mistakes={"reversed": -r, "no_intercept": r + w0},
        credit={"reversed": 0.5},
    )
    rss = Number(
        sum(cell**2 for cell in residuals.answer),
        abs_tol=0,
        mistakes={"mean": r @ r / ROWS, "halved": r @ r / 2, "absolute": abs(r).sum()},
    )
    objective = convention.lasso if lasso else convention.ridge
    rate, divisor = lam / objective.penalty_divisor(ROWS), objective.error_divisor(ROWS)
    penalty = Number(
        rate * size,
        abs_tol=0,
        marks=2,
        mistakes={
            "intercept_charged": rate * (size + (abs(w0) if lasso else w0**2)),
            "other_penalty": rate * other,
            "no_lambda": size if rate != 1 else None,
            "halved": rate * size / 2 if rate != 2 else None,
            "not_squared": None if lasso else rate * squared**0.5,
            "signs_kept": rate * w.sum() if lasso else None,
        },
        credit={"intercept_charged": 0.5, "no_lambda": 0.5, "halved": 0.5},
    )
    total = Number(
        rss.answer / divisor + penalty.answer,
        abs_tol=0,
        mistakes={
            "subtracted": r @ r / divisor - rate * size,
            "whole_rss": r @ r + rate * size if divisor > 1 else None,
        },
    )
    return Variant(
        values={"X": X, "y": y, "w0": w0, "w": w, "lam": lam, "lasso": lasso, "L": objective},
        working={"predicted": predicted, "r": r, "size": size, "error": r @ r, "rate": rate, "divisor": divisor},
        parts={"residuals": residuals, "rss": rss, "penalty": penalty, "total": total},
    )
