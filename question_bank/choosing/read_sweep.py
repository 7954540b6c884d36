import numpy as np
from numpy.random import Generator

from regquiz import Experiment, Matching, Number, Table, Variant, fairness, require
from regquiz.authoring.conventions import Convention
from regquiz.authoring.filters import sci
from regquiz.decimals import exact

from .._shared.held_out import has_one_dip, require_beats_flat_line
from .._shared.lambdas import LEADING_DIGITS, times_powers_of_ten
from .._shared.picks import in_random_order, one_of
from .._shared.polynomials import RidgePolynomials, fits_plot, noisy_curve
from .._shared.rounding import each_significant, significant

DEGREE = 9
TRAINING_ROWS, VALIDATION_ROWS = 10, 60
CLEARLY = 1.7  # times the best validation error
VERDICTS = ("overfits", "balanced", "underfits")


def plan(rng: Generator) -> str:
    """The verdict that two of the four rows share."""
    return one_of(rng, ("overfits", "underfits"))


def draw(rng: Generator, plan: str, convention: Convention) -> Variant:
    factor = float(convention.ridge.factor(TRAINING_ROWS))
    digit, lowest = one_of(rng, LEADING_DIGITS), int(rng.integers(-8, -6)) - round(np.log10(factor))
    lambdas = times_powers_of_ten(digit, (lowest + step for step in (0, 1, 3, 5, 7, 8, 9)))
    curve = noisy_curve(rng, rng.uniform(0.1, 0.24))
    train = curve.sample(rng, TRAINING_ROWS)
    held_out = curve.sample(rng, VALIDATION_ROWS, x_decimals=3, inside=train.x)
    fits = RidgePolynomials(train, DEGREE, lambdas, objective=convention.ridge)
    errors = fits.errors(held_out)
    require(has_one_dip(errors), "the validation error dips twice")
    best = fairness.clear_winner(errors)
    training, validation = each_significant(fits.training_errors(), 3), each_significant(errors, 3)
    flat = significant(np.mean((held_out.y - train.y.mean()) ** 2), 3)
    require(training[0] > 1e-4 and validation[0] < 30 * flat, "the first row is too extreme to print")

    require_beats_flat_line(validation[best], train.y, held_out.y)
    poor = validation > CLEARLY * validation[best]
    over = np.flatnonzero(poor & (training < min(training[best], validation[best] / 2))).tolist()
    under = np.flatnonzero(poor & (training > CLEARLY * validation[best]) & (training > 0.6 * validation)).tolist()
    repeated = over if plan == "overfits" else under
    require(over and under and len(repeated) > 1, "too few rows clearly overfit or underfit")
    start, end = one_of(rng, over), one_of(rng, under)
    rows = [start, best, end, one_of(rng, [row for row in repeated if row not in (start, end)])]
    rows = in_random_order(rng, rows)
    closest = min(rows, key=lambda row: abs(validation[row] - training[row]))
    norms = each_significant(fits.norms(), 3)
    # Long runs of zeros are easy to miscount.
    printed = [sci(lam) if lam < 0.001 else f"{lam:g}" for lam in lambdas]

    def judged(balanced: int, order: int = 1) -> dict[str, str]:
        return {rf"$\lambda = {printed[row]}$": VERDICTS[1 + order * int(np.sign(row - balanced))] for row in rows}

    # Any later row with a clearly lower validation error will do, so that the prompt need not name the best one.
    stop = int(rng.choice(np.flatnonzero((validation < 0.8 * validation[start]) & (training > training[start]))))
    changes = np.array([exact(column[stop]) - exact(column[start]) for column in (training, validation)])
    require(changes[0] > 0.05, "the training error hardly changes")
    parts: dict[str, Number | Table | Matching] = {
        "change": Table(
            changes,
            rows=["Training MSE", "Validation MSE"],
            columns=["Change"],
            abs_tol=0,
            marks=2,
            mistakes={"both_fall": -abs(changes), "unsigned": abs(changes), "swapped": changes[::-1]},
        ),
        "shrinkage": Number(norms[start] / norms[stop], mistakes={"inverted": norms[stop] / norms[start]}),
        "verdicts": Matching(
            judged(best),
            options=VERDICTS,
            marks=2,
            mistakes={"swapped": judged(best, -1), "smallest_gap": judged(closest) if closest > best else None},
        ),
        "baseline": Number(
            validation[0] / flat, mistakes={"inverted": flat / validation[0], "training": training[0] / flat}
        ),
    }
    plot = fits_plot(fits, dict(zip(VERDICTS, (start, best, end), strict=True)))
    return Variant(
        values={
            "lambdas": [f"${text}$" for text in printed],
            "training": training,
            "validation": validation,
            "norms": norms,
            "flat": flat,
            "start": start,
            "stop": stop,
        },
        working={"rows": sorted(rows), "best": best, "end": end, "changes": changes},
        parts=parts,
        plots={"fits": plot},
        experiment=Experiment("ridge", lambdas[best], train, held_out, degree=DEGREE, factor=factor),
    )
