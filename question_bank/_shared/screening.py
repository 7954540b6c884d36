"""Few draws have a planned winner, so questions score many at once and keep one that does."""

import numpy as np
from numpy.typing import NDArray

from regquiz.authoring.datasets import Floats


def clear_winners(scores: Floats, margin: float) -> NDArray[np.intp]:
    """The position of each row's least score, or -1 where the runner-up is within the margin."""
    ranked = np.sort(scores, axis=1)
    return np.where(ranked[:, 1] > (1 + margin) * ranked[:, 0], scores.argmin(axis=1), -1)
