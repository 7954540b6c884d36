from numpy.random import Generator

from regquiz import Integer, Variant

from .._shared.picks import one_of


def draw(rng: Generator) -> Variant:
    folds = one_of(rng, (4, 5, 6, 8, 10))
    outer = one_of(rng, [count for count in (3, 4, 5) if count != folds])
    total = folds * outer * int(rng.integers(5, 31))
    first, second = int(rng.integers(3, 8)), int(rng.integers(5, 13))
    pairs, fold_size = first * second, total // folds

    rows = Integer(total - fold_size, mistakes={"held_out": fold_size, "all_rows": total})
    fits = Integer(
        pairs * folds + 1,
        marks=2,
        mistakes={
            "refit_dropped": pairs * folds,
            "grids_added": (first + second) * folds + 1,
            "one_fold_short": pairs * (folds - 1) + 1,
            "refit_every_pair": pairs * (folds + 1),
        },
        credit={"refit_dropped": 0.5},
    )
    nested = Integer(
        outer * fits.answer,
        mistakes={"refit_dropped": outer * pairs * folds, "one_refit": outer * pairs * folds + 1},
    )
    inner_rows = Integer(
        rows.answer * (outer - 1) / outer,
        mistakes={"outer_only": total - total // outer, "both_of_whole": total - total // outer - fold_size},
    )
    return Variant(
        values={"total": total, "folds": folds, "outer": outer, "first": first, "second": second},
        working={"pairs": pairs, "fold_size": fold_size, "outer_rows": total - total // outer},
        parts={"rows": rows, "fits": fits, "nested": nested, "inner_rows": inner_rows},
    )
