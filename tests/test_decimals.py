from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from regquiz.decimals import exact, to_figures, to_places, to_text


def test_rounding_agrees_with_the_decimal_module():
    rng = Random(1)
    for _ in range(3000):
        value = Decimal(rng.randint(-(10 ** rng.randint(1, 9)), 10**6)).scaleb(-rng.randint(6, 14))
        digits = rng.randint(3, 6)
        assert Decimal(to_places(float(value), digits)) == value.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
        assert Decimal(to_figures(Fraction(value), digits)) == Context(digits, ROUND_HALF_UP).plus(value)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-0.0, "0"),
        (100.0, "100"),
        (0.001, "0.001"),
        (123.4567, "123.4567"),
        (2 / 3, "0.6667"),
        (56585478.7, "56585479"),
    ],
)
def test_data_prints_whole_and_results_to_four_figures(value, text):
    assert to_text(value) == text


def test_exact_reads_what_was_meant():
    values = [0.3 - 0.2, np.float64(0.1), Decimal("0.1"), Fraction(1, 10)]
    assert set(map(exact, values)) == {Fraction(1, 10)}
    assert exact(np.int64(2**62)) * 4 == 2**64


def test_a_float_prints_as_the_fraction_that_it_stands_for():
    rng = Random(2)
    for _ in range(3000):
        meant = Fraction(rng.randint(-(10 ** rng.randint(1, 12)), 10**6), 10 ** rng.randint(0, 12))
        places = rng.randint(0, 18)
        assert to_places(float(meant), places) == to_places(meant, places)
        assert to_text(float(meant)) == to_text(meant)
