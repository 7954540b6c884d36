"""What a question's `draw` function returns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from regquiz.authoring.part import Answer
from regquiz.authoring.plots import Plot

Sample = tuple[NDArray[np.float64], NDArray[np.float64]]


@dataclass(frozen=True)
class Experiment:
    """The fit behind a data question, so that the practice site can rerun it at other λ.

    With a `degree`, each sample's first array is x itself, and the features are its powers.
    `lam` is as the question prints it, and `factor` turns it into the solver's λ.
    """

    method: Literal["ridge", "lasso"]
    lam: float
    train: Sample
    held_out: Sample | None = None
    held_out_name: str = "validation"
    names: Sequence[str] = ()
    degree: int | None = None
    standardize: bool = False
    intercept: Literal["free", "penalized", "none"] = "free"
    factor: float = 1


@dataclass(frozen=True)
class Variant:
    """Prompts see `values`. Solutions, feedback and option pools also see `working` and each part's answer.

    `plots` appear wherever the Markdown says ![alt text](name). `data` has the columns of an attached CSV file.
    """

    values: Mapping[str, object] = field(default_factory=dict)
    parts: Mapping[str, Answer[Any]] = field(default_factory=dict)
    working: Mapping[str, object] = field(default_factory=dict)
    plots: Mapping[str, Plot] = field(default_factory=dict)
    data: Mapping[str, Iterable[object]] = field(default_factory=dict)
    experiment: Experiment | None = None
