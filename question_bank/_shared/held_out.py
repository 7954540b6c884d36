"""What held-out errors must show before a question may teach from them."""

import numpy as np
from numpy.typing import NDArray

from regquiz import require
from regquiz.authoring.datasets import Floats

BEATS_FLAT = 0.6  # of the flat line's error
AGREE = 1.45  # a factor, leaving room for rounding


def has_one_dip(errors: Floats) -> NDArray[np.bool_]:
    """Whether the errors never fall again once they have risen. A table has an answer for each row."""
    steps = np.diff(errors)
    return np.asarray(~(np.logical_or.accumulate(steps > 0, axis=-1) & (steps < 0)).any(axis=-1))


def require_beats_flat_line(error: float, training_y: Floats, held_out_y: Floats) -> None:
    flat = ((held_out_y - training_y.mean()) ** 2).mean()
    require(error < BEATS_FLAT * flat, "the best fit is little better than a flat line")


def require_optimism(training: Floats, validation: Floats) -> None:
    """A lucky held-out set would teach that a fit does better on new points than on its own."""
    best = validation.argmin()
    require(training[best] < validation[best] and 2 * training[0] < validation[0], "the fits do not overfit")


def agree(validation: float, test: float) -> bool:
    return 1 / AGREE < test / validation < AGREE


def require_agreement(validation: float, test: float) -> None:
    require(agree(validation, test), "the test error is far from the validation error")
