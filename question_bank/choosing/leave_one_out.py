from fractions import Fraction

from numpy.random import Generator

from regquiz import Number, Variant, datasets, fairness, require

from .._shared.picks import one_of, plus_or_minus

POINTS = 4
# Σx² + λ is one of these, so that residuals and leverages are short, exact decimals.
DENOMINATORS = (20, 25, 40, 50)
HIGHEST_LEVERAGE = Fraction(13, 20)


def draw(rng: Generator) -> Variant:
    x = sorted(datasets.small_integers(rng, POINTS, -3, 4, distinct=True, zero=False).tolist())
    trend = rng.uniform(0.8, 2.5) * plus_or_minus(rng)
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

    mse, df = sum(e**2 for e in residuals) / Fraction(POINTS), Fraction(sxx, denominator)
    squares = sum(e**2 for e in held_out) / Fraction(1)
    unsquared = sum(e * r for e, r in zip(residuals, held_out, strict=True)) / Fraction(POINTS)
    parts = {
        "one_point": Number(
            held_out[left],
            marks=2,
            mistakes={"not_refitted": residuals[left], "sign": -held_out[left], "prediction": refitted * x[left]},
            credit={"sign": 0.5, "prediction": 0.5},
        ),
        "loo": Number(
            squares / POINTS,
            marks=2,
            mistakes={"training_mse": mse, "not_squared": unsquared, "summed": squares},
            credit={"summed": 0.5},
        ),
        "gcv": Number(
            mse / (1 - df / POINTS) ** 2,
            mistakes={
                "training_mse": mse,
                "not_squared": mse / (1 - df / POINTS),
                "rss": POINTS * mse / (1 - df / POINTS) ** 2,
            },
        ),
    }
    return Variant(
        values={"x": x, "y": y, "lam": lam, "slope": slope, "e": residuals, "h": leverages, "left": left},
        working={
            "sxx": sxx - x[left] ** 2,
            "sxy": sxy - x[left] * y[left],
            "refitted": refitted,
            "held_out": held_out,
            "held_out_squares": [e**2 for e in held_out],
            "squares": squares,
            "mse": mse,
            "df": df,
        },
        parts=parts,
    )
