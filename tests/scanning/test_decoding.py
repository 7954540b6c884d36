"""The other numbers that a reading may stand for."""

import pytest

from regquiz.scanning.decoding import unseen_rivals


@pytest.mark.parametrize(
    ("read", "written"),
    [("14.14", "44.44"), ("-7.07", "-1.01"), ("3.15", "3.45"), ("13", "11.3"), ("21", "2.11"), ("-1.5", "-11.5")],
)
def test_a_writers_habits_are_rivals_however_sure_the_reading(read, written):
    assert written in unseen_rivals(read)
    assert read not in unseen_rivals(read)
