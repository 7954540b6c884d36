"""What the coding exercises share."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from regquiz import datasets
from regquiz.authoring.datasets import Floats


def told_apart(key: ArrayLike, wrong: Mapping[str, ArrayLike], gap: float = 0.001) -> dict[str, Floats | None]:
    """A wrong method is named only where it lands clear of the key and of the methods before it."""
    answers = [np.atleast_1d(np.asarray(each, float)) for each in (key, *wrong.values())]

    def is_clear(at: int) -> bool:
        return all((abs(answers[at] - earlier) > gap * (1 + abs(earlier))).any() for earlier in answers[:at])

    return {name: answers[at] if is_clear(at) else None for at, name in enumerate(wrong, 1)}


def offset_data(rng: Generator, rows: int, features: int) -> tuple[Floats, Floats]:
    """Neither the features nor the target are centred, so a mishandled intercept shows."""
    X, y, _ = datasets.sparse_linear(rng, rows, features, features, correlation=0.4, intercept=rng.uniform(4, 9))
    return datasets.rounded(X + rng.uniform(0.5, 2, features) * rng.choice([-1, 1], features), 2), y


def fold_labels(rng: Generator, rows: int, folds: int) -> datasets.Integers:
    """From 1, equally often."""
    return np.asarray(rng.permutation(np.arange(rows) % folds + 1))
