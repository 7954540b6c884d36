"""Lasso weights at points of the path: in doubles when the optimality conditions vouch for them, else precisely."""

import numpy as np

from regquiz.solver import precise
from regquiz.solver.design import Design, Problem
from regquiz.solver.errors import NonUniqueSolution, SolverError
from regquiz.solver.fits import Grid
from regquiz.solver.homotopy import Segment, Stalled, Ties, follow
from regquiz.solver.inputs import EPSILON, LARGEST, Floats

# The estimated error must be this small relative to each surviving weight, and relative to the largest.
EACH_WEIGHT = 1e-5
ALL_WEIGHTS = 1e-9
# A λ this close to a knot, relatively, is that knot: a knot cannot be written exactly as a double.
SAME_KNOT = 1e-12


def solve(problem: Problem, l2: float, lambdas: Floats | None) -> Grid:
    """The fits at the given positive lambdas, or at every knot if there are none."""
    design = Design(problem)
    if not design.A.size:
        lambdas = np.zeros(1) if lambdas is None else lambdas
        return Grid(lambdas, *design.restore(np.zeros((len(lambdas), 0))))
    try:
        with np.errstate(all="ignore"):  # Infinities and NaNs fail the check.
            return _in_doubles(design, l2, lambdas)
    except Stalled:
        pass
    try:
        return _in_high_precision(problem, l2, lambdas)
    except Stalled:
        raise SolverError(
            "The lasso path is decided by rounding errors in the data. Round the data or drop near-copies of columns."
        ) from None


def first(problem: Problem) -> float:
    """The largest knot."""
    design = Design(problem)
    largest = np.abs(design.y @ design.A).max(initial=0)
    if EPSILON * design.y_size * design.sizes.max(initial=0) <= SAME_KNOT / 10 * largest:
        return 2 * float(largest)
    with precise.precisely(problem) as high:
        design = high.design
        correlations = np.abs(design.y @ design.A)
        return 2 * float(correlations[correlations > high.negligible * design.y_size * design.sizes].max(initial=0))


def _segments(design: Design, l2: float, lowest: float, ties: Ties | None = None) -> list[Segment]:
    A = design.A

    def column(j: int) -> Floats:
        products: Floats = A[:, j] @ A
        products[j] += l2
        return products

    segments = []
    for segment in follow(column, design.y @ A, A.shape[1] if l2 else design.greatest_rank, ties):
        segments.append(segment)
        if segment.bottom < lowest:
            break
    return segments


def _containing(segments: list[Segment], levels: Floats) -> list[Segment]:
    return [next(segment for segment in segments if segment.bottom <= level) for level in levels]


def _in_doubles(design: Design, l2: float, lambdas: Floats | None) -> Grid:
    segments = _segments(design, l2, 0 if lambdas is None else lambdas.min() / 2)
    if lambdas is None:
        levels = np.array([segment.bottom for segment in segments], np.float64)
    else:
        levels = lambdas / 2
        segments = _containing(segments, levels)
    _, _, signs, starts, slopes, events, inflations = map(np.array, zip(*segments, strict=True))
    t = levels[:, None]
    tight = signs != 0  # Where the correlation should equal the level.
    alive = tight.copy()
    if lambdas is None:
        knots = np.arange(len(levels) - 1)
        tight[knots, events[:-1]], alive[knots, events[:-1]] = True, False
    weights = np.where(alive, starts - t * slopes, 0.0)

    # Check the optimality conditions from the data, with every column at unit length. `defect` is how far they may be
    # from holding, `error` how far that can move a weight, and `doubt` how far it can move a correlation.
    A = design.A
    lengths = np.sqrt((A * A).sum(axis=0) + l2)
    correlations = (design.y - weights @ A.T) @ A - l2 * weights
    slack = (t - np.where(alive, correlations * signs, np.abs(correlations))) / lengths
    scaled = weights * signs * lengths
    rounding = EPSILON * (design.y_size + np.abs(weights) @ design.sizes)
    rounding += EPSILON * np.sqrt(design.y @ design.y) * (design.sizes / lengths).max()
    defect = np.abs(np.where(tight, slack, 0)).max(axis=1) + rounding
    error = (defect * inflations)[:, None]
    doubt = (defect * np.sqrt(inflations))[:, None]
    largest = scaled.max(axis=1, keepdims=True)
    weight_is_sure = (error < EACH_WEIGHT * scaled) & (error < ALL_WEIGHTS * largest)
    knot_is_sure = doubt * lengths < EACH_WEIGHT * t
    zero_is_sure = (slack > 10 * doubt + SAME_KNOT * t / lengths) | (t == 0)
    sound = np.where(alive, weight_is_sure, np.where(tight, knot_is_sure, zero_is_sure))
    # With no knot at all, the correlations may only have rounded to zero.
    if not (sound.all() and levels[0] > 0 and lengths.min() > 1 / LARGEST):
        raise Stalled
    return Grid(2 * levels, *design.restore(weights))


def _in_high_precision(problem: Problem, l2: float, lambdas: Floats | None) -> Grid:
    with precise.precisely(problem, l2) as high:
        design = high.design
        # Computed data carry rounding errors, and what differs by no more than those is taken to be equal.
        computed = not l2 and not precise.is_written(problem.X)
        noise = precise.number(8 * EPSILON) if computed else high.negligible
        y_noise = high.negligible if l2 or precise.is_written(problem.y) else precise.number(2 * EPSILON)
        same = precise.number(SAME_KNOT)
        floor = noise * np.sqrt(design.y @ design.y) + y_noise * design.y_size
        lengths = np.sqrt((design.A * design.A).sum(axis=0))
        ties = Ties(
            level=same if max(noise, y_noise) > high.negligible else high.negligible,
            correlation=floor * lengths + noise * np.sqrt(design.y @ design.y) * (design.sizes - lengths),
            weight=floor * lengths / (lengths * lengths + precise.number(l2)),
        )
        if lambdas is None:
            segments = _segments(design, 0, 0, ties)
            levels = np.array([segment.bottom for segment in segments], object)
            # The set of solutions moves continuously with λ, so it is enough to look between the knots.
            probes = [(segment, (segment.top + segment.bottom) / 2) for segment in segments[1:]]
            lambdas = np.asarray(2 * levels, np.float64)
        else:
            levels = precise.decimals(lambdas) / 2
            segments = _segments(design, precise.number(l2), levels.min(), ties)
            for knot in (segment.bottom for segment in reversed(segments)):
                levels[np.abs(levels - knot) <= same * knot] = knot
            segments = _containing(segments, levels)
            probes = list(zip(segments, levels, strict=True))
        if not l2:
            for segment, level in probes:
                _require_unique(design, segment, level, ties, max(noise * noise * 10**4, high.negligible))
        weights = [_weights(segment, level, ties) for segment, level in zip(segments, levels, strict=True)]
        return Grid(lambdas, *design.restore(np.array(weights)))


def _weights(segment: Segment, level: float, ties: Ties) -> Floats:
    values = segment.start - level * segment.slope
    alive = values * segment.signs > ties.level * np.abs(segment.start) + ties.weight
    return np.where(alive, values, 0)


def _require_unique(design: Design, segment: Segment, level: float, ties: Ties, negligible: float) -> None:
    """Another solution exists just when zero weights at the level can grow, with their signs, and leave the fit alone.

    That is, when some mixture of their signed columns lies in the span of the surviving columns.
    """
    alive = _weights(segment, level, ties) != 0
    correlations = np.where(segment.signs != 0, level * segment.signs, segment.start - level * segment.slope)
    waiting = ~alive & (np.abs(correlations) >= level * (1 - ties.level))
    if not waiting.any():
        return
    signed = design.A[:, waiting] * np.sign(correlations[waiting])
    signed = signed / np.sqrt((signed * signed).sum(axis=0))
    count = int(alive.sum())
    outside = precise.eliminate(precise.gram(np.column_stack([design.A[:, alive], signed])), count, 0)[count:, count:]
    # Minimise vᵀ·outside·v + (1 − Σv)² over v ≥ 0. The minimum is 1 − Σv, and it is zero if there is such a mixture.
    ones = outside[0] * 0 + 1
    equal = Ties(negligible, ones * negligible, ones * negligible)
    *_, last = follow(lambda j: outside[j] + 1, ones, len(ones), equal, positive=True)
    mixture = last.start * last.signs
    if 1 - mixture.sum() <= 10 * negligible:
        column = int(np.flatnonzero(waiting)[mixture.argmax()])
        if design.penalized:
            column -= 1  # The intercept is the first column of A.
        name = "the intercept" if column < 0 else f"column {np.flatnonzero(design.kept)[column]} of X (counting from 0)"
        raise NonUniqueSolution(
            f"The lasso solution is not unique at λ = {float(2 * level):.6g}: {name} can take weight from other "
            "columns at no cost. Drop the repeated column, or use elastic_net with l2 > 0."
        )
