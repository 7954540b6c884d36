"""Crossed-out numbers, on the ink of one box."""

import cv2
import numpy as np
import pytest
from handwritten import Hand

from regquiz.scanning.numbers import read_number
from regquiz.scanning.writing import Writing

NUMBERS = [*"0123456789", "35", "-0.6"]


def read(strokes):
    """Digits are 12 points high, as scanned at 200 dpi."""
    darkness = np.zeros((320, 800), np.float32)
    cv2.polylines(darkness, [np.int32(stroke * 4 / 3 + 80) for stroke in strokes], False, 0.8, thickness=11)
    reading, doubt = read_number(Writing.from_darkness(cv2.resize(darkness, (200, 80), interpolation=cv2.INTER_AREA)))
    return reading.text, doubt


def with_line(text, heights):
    """A line from a little left of the number to a little right of it, through those heights."""
    strokes = Hand().strokes(text)
    columns = np.vstack(strokes)[:, 0]
    return [*strokes, np.column_stack([np.linspace(columns.min() - 20, columns.max() + 20, len(heights)), heights])]


@pytest.mark.parametrize("text", NUMBERS)
@pytest.mark.parametrize(
    "heights", [(42, 36), (90, 10), (10, 90), (70, 52, 42, 34, 30)], ids=["level", "rising", "falling", "curved"]
)
def test_one_line_through_a_number_makes_it_wait(text, heights):
    assert read(with_line(text, heights))[1] is not None


@pytest.mark.parametrize("text", "2468")
def test_a_scribbled_digit_waits(text):
    assert read(with_line(text, (95, 10) * 4))[1] == "crossed out"


@pytest.mark.parametrize("text", NUMBERS)
def test_a_digits_own_strokes_do_not_cross_it_out(text):
    assert read(Hand().strokes(text)) == (text, None)


def test_nor_does_the_bar_of_a_seven():
    assert read([*Hand().strokes("7"), np.array([(8, 54), (58, 51)])]) == ("7", None)
