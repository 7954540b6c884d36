from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Integer, Variant, carry, datasets, require
from regquiz.authoring.plots import Axis, Plot

from .._shared.plotting import named_curves

EPOCHS = 18


class Plan(NamedTuple):
    kept: int
    patience: int
    wait: int  # epochs from the kept one to the next improvement


def plan(rng: Generator) -> Plan:
    return Plan(int(rng.integers(4, 10)), int(rng.integers(2, 5)), int(rng.integers(5, 9)))


def draw(rng: Generator, plan: Plan) -> Variant:
    kept, patience, wait = plan
    stop, lowest, blip = kept + patience, kept + wait, int(rng.integers(max(2, kept - 4), kept))
    epochs, best = np.arange(1, EPOCHS + 1), int(rng.integers(320, 640))

    # Losses are built in thousandths: a fall with one setback, a plateau, a late dip, then a climb.
    falls = np.rint(rng.uniform(7, 12, kept - 1) * 1.35 ** np.arange(kept - 1))
    descent = np.r_[np.cumsum(falls)[::-1], 0]
    descent[blip - 1] = descent[blip - 2] + rng.integers(4, 12)
    plateau = datasets.small_integers(rng, wait - 1, 4, 34, distinct=True)
    climb = np.cumsum(rng.integers(11, 22, EPOCHS - lowest))
    validation = (best + np.r_[descent, plateau, -rng.integers(5, 15), climb]) / 1000
    require(len(set(validation.tolist())) == EPOCHS, "two losses are equal")
    start, end = validation[0] - 0.02, rng.uniform(0.3, 0.5) * best / 1000
    training = datasets.rounded(end + (start - end) * 0.85 ** (epochs - 1), 3)
    require(np.all(training < validation), "the training loss is the higher")

    stopped = Integer(
        stop,
        marks=2,
        mistakes={"first_rise": blip, "one_early": stop - 1, "one_late": stop + 1, "best_epoch": kept},
        credit={"one_late": 0.5},
    )
    # Whichever epoch the student stopped at, the one to keep is the best up to there.
    best_so_far = [int(validation[:last].argmin()) + 1 for last in epochs]
    restored = Integer(
        carry.pick(carry.smallest(stopped.answer, EPOCHS) - 1, best_so_far),
        mistakes={"last_run": stop, "never_seen": lowest, "least_training": EPOCHS},
    )
    needed = Integer(wait, mistakes={"one_short": wait - 1})
    curves = named_curves(epochs, {"training": training, "validation": validation}, markers=True)
    return Variant(
        values={"epochs": epochs, "training": training, "validation": validation, "patience": patience},
        working={"kept": kept, "blip": blip, "lowest": lowest},
        parts={"stopped": stopped, "restored": restored, "needed": needed},
        plots={"losses": Plot(curves, Axis("epoch", ticks=range(2, EPOCHS + 1, 2)), Axis("loss"))},
    )
