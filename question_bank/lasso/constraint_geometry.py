from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Variant, carry, require, shuffled
from regquiz.authoring.conventions import Convention
from regquiz.authoring.datasets import Floats
from regquiz.authoring.plots import Axis, Guide, Layer, Note, Plot, Points, Region

from .._shared.mistakes import arising
from .._shared.names import numbered
from .._shared.picks import in_random_order, plus_or_minus
from .._shared.plotting import NEUTRAL, circle, ellipse

PENALTIES = {0.5: r"$\sqrt{|w_1|} + \sqrt{|w_2|}$", 1.0: "$|w_1| + |w_2|$", 2.0: "$w_1^2 + w_2^2$"}
LETTERS = ["P", "Q", "R", "S"]
# The marked points, in order: the tips on the w₁ and w₂ axes, a point between them, and least squares.
BETWEEN, CENTRE = 2, 3
ZEROED_AT = [1, 0, 2, 2]  # for each point, the weight that is zero there: 0 is w₁, 1 is w₂ and 2 is neither
CIRCLE = circle(161)
RADIUS, LOW, HIGH = 2, -2.6, 6.0
DESIGNS = 40  # bowls drawn at once, since few touch the region clearly at the planned point


class Plan(NamedTuple):
    q: float
    contact: int


def plan(rng: Generator) -> Plan:
    # The diamond is sometimes met on an edge. These shares keep every answer near one in three.
    cases = [(0.5, 0), (0.5, 1), (1.0, 0), (1.0, 1), (1.0, BETWEEN), (2.0, BETWEEN)]
    return Plan(*cases[rng.choice(len(cases), p=[0.155, 0.155, 0.15, 0.15, 0.08, 0.31])])


def _bowl(rng: Generator, points: Floats, contact: int, normal: Floats, boundary: Floats) -> tuple[Floats, Floats]:
    """A centre and a matrix A such that ‖A(w − centre)‖ is 1 at the contact, and clearly more at other points."""
    turn, ratio = rng.uniform(0, np.pi, DESIGNS), rng.uniform(1.4, 2.3, DESIGNS)
    cos, sin = np.cos(turn), np.sin(turn)
    A = np.array([[cos, sin], [-ratio * sin, ratio * cos]]).transpose(2, 0, 1)
    step = np.linalg.inv(A.transpose(0, 2, 1) @ A) @ normal
    step *= rng.uniform(1.6, 2.8, (DESIGNS, 1)) / np.linalg.norm(step, axis=1, keepdims=True)
    A /= np.linalg.norm(A @ step[..., None], axis=1, keepdims=True)
    centres = points[contact] + step

    def levels(places: Floats) -> Floats:
        return np.asarray(np.linalg.norm((places - centres[:, None]) @ A.transpose(0, 2, 1), axis=2))

    reach = centres + np.linalg.norm(np.linalg.inv(A), axis=2)
    good = (centres.min(axis=1) > 0.7) & (reach.max(axis=1) < HIGH - 0.2) & (levels(boundary).min(axis=1) > 0.9999)
    good &= levels(np.delete(points, contact, axis=0)).min(axis=1) > 1.15
    require(good.any(), "no bowl touches the region clearly at the planned point")
    return centres[good.argmax()], A[good.argmax()]


def draw(rng: Generator, plan: Plan, convention: Convention) -> Variant:
    q, contact = plan
    boundary = RADIUS * np.sign(CIRCLE) * abs(CIRCLE) ** (2 / q)
    share = rng.uniform(0.35, 0.65)
    points = RADIUS * np.array([[1, 0], [0, 1], [share ** (1 / q), (1 - share) ** (1 / q)]])
    # At a tip, the normal is well inside the range that the corner can resist.
    lean = rng.uniform(0.1, 0.55)
    normal = np.array([[1, lean], [lean, 1], points[BETWEEN] ** (q - 1)][contact])
    centre, A = _bowl(rng, points, contact, normal, boundary)
    nearest = int(np.linalg.norm(points[:BETWEEN] - centre, axis=1).argmin())

    flip = np.array([plus_or_minus(rng), plus_or_minus(rng)])
    marked = np.vstack([points, centre]) * flip
    letters = in_random_order(rng, LETTERS)
    ring = ellipse(A, 81)
    layers: list[Layer] = [Region(*boundary.T), Guide([-HIGH, HIGH, np.nan, 0, 0], [0, 0, np.nan, -HIGH, HIGH])]
    layers += [Guide(*((centre + size * ring) * flip).T) for size in (0.5, 1, 1.5)]
    tips = marked * (1.14 if q == 2 else 1)  # a disc's edge would run through a letter set beside its tip
    layers += [
        Points(marked[:, 0], marked[:, 1], style=NEUTRAL),
        Note(tips[0, 0], 0, letters[0], "below" if flip[1] > 0 else "above"),
        Note(0, tips[1, 1], letters[1], "left" if flip[0] > 0 else "right"),
        Note(marked[2, 0], marked[2, 1], letters[2], "left" if (flip[0] > 0) == (q >= 1) else "right"),
        Note(marked[3, 0], marked[3, 1], letters[3]),
    ]
    x, y = (
        Axis(label, (LOW, HIGH) if sign > 0 else (-HIGH, -LOW)) for label, sign in zip(("w₁", "w₂"), flip, strict=True)
    )

    wrong_point = {"least_squares": letters[CENTRE], "nearest_corner": letters[nearest]}
    point = Choice(letters[contact], options=LETTERS, marks=2, mistakes=arising(letters[contact], wrong_point))
    weights = [*numbered(convention.weight, 2), "neither"]
    zeroed = Choice(
        carry.pick(point.answer, [ZEROED_AT[letters.index(letter)] for letter in LETTERS]),
        options=weights,
        mistakes={"axes_swapped": weights[contact] if contact != BETWEEN else None},
    )
    return Variant(
        working={"q": q, "contact": contact, "centre": letters[CENTRE], "at": marked[contact]},
        parts={"penalty": Choice(q, options=shuffled(rng, PENALTIES)), "point": point, "zeroed": zeroed},
        plots={"picture": Plot(layers, x, y, shape="square")},
    )
