from collections.abc import Mapping

from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import word
from .._shared.picks import coin, either_sign


def draw(rng: Generator, setting: Mapping[str, int]) -> Variant:
    method, to_large, w = word(rng, "ridge lasso"), coin(rng), either_sign(rng, 11, 199) / 100
    k = setting["k"]
    return Variant(
        {
            "method": method,
            "intercept": word(rng, "free charged centred"),
            "scaling": word(rng, "standardised leaked range none none"),
            "to_large": to_large,
            "w": w if to_large else round(w * k, 2),
        },
        working={"new": round(w * k, 2) if to_large else w, "factor": k**2 if method == "ridge" else k},
    )
