import math

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Number, Variant, carry, datasets, fairness, require
from regquiz.authoring.plots import Axis, Curve, Guide, Note, Plot

from .._shared.lambdas import times_powers_of_ten
from .._shared.picks import one_of
from .._shared.plotting import lambda_axis

CANDIDATES = 10


def plan(rng: Generator) -> int:
    # The rule's pick has the minimum before it, and two weaker penalties before that.
    return int(rng.integers(3, CANDIDATES - 1))


def excesses(rng: Generator, least: int, chosen: int) -> datasets.Floats:
    """How far each mean is above the least, in standard errors. None is near 1, the cut-off."""
    weaker = rng.uniform(0.45, 0.75) + np.r_[0, np.cumsum(rng.uniform(0.65, 0.9, least - 1))]
    within = np.linspace(0.8, 0.4, chosen - least)[::-1] - rng.uniform(0, 0.08)
    beyond = 0.8 + np.cumsum(rng.uniform(0.5, 1.3, CANDIDATES - 1 - chosen))
    errors = np.concatenate([weaker[::-1], [0], within, beyond])
    errors[[0, -1]] = np.maximum(errors[[0, -1]], rng.uniform(1.7, 2, 2))
    return errors


def draw(rng: Generator, plan: int) -> Variant:
    lowest = int(rng.integers(-4, 0))
    lambdas = sorted(
        lam for digit in (1, 3) for lam in times_powers_of_ten(digit, range(lowest, lowest + CANDIDATES // 2))
    )
    folds = one_of(rng, (5, 6, 8, 10))
    least = int(rng.integers(max(2, plan - 2), plan))
    level, root = rng.uniform(12, 70), math.sqrt(folds)
    step = level * rng.uniform(0.13, 0.17)
    means = datasets.rounded(level + step * excesses(rng, least, plan), 1)
    wobble = np.where(np.arange(CANDIDATES) == least, 1, rng.uniform(0.85, 1.1, CANDIDATES))
    sds = datasets.rounded(step * root * wobble * np.sqrt(means / level), 1)
    require(fairness.clear_winner(means) == least, "another λ has the least mean")
    errors = sds / root
    limit = means[least] + errors[least]
    require(abs(means - limit).min() > 0.1 * step, "a mean is on the cut-off")
    under, loose = np.flatnonzero(means < limit), np.flatnonzero(means < means[least] + sds[least])[-1]

    standard_error = Number(errors[least], mistakes={"sd": sds[least], "no_root": sds[least] / folds})
    cut_off = Number(
        standard_error.answer + means[least],
        mistakes={"sd": means[least] + sds[least], "subtracted": means[least] - errors[least]},
    )
    # Past the minimum the means only rise, so counting those under the cut-off finds the last one.
    passed = sum(carry.largest(carry.sign(cut_off.answer - mean), 0) for mean in means[least + 1 :])
    choice = Choice(
        carry.lift(least) + passed,
        options=lambdas,
        marks=2,
        mistakes={
            "minimum": lambdas[least],
            "smaller_lambda": lambdas[under[0]],
            "sd": lambdas[loose] if loose != plan else None,
        },
    )
    bars = np.column_stack([means - errors, means + errors, np.full(CANDIDATES, np.nan)])
    plot = Plot(
        [
            Guide(np.repeat(lambdas, 3), bars.ravel()),
            Curve(lambdas, means, "mean, with one standard error each way", markers=True),
            Curve([lambdas[0], lambdas[-1]], [limit, limit], "cut-off"),
            Note(lambdas[plan], bars[plan, 0], "chosen", "below"),
        ],
        lambda_axis(lambdas),
        Axis("Cross-validation MSE", limits=(level - 1.8 * step, float(np.nanmax(bars)) + 0.3 * step)),
    )
    return Variant(
        values={"lambdas": lambdas, "folds": folds, "means": means, "sds": sds},
        working={"least": least, "under": [lambdas[at] for at in under], "chosen": plan},
        parts={"standard_error": standard_error, "cut_off": cut_off, "choice": choice},
        plots={"rule": plot},
    )
