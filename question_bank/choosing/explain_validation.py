from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import about, whole, word
from .._shared.picks import coin


def draw(rng: Generator) -> Variant:
    grid, floor, first = word(rng, "inside inside below above"), about(rng, 15, 60), whole(rng, -3, -1)
    best = {"inside": whole(rng, 1, 2), "below": 0, "above": 4}[grid]
    se, close = round(floor * rng.uniform(0.04, 0.07), 1), grid != "above" and coin(rng)
    # Each mean's height above the least, in standard errors. If `close`, the next larger λ is within one.
    heights = [2.2 * abs(at - best) * rng.uniform(0.9, 1.1) for at in range(5)]
    if close:
        heights[best + 1] = rng.uniform(0.3, 0.7)
    means = [round(floor + se * height, 1) for height in heights]
    return Variant(
        {
            "lambdas": [round(10.0 ** (first + at), 3) for at in range(5)],
            "means": means,
            "se": se,
            "split": word(rng, "independent grouped by_group series"),
            "prepared": word(rng, "inside scaled selected"),
            "reported": word(rng, "test validation training"),
        },
        working={"grid": grid, "best": best, "picked": best + 1 if close else best},
    )
