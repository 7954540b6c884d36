from numpy.random import Generator

from regquiz import Variant


def draw(rng: Generator) -> Variant:
    """On orthonormal features, ridge divides each weight and lasso subtracts from it. Sizes are in tenths."""
    small, middle, large, cut, divisor, lasso_first, *signs = rng.integers(
        [1, 14, 31, 7, 125, 0, 0, 0, 0], [7, 28, 60, 12, 190, 2, 2, 2, 2]
    ).tolist()
    sizes = rng.permutation([small, middle, large]).tolist()
    free = [size / 10 if positive else -size / 10 for size, positive in zip(sizes, signs, strict=True)]
    lasso = [w * max(size - cut, 0) / size + 0.0 for w, size in zip(free, sizes, strict=True)]
    ridge = [100 * w / divisor for w in free]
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
