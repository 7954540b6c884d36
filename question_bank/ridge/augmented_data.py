import numpy as np
from numpy.random import Generator

from regquiz import Integer, Number, Variant, Vector, datasets, require
from regquiz.solver import exact

from .._shared.objective_scales import ONE, TWO_N, N, Scale
from .._shared.picks import one_of

ROOTS = [0.5, 1.5, 2, 2.5, 3, 4, 5, 6]
AVERAGED = [Scale(N, ONE), Scale(TWO_N, ONE)]


def draw(rng: Generator) -> Variant:
    n, feature, root = int(rng.integers(3, 6)), int(rng.integers(1, 3)), float(one_of(rng, ROOTS))
    features = datasets.small_integers(rng, (n, 2), -3, 4)
    X = np.column_stack([np.ones(n, int), features])
    require(np.linalg.matrix_rank(X) == 3, "the columns are dependent")
    y = X @ datasets.small_integers(rng, 3, -2, 3, zero=False) + datasets.small_integers(rng, n, -2, 2)
    lam, unit, target, squares = root**2, np.eye(4)[feature], np.eye(4)[3], (X**2).sum(axis=0)
    extra = root * np.eye(3, dtype=int)[1:]

    row = Vector(
        root * unit,
        abs_tol=0,
        marks=2,
        mistakes={
            "no_root": lam * unit,
            "target_one": root * unit + target,
            "constant_one": root * unit + np.eye(4)[0],
        },
        credit={"no_root": 0.5, "constant_one": 0.5},
    )
    added = row.answer[feature] ** 2
    diagonal = Vector(
        [n + len(extra) * row.answer[0] ** 2, *(int(square) + added for square in squares[1:])],
        abs_tol=0,
        mistakes={
            "intercept_row": squares + lam,
            "root_added": squares + root * np.array([0, 1, 1]),
            "no_rows": squares,
        },
    )

    rows, columns = int(rng.integers(4, 31)) * 10, int(rng.integers(5, 31))
    scale, alpha = one_of(rng, AVERAGED), one_of(rng, [0.02, 0.05, 0.1, 0.2, 0.25, 0.4, 0.5])
    plain = scale.factor(rows) * exact.fraction(alpha)
    count = Integer(
        rows + columns, mistakes={"intercept_row": rows + columns + 1, "one_row": rows + 1, "extra_only": columns}
    )
    entry = Number(
        plain**0.5,
        marks=2,
        mistakes={"no_root": plain, "lost_n": alpha**0.5, "lost_two": (plain / 2) ** 0.5 if scale.error.two else None},
        credit={"no_root": 0.5, "lost_two": 0.5},
    )
    return Variant(
        values={"X": X, "y": y, "lam": lam, "feature": feature}
        | {"rows": rows, "columns": columns, "scale": scale, "alpha": alpha},
        working={"root": root, "squares": squares, "plain": plain, "stacked": np.vstack([X, extra])},
        parts={"row": row, "diagonal": diagonal, "count": count, "entry": entry},
    )
