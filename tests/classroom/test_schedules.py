from datetime import UTC, datetime
from fractions import Fraction

import pytest

from regquiz import RegquizError
from regquiz.grading.deadlines import Progress, Schedule, Timing
from regquiz.web.classroom.schedule_forms import read_schedule, schedule_fields

DUE = 1_900_000_000


def utc(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


def test_times_are_read_in_the_exams_zone_and_shown_as_typed(site, instructor):
    fields = {"zone": "America/New_York", "opens": "2030-01-15T09:00", "closes": "2030-07-15T09:00"}
    schedule = read_schedule(fields, published=True)
    assert (schedule.opens, schedule.closes) == (utc(2030, 1, 15, 14), utc(2030, 7, 15, 13))
    assert read_schedule(schedule_fields(schedule), published=True) == schedule
    instructor.publish("quiz", **fields)
    assert "Opens Tue 15 Jan 2030, 09:00 EST Due Mon 15 Jul 2030, 09:00 EDT" in site.visitor("s1").read("/")


def test_a_closing_time_that_comes_twice_is_the_later():
    schedule = read_schedule({"zone": "Europe/London", "closes": "2030-10-27T01:30"}, published=True)
    assert schedule.closes == utc(2030, 10, 27, 1, 30)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"zone": "Mars/Olympus"}, "no time zone"),
        ({"zone": "../../etc/passwd"}, "no time zone"),
        ({"zone": "Europe"}, "no time zone"),
        ({"closes": "2030-03-31T01:30"}, "clocks go forward"),
        ({"closes": "2030-03-01"}, "a date and a time"),
        ({"opens": "0001-01-01T00:00"}, "a date and a time"),
        ({"opens": "2030-01-02T00:00", "closes": "2030-01-01T00:00"}, "after the opening"),
        ({"late_until": "2030-01-01T00:00"}, "after the closing"),
        ({"closes": "2030-01-01T00:00", "penalty": "10"}, "until when"),
        ({"penalty": "nan"}, "percentage"),
        ({"minutes": "0"}, "whole number"),
        ({"attempts": "1.5"}, "whole number"),
    ],
)
def test_a_schedule_that_makes_no_sense_is_refused(fields, words):
    with pytest.raises(RegquizError, match=words):
        read_schedule({"zone": "Europe/London", **fields}, published=True)


def test_a_refused_form_keeps_what_was_typed_and_publishes_nothing(instructor):
    reply = instructor.client.post("/staff/exams/quiz/schedule", data={"do": "publish", "zone": "X", "minutes": "77"})
    assert reply.status_code == 422 and 'value="77"' in reply.text
    assert "Not published" in instructor.read("/")


@pytest.mark.parametrize(
    ("period", "late", "percent"),
    [
        ("day", -1, 0),
        ("day", 5, 0),
        ("day", 6, 15),
        ("day", 86_400, 15),
        ("day", 86_401, 30),
        ("hour", 86_400, 100),
        ("once", 9 * 86_400, 15),
    ],
)
def test_the_penalty_is_for_each_period_begun(period, late, percent):
    schedule = Schedule(closes=DUE, late_until=DUE + 10**6, penalty=Fraction(15), period=period)
    penalty = Timing(schedule, Progress(started=DUE - 9, saved=DUE + late), 0).penalty
    assert (penalty.share if penalty else 0) == Fraction(percent, 100)
