from collections.abc import Mapping, Sequence
from fractions import Fraction

from numpy.random import Generator

from regquiz import Number, Variant, datasets, fairness, require
from regquiz.authoring.filters import aligned

from .._shared.picks import one_of

POINTS = 4
# Σx² + λ is one of these, so that residuals and leverages are short, exact decimals.
DENOMINATORS = (20, 25, 40, 50)
HIGHEST_LEVERAGE = Fraction(13, 20)


def without(column: Sequence[Fraction], left: int) -> list[str]:
    """With that point's entries, the formula of the second part would answer the first."""
    return ["–" if at == left else text for at, text in enumerate(aligned(column))]


def draw(rng: Generator, setting: Mapping[str, Sequence[int]]) -> Variant:
    x = sorted(datasets.small_integers(rng, POINTS, -3, 4, distinct=True, zero=False).tolist())
    trend = rng.uniform(0.8, 2.5) * one_of(rng, setting["signs"])
    y = [round(trend * at) + int(rng.integers(-3, 4)) for at in x]
    sxx, sxy = sum(at**2 for at in x), sum(a * b for a, b in zip(x, y, strict=True))
    denominator = next(total for total in DENOMINATORS if total >= sxx + 2)
    lam, slope = denominator - sxx, Fraction(sxy, denominator)
    residuals = [b - slope * a for a, b in zip(x, y, strict=True)]
    leverages = [Fraction(at**2, denominator) for at in x]
    require(max(leverages) <= HIGHEST_LEVERAGE, "a leverage is near 1")
    held_out = [e / (1 - h) for e, h in zip(residuals, leverages, strict=True)]

    left = one_of(rng, [at for at in range(POINTS) if abs(x[at]) > 1])
    refitted = Fraction(sxy - x[left] * y[left], denominator - x[left] ** 2)
    rounded = y[left] - fairness.by_hand(refitted) * x[left]
    require(abs(rounded - held_out[left]) < abs(held_out[left]) / 300, "rounding the slope loses the mark")

    mse = sum(e**2 for e in residuals) / Fraction(POINTS)
    # GCV is asked of another fit, whose figures say nothing of the point left out in the first part.
    larger = next(total for total in (*DENOMINATORS, 80) if total > denominator)
    other_rss = fairness.by_hand(sum((b - Fraction(sxy, larger) * a) ** 2 for a, b in zip(x, y, strict=True)))
    other_mse, df = other_rss / POINTS, Fraction(sxx, larger)
    squares = sum((e**2 for e in held_out), Fraction(0))
    unsquared = sum(e * r for e, r in zip(residuals, held_out, strict=True)) / Fraction(POINTS)
    one_point = Number(
        held_out[left],
        marks=2,
        mistakes={"not_refitted": residuals[left], "sign": -held_out[left], "prediction": refitted * x[left]},
        credit={"sign": 0.5, "prediction": 0.5},
    )
    parts = {
        "one_point": one_point,
        "loo": Number(
            (squares - held_out[left] ** 2 + one_point.answer**2) / POINTS,
            marks=2,
            mistakes={"training_mse": mse, "not_squared": unsquared, "summed": squares},
            credit={"summed": 0.5},
        ),
        "gcv": Number(
            other_mse / (1 - df / POINTS) ** 2,
            mistakes={
                "training_mse": other_mse,
                "not_squared": other_mse / (1 - df / POINTS),
                "rss": POINTS * other_mse / (1 - df / POINTS) ** 2,
            },
        ),
    }
    return Variant(
        values={"x": x, "y": y, "lam": lam, "e": without(residuals, left), "h": without(leverages, left), "left": left}
        | {"other_rss": other_rss, "df": df},
        working={
            "sxx": sxx - x[left] ** 2,
            "sxy": sxy - x[left] * y[left],
            "refitted": refitted,
            "held_out": held_out,
            "held_out_squares": [e**2 for e in held_out],
            "squares": squares,
            "mse": mse,
        },
        parts=parts,
    )
