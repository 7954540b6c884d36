from collections.abc import Mapping

from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import whole
from .._shared.picks import one_of

# Three fits, from the freest to the most restrained: each one's state, and its errors as multiples of the noise.
SWEEPS = [
    [("overfits", 0.3, 3), ("fits well", 0.95, 1.1), ("underfits", 2.1, 2.25)],
    [("overfits", 0.5, 2.1), ("fits well", 0.95, 1.1), ("underfits", 3.1, 3.3)],
    [("overfits", 0.1, 4.5), ("overfits", 0.3, 3), ("overfits", 0.5, 2)],
    [("underfits", 2, 2.15), ("underfits", 3, 3.2), ("underfits", 4.4, 4.7)],
]


def draw(rng: Generator, setting: Mapping[str, object]) -> Variant:
    sweep, noise = one_of(rng, SWEEPS), whole(rng, 6, 40)
    fits = sweep if setting["restrains"] else sweep[::-1]
    training = [noise * fit[1] * rng.uniform(0.97, 1.03) for fit in fits]
    validation = [noise * fit[2] * rng.uniform(0.97, 1.03) for fit in fits]
    return Variant(
        {"noise": noise, "training": training, "validation": validation},
        working={"state": [fit[0] for fit in fits], "best": validation.index(min(validation))},
    )
