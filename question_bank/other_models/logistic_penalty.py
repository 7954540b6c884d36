from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from regquiz import Integer, Variant, datasets, require
from regquiz.authoring.plots import Axis, Curve, Plot, Points

from .._shared.plotting import NEUTRAL

POINTS, LEAST_GAP = 14, 1.2
MOST_ERRORS = 4


class Plan(NamedTuple):
    charged: int  # the weight that is penalised: 1 or 2
    errors: int


def plan(rng: Generator) -> Plan:
    return Plan(int(rng.integers(1, 3)), int(rng.integers(1, MOST_ERRORS + 1)))


def best_cut(values: datasets.Integers, positive: NDArray[np.bool_]) -> tuple[int, float, bool]:
    """The fewest errors of a threshold on one coordinate, that threshold, and whether class 1 lies beyond it."""
    cuts = np.arange(POINTS + 1) + 0.5
    wrong = ((values > cuts[:, None]) != positive).sum(axis=1)
    at = int(np.minimum(wrong, POINTS - wrong).argmin())
    return int(min(wrong[at], POINTS - wrong[at])), float(cuts[at]), bool(2 * wrong[at] < POINTS)


def draw(rng: Generator, plan: Plan) -> Variant:
    # No two points share a row or a column of the grid, so none need lie on a boundary.
    points = np.column_stack([np.arange(POINTS), rng.permutation(POINTS)]) + 1
    angle = rng.uniform(0, 2 * np.pi)
    along = points @ [np.cos(angle), np.sin(angle)]
    middle = np.sort(along)[POINTS // 2 - 2 : POINTS // 2 + 2]
    gaps = np.diff(middle)
    require(gaps.max() > LEAST_GAP, "the classes are not plainly separable")
    positive = along > middle[gaps.argmax()]

    free = 2 if plan.charged == 1 else 1
    errors, cut, beyond = best_cut(points[:, free - 1], positive)
    require(errors == plan.errors, "the count is not the planned one")
    other = best_cut(points[:, plan.charged - 1], positive)[0]
    wrong = ((points[:, free - 1] > cut) == beyond) != positive

    ends = (0, POINTS + 1)
    axes = [Axis(name, limits=ends, ticks=range(POINTS + 1)) for name in ("x₁", "x₂")]
    classes = [
        Points(points[chosen, 0], points[chosen, 1], name, style=style)
        for style, (name, chosen) in enumerate({"class 0": ~positive, "class 1": positive}.items())
    ]
    line = Curve([cut, cut], ends, style=NEUTRAL) if free == 1 else Curve(ends, [cut, cut], style=NEUTRAL)
    count = Integer(errors, marks=2, mistakes={"axes_swapped": other, "unpenalised": 0 if other else None})
    return Variant(
        values={"charged": plan.charged, "size": POINTS},
        working={"free": free, "cut": cut, "beyond": beyond, "wrong": points[wrong].tolist()},
        parts={"errors": count},
        plots={
            "points": Plot(classes, axes[0], axes[1], shape="square"),
            "boundary": Plot([*classes, line], axes[0], axes[1], shape="square"),
        },
    )
