from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Integer, Number, Variant, datasets, require

from .._shared.picks import coin, one_of


class Plan(NamedTuple):
    inverted: bool
    hidden: int  # units in the network whose masks are counted


def plan(rng: Generator) -> Plan:
    return Plan(coin(rng), int(rng.integers(7, 17)))


def draw(rng: Generator, plan: Plan) -> Variant:
    units, rate = int(rng.integers(4, 7)), Fraction(one_of(rng, [10, 20, 25, 30, 40, 60]), 100)
    keep = 1 - rate
    h = datasets.small_integers(rng, units, 1, 9)
    w = datasets.small_integers(rng, units, -4, 6, distinct=True, zero=False)
    mask = np.where(rng.permutation(units) >= rng.integers(1, units - 1), 1, 0)
    full, masked = int(w @ h), int(w @ (h * mask))
    require(min(abs(full), abs(masked)) > 2, "an output is near zero")
    in_training, at_test = (1 / keep, Fraction(1)) if plan.inverted else (Fraction(1), keep)

    training = Number(
        masked * in_training,
        abs_tol=None if plan.inverted else 0,
        marks=2,
        mistakes={
            "no_mask": full * in_training,
            "unscaled": masked if plan.inverted else None,
            "drop_rate": masked / rate if plan.inverted else None,
            "multiplied": masked * keep,
            "scaled": None if plan.inverted else masked / keep,
        },
        credit={"drop_rate": 0.5},
    )
    test = Number(
        full * at_test,
        abs_tol=0,
        marks=2,
        mistakes={
            "masked": masked * at_test,
            "scaled_twice": full * keep if plan.inverted else None,
            "divided": full / keep,
            "unscaled": None if plan.inverted else full,
            "drop_rate": None if plan.inverted else full * rate,
        },
        credit={"drop_rate": 0.5},
    )
    first = int(rng.integers(3, plan.hidden - 2))
    second = plan.hidden - first
    masks = Integer(2**plan.hidden, mistakes={"added": 2**first + 2**second, "connections": first * second})
    return Variant(
        values={"h": h, "w": w, "mask": mask, "rate": rate, "inverted": plan.inverted, "layers": [first, second]},
        working={"keep": keep, "full": full, "masked": masked, "terms": w * h, "kept_terms": (w * h)[mask == 1]},
        parts={"training": training, "test": test, "masks": masks},
    )
