from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Number, Variant, Vector, datasets, require
from regquiz.authoring.conventions import Convention
from regquiz.solver import exact

from .._shared.picks import either_sign, one_of
from .._shared.strengths import printed_strength

# k(u, v) = (offset + uᵀv)^degree
KERNELS = {(0, 1): r"u^\top v", (1, 1): r"1 + u^\top v", (0, 2): r"(u^\top v)^2", (1, 2): r"(1 + u^\top v)^2"}


def plan(rng: Generator) -> tuple[int, int]:
    return one_of(rng, list(KERNELS))


def draw(rng: Generator, plan: tuple[int, int], convention: Convention) -> Variant:
    offset, degree = plan
    reach = 3 if degree == 1 else 2
    points = datasets.small_integers(rng, (3, 2), -reach, reach)  # two to train on, then a new one
    inner = points @ points[:2].T
    kernel = (offset + inner) ** degree
    (a, b), (_, d), similarities = kernel.tolist()
    require(kernel.all() and a * d != b * b and kernel.max() <= 36, "the kernel matrix is diagonal, singular or large")
    require(len(set(map(tuple, points.tolist()))) == 3 and points.any(axis=1).all(), "a point is repeated or zero")
    lam = int(rng.integers(2, 9))
    alpha = [Fraction(either_sign(rng, 1, 9), 10) for _ in range(2)]
    y = [(a + lam) * alpha[0] + b * alpha[1], b * alpha[0] + (d + lam) * alpha[1]]
    predicted = exact.dot(similarities, alpha)
    require(abs(predicted) >= Fraction(1, 2), "the prediction is nearly zero")

    gram = Vector(kernel[:2], abs_tol=0, mistakes={"plain_products": inner[:2] if plan != (0, 1) else None})
    (k11, k12), (k21, k22) = gram.answer
    determinant = (k11 + lam) * (k22 + lam) - k12 * k21
    dual = Vector(
        [((k22 + lam) * y[0] - k12 * y[1]) / determinant, ((k11 + lam) * y[1] - k21 * y[0]) / determinant],
        marks=2,
        mistakes={
            "no_lambda": exact.solve([[a, b], [b, d]], y),
            "diagonal_only": [y[0] / (a + lam), y[1] / (d + lam)],
            "lambda_everywhere": exact.solve([[a + lam, b + lam], [b + lam, d + lam]], y),
        },
    )
    prediction = Number(
        dual.answer[0] * similarities[0] + dual.answer[1] * similarities[1],
        marks=2,
        mistakes={"dual_as_primal": exact.dot(points[2], alpha), "targets": exact.dot(similarities, y)},
    )
    few, many = 100 * int(rng.integers(2, 10)), 10_000 * int(rng.integers(2, 10))
    rows, features = one_of(rng, ((few, many), (many, few)))
    return Variant(
        values={
            "points": points,
            "y": y,
            "lam": printed_strength(convention.ridge, lam, 2),
            "k": KERNELS[plan],
            "rows": rows,
            "features": features,
        },
        working={
            "plain": lam,
            "inner": inner,
            "kernel": kernel,
            "system": kernel[:2] + lam * np.eye(2, dtype=int),
            "det": determinant,
            "alpha": alpha,
        },
        parts={"gram": gram, "dual": dual, "prediction": prediction},
    )
