from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import whole
from .._shared.picks import coin, plus_or_minus


def draw(rng: Generator) -> Variant:
    """On orthonormal features, ridge divides each weight and lasso subtracts from it. Sizes are in tenths."""
    small, middle, large = whole(rng, 1, 6), whole(rng, 14, 27), whole(rng, 31, 59)
    cut, divisor, lasso_first = whole(rng, 7, 11), whole(rng, 125, 189) / 100, coin(rng)
    signs = [plus_or_minus(rng) for _ in range(3)]
    sizes = rng.permutation([small, middle, large]).tolist()
    free = [sign * size / 10 for size, sign in zip(sizes, signs, strict=True)]
    lasso = [w * max(size - cut, 0) / size + 0.0 for w, size in zip(free, sizes, strict=True)]  # never -0.0
    ridge = [w / divisor for w in free]
    kept = [at for at, size in enumerate(sizes) if size != small]
    return Variant(
        {
            "free": free,
            "fits": [lasso, ridge] if lasso_first else [ridge, lasso],
        },
        working={
            "lasso_name": "P" if lasso_first else "Q",
            "ridge_name": "Q" if lasso_first else "P",
            "names": ["$x_1$", "$x_2$", "$x_3$"],
            "kept": kept,
            "next_out": 1 if sizes[kept[0]] == middle else 2,
        },
    )
