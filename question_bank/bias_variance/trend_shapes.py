from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from regquiz import Variant
from regquiz.authoring.plots import Axis, Plot

from .._shared.plotting import named_curves


def draw(rng: Generator, setting: Mapping[str, str]) -> Variant:
    """The parts are all pools. This adds the sketch for the solution, facing the way that the control does."""
    control = np.linspace(0, 1, 60)
    freedom = control if setting["with_freedom"] == "Rises" else 1 - control
    bias, variance, noise = 3 * (1 - freedom) ** 3, 2.6 * freedom**3, np.full_like(control, 0.9)
    curves = {"test MSE": bias + variance + noise, "bias²": bias, "variance": variance, "noise": noise}
    sketch = Plot(
        named_curves(control, curves),
        Axis(setting["axis"], ticks={0: "small", 1: "large"}),
        Axis("expected squared error", limits=(0, 4.2), ticks=[0]),
    )
    return Variant(plots={"sketch": sketch})
