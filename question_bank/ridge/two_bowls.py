import math
from fractions import Fraction

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from regquiz import Choice, Variant, Vector, carry, datasets, require
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Guide, Layer, Plot, Points
from regquiz.solver import exact

from .._shared.matrices import determinant_and_adjugate
from .._shared.picks import coin, one_of
from .._shared.plotting import NEUTRAL, circle, ellipse
from .._shared.strengths import STATED_ROWS, printed_strength

ON, OFF = "Yes", "No"
VISIBLE_GAP = 0.18  # between the fractions that the two weights keep
SAME_SHARE = Fraction(1, 50)  # typed fractions this close differ only by rounding
CONTOUR_POINTS = 49


def plan(rng: Generator) -> tuple[bool, bool]:
    """Whether the minimum is on the segment, and whether the bowl is tilted, so that its look is no clue."""
    return coin(rng), int(rng.integers(4)) > 0


def bowl(rng: Generator, on: bool, tilted: bool) -> tuple[datasets.Integers, datasets.Integers]:
    """XᵀX and the least-squares point. A minimum on the segment needs that point to be an eigenvector."""
    direction = np.array(one_of(rng, [(1, 1), (1, 2), (2, 1)])) * rng.choice([-1, 1], 2)
    ols = direction * int(rng.integers(2, 7 if abs(direction).max() == 1 else 4))
    if not on:
        a, d = rng.integers(2, 13, 2)
        b = one_of(rng, [-4, -3, -2, -1, 1, 2, 3, 4]) if tilted else 0
        require(b * b < 0.7 * a * d, "the bowl is too narrow to draw")
        return np.array([[a, b], [b, d]]), ols
    axis = direction if coin(rng) else direction[::-1] * [1, -1]
    roundness = int(rng.integers(2, 10))
    stretch = int(rng.integers(1, 3)) if tilted else 0
    return roundness * np.eye(2, dtype=int) + stretch * np.outer(axis, axis), ols


def contours(gram: datasets.Integers, ols: datasets.Integers, on_error: ArrayLike, radius: float) -> list[Layer]:
    """The RSS contour through a point and the penalty contour of this radius, each with another inside it."""
    offset = np.asarray(on_error) - ols
    error = ellipse(np.linalg.cholesky(gram).T, CONTOUR_POINTS) * np.sqrt(offset @ gram @ offset)
    penalty = radius * circle(CONTOUR_POINTS)
    layers: list[Layer] = []
    for size, named in ((1, True), (0.5, False)):
        (x, y), (u, v) = (ols + size * error).T, (size * penalty).T
        layers += [Curve(x, y, "RSS" if named else "", style=0), Curve(u, v, "penalty" if named else "", style=1)]
    return layers


def plot(layers: list[Layer], ols: datasets.Integers) -> Plot:
    layers = [*layers, Points([0, ols[0]], [0, ols[1]], style=NEUTRAL)]
    low, high = (
        np.array([[extreme(np.asarray(layer.x)), extreme(np.asarray(layer.y))] for layer in layers])
        for extreme in (np.min, np.max)
    )
    centre, half = (low.min(axis=0) + high.max(axis=0)) / 2, 0.54 * (high.max(axis=0) - low.min(axis=0)).max()
    x, y = (Axis(name, (at - half, at + half)) for name, at in zip(("w₁", "w₂"), centre, strict=True))
    return Plot(layers, x, y, shape="square")


def draw(rng: Generator, plan: tuple[bool, bool], convention: Convention) -> Variant:
    on, tilted = plan
    gram, ols = bowl(rng, on, tilted)
    lam = int(rng.integers(2, 11))
    xy, A = gram @ ols, gram + lam * np.eye(2, dtype=int)
    w = exact.solve(A, xy)
    shares = [weight / int(start) for weight, start in zip(w, ols, strict=True)]
    require(min(shares) > 0.1 and max(shares) < 0.92, "a weight is hardly shrunk, or nearly zero")
    require(on or abs(shares[0] - shares[1]) > VISIBLE_GAP, "the departure from the segment is too small to see")
    det, adjugate = determinant_and_adjugate(A)

    right_side = Vector(xy, abs_tol=0, mistakes={"penalised": A @ ols})
    minimum = Vector(
        adjugate @ right_side.answer / det,
        marks=2,
        mistakes={
            "common_factor": ols / (1 + lam),
            "midpoint": ols / 2,
            "diagonal": ols * gram.diagonal() / A.diagonal() if tilted else None,
        },
    )
    kept = Vector(minimum.answer / ols, mistakes={"removed": [1 - share for share in shares]})
    gap = abs(kept.answer[0] - kept.answer[1])
    segment = Choice(carry.position_of_least([gap, SAME_SHARE]), options=[ON, OFF])

    point = [float(weight) for weight in w]
    found: list[Layer] = [Guide([0, ols[0]], [0, ols[1]]), Points(point[:1], point[1:], "ridge", style=2)]
    return Variant(
        values={
            "gram": gram,
            "ols": ols,
            "lam": printed_strength(convention.ridge, lam, STATED_ROWS),
            "rows": STATED_ROWS,
        },
        working={"xy": xy, "A": A, "det": det, "adjugate": adjugate, "w": w, "shares": shares, "on": on}
        | {"plain": lam},
        parts={"right_side": right_side, "minimum": minimum, "kept": kept, "segment": segment},
        plots={
            "bowls": plot(contours(gram, ols, 0.7 * ols, 0.3 * math.hypot(*ols)), ols),
            "touching": plot([*contours(gram, ols, point, math.hypot(*point)), *found], ols),
        },
    )
