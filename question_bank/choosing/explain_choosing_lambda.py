import numpy as np
from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import about, whole, word
from .._shared.picks import one_of, plus_or_minus

# Where on the grid, counting from 0, the validation error would be least.
LOWEST_AT = {"inside": (1, 2, 3), "below": (-1,), "above": (5,), "narrow": (-1, 5)}


def draw(rng: Generator) -> Variant:
    grid, reason = one_of(rng, list(LOWEST_AT)), word(rng, "training validation test objective")
    centre, floor, steps = one_of(rng, LOWEST_AT[grid]), about(rng, 10, 60), np.arange(5)
    if grid == "narrow":
        lambdas = [round(0.1 * (10 + step), 1) for step in range(5)]
        validation, training = floor + 0.01 * abs(steps - centre), 0.7 * floor + 0.01 * steps
        test = 1.04 * floor + 0.01 * abs(steps - centre)
    else:
        first = whole(rng, -3, -1)
        lambdas = [round(10.0 ** (first + step), 3) for step in range(5)]
        bend = rng.uniform(0.09, 0.14) if grid == "inside" else rng.uniform(0.04, 0.06)
        validation = floor * (1 + bend * (steps - centre - rng.uniform(-0.2, 0.2)) ** 2)
        test = 1.04 * floor * (1 + bend * (steps - centre - 0.65 * plus_or_minus(rng)) ** 2)
        # The gap between the two errors closes as the penalty grows, and the training error never falls.
        training = np.minimum.accumulate((validation * np.linspace(0.45, 0.9, 5))[::-1])[::-1] * (0.92 + 0.02 * steps)
    best = int(validation.argmin())
    kept = {"validation": best, "test": int(test.argmin())}.get(reason, 0)
    values = {"lambdas": lambdas, "training": training, "validation": validation, "test": test}
    return Variant({**values, "reason": reason, "kept": lambdas[kept]}, working={"grid": grid, "best": best})
