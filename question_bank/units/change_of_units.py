from collections.abc import Mapping
from fractions import Fraction

from numpy.random import Generator

from regquiz import Number, Table, Variant
from regquiz.decimals import to_figures

# Above this factor the change is always to the larger unit, or the ridge ratio would be too small to enter.
REVERSIBLE = 10


def draw(rng: Generator, setting: Mapping[str, str | float]) -> Variant:
    k = int(setting["k"])
    per_small_unit = Fraction(to_figures(float(setting["weight"]) * rng.uniform(0.5, 2), 2))
    to_larger = k > REVERSIBLE or rng.random() < 0.25
    factor = Fraction(k) if to_larger else Fraction(1, k)
    w = per_small_unit if to_larger else per_small_unit * k
    old, new = ("small", "large") if to_larger else ("large", "small")

    weight = Number(w * factor, abs_tol=0, mistakes={"inverted": w / factor, "unchanged": w})
    ratio = abs(weight.answer / w)
    ratios = Table(
        [ratio, ratio**2],
        rows=["Lasso", "Ridge"],
        columns=["New charge ÷ old charge"],
        abs_tol=0 if to_larger else None,
        marks=2,
        mistakes={
            "not_squared": [factor, factor],
            "inverted": [1 / factor, 1 / factor**2],
            "swapped": [factor**2, factor],
        },
    )
    return Variant(
        values={"w": w, "k": k, "old": setting[old], "new": setting[new], "lam": int(rng.integers(2, 21))},
        working={"factor": factor, "to_larger": to_larger},
        parts={"weight": weight, "ratios": ratios},
    )
