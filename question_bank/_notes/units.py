from numpy.random import Generator

from regquiz import Variant, datasets, solver
from regquiz.authoring.conventions import Convention

ROWS, LAMBDA = 20, 5
PER_METRE = {"metres": 1, "centimetres": 100, "millimetres": 1000}


def draw(rng: Generator, convention: Convention) -> Variant:
    metres = datasets.rounded(1 + 0.1 * datasets.normal(rng, ROWS), 3)
    y = datasets.rounded(40 * metres + datasets.normal(rng, ROWS), 1)

    def slopes(lam: float, standardize: bool = False) -> list[float]:
        return [k * solver.ridge(k * metres, y, lam, standardize=standardize).coef[0] for k in PER_METRE.values()]

    columns = {"unpenalised": slopes(0), "raw": slopes(LAMBDA), "standardised": slopes(LAMBDA, standardize=True)}
    return Variant({"rows": ROWS, "lam": LAMBDA / convention.ridge.factor(ROWS), "units": list(PER_METRE), **columns})
