from fractions import Fraction

from numpy.random import Generator

from regquiz import Number, Table, Variant

from .._shared.picks import one_of

# Percentages for validation and test.
SHARES = [(20, 20), (15, 15), (20, 10), (10, 20), (25, 15), (15, 25), (30, 20), (20, 30), (25, 25), (15, 10), (10, 15)]


def draw(rng: Generator) -> Variant:
    total = 20 * int(rng.integers(12, 150))
    shares = one_of(rng, SHARES)
    validation, test = (total * share // 100 for share in shares)
    training = total - validation - test
    of_remainder = Fraction((total - test) * shares[0], 100)

    sizes = Table(
        [training, validation, test],
        rows=["Training", "Validation", "Test"],
        columns=["Rows"],
        corner="Set",
        abs_tol=0,
        marks=2,
        mistakes={
            "share_of_remainder": [total - test - round(of_remainder), round(of_remainder), test],
            "swapped": [training, test, validation] if test != validation else None,
        },
    )
    second_cut = Number(
        sizes.answer[1] / (sizes.answer[0] + sizes.answer[1]),
        mistakes={
            "share_of_whole": Fraction(validation, total),
            "share_of_training": Fraction(validation, training),
            "percentage": Fraction(100 * validation, total - test),
        },
        credit={"percentage": 0.5},
    )
    return Variant(
        values={"total": total, "shares": [100 - sum(shares), *shares]},
        working={"training": training, "validation": validation, "test": test},
        parts={"sizes": sizes, "second_cut": second_cut},
    )
