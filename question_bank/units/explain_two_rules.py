from collections.abc import Mapping

from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import word
from .._shared.picks import coin, either_sign


def draw(rng: Generator, setting: Mapping[str, int]) -> Variant:
    intercept = word(rng, "free charged centred")
    # Lasso takes a fixed amount from a penalised intercept, which would still pass on the whole shift of the target.
    method = "ridge" if intercept == "charged" else word(rng, "ridge lasso")
    to_large, k = coin(rng), setting["k"]
    w = either_sign(rng, 11, 199) / 10 ** setting["places"]  # degrees for each small unit
    w_large = round(w * k, setting["places"])
    return Variant(
        {
            "method": method,
            "intercept": intercept,
            "scaling": word(rng, "standardised leaked range none none"),
            "to_large": to_large,
            "w": w if to_large else w_large,
        },
        working={"new": w_large if to_large else w, "factor": k**2 if method == "ridge" else k},
    )
