import math

from numpy.random import Generator

from regquiz import Number, Variant, Vector
from regquiz.authoring.plots import Axis, Plot, Points

from .._shared.picks import one_of
from .._shared.plotting import lambda_axis

LOWEST = (0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5)
HIGHEST = (20, 30, 50, 100, 200, 300, 500, 1000)
STARTS = (0.0001, 0.0002, 0.0004, 0.001, 0.002)
OUTCOMES = ("smallest", "second", "last_but_one", "largest")


def plan(rng: Generator) -> str:
    return one_of(rng, OUTCOMES)


def draw(rng: Generator, plan: str) -> Variant:
    low, high = one_of(rng, LOWEST), one_of(rng, HIGHEST)
    count = int(rng.integers(6, 10))
    span, steps = high / low, count - 1
    factor = span ** (1 / steps)
    geometric = [low * factor**step for step in range(count)]
    even = [low + step * (high - low) / steps for step in range(count)]

    ratio = Number(
        factor,
        marks=2,
        mistakes={
            "off_by_one": span ** (1 / count),
            "divided": span / steps,
            "log_step": math.log10(span) / steps,
            "mixed_logs": 10 ** (math.log(span) / steps),
        },
        credit={"off_by_one": 0.5, "log_step": 0.5},
    )
    inner = Vector([low * ratio.answer**step for step in (1, 2, 3)], mistakes={"equal_spacing": even[1:4]})
    plot = Plot(
        [Points(geometric, [1] * count), Points(even, [0] * count)],
        lambda_axis(),
        Axis("", limits=(-0.7, 1.7), ticks={0: "even", 1: "geometric"}),
    )
    return Variant(
        values={"low": low, "high": high, "count": count, "outcome": plan, "start": one_of(rng, STARTS)},
        working={"span": span, "grid": geometric, "even": even},
        parts={"ratio": ratio, "inner": inner},
        plots={"spacing": plot},
    )
