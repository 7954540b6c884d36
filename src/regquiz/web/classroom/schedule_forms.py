"""Reading the forms in which staff set times. A time is typed as it shows on a clock in the exam's zone."""

from collections.abc import Mapping
from datetime import UTC, datetime
from fractions import Fraction
from typing import get_args
from zoneinfo import ZoneInfo

from regquiz.course.course_file import is_zone
from regquiz.decimals import exact, marks_text
from regquiz.errors import RegquizError
from regquiz.grading.deadlines import Extension, Period, Schedule

Fields = Mapping[str, str]
MOST_MINUTES, MOST_ATTEMPTS = 20_160, 100
_YEARS = range(2000, 2200)


def schedule_fields(schedule: Schedule) -> dict[str, str]:
    return {
        "where": "site" if schedule.online else "elsewhere",
        "zone": schedule.zone,
        **{name: _clock_time(getattr(schedule, name), schedule.zone) for name in ("opens", "closes", "late_until")},
        "minutes": str(schedule.minutes or ""),
        "attempts": str(schedule.attempts),
        "instant_marks": "on" if schedule.instant_marks else "",
        "penalty": marks_text(schedule.penalty) if schedule.penalty else "",
        "period": schedule.period,
    }


def read_schedule(fields: Fields, *, published: bool) -> Schedule:
    zone = fields.get("zone", "").strip()
    if not is_zone(zone):
        raise RegquizError(f"There is no time zone “{zone}”. Choose one from the list, such as Europe/London.")
    opens, closes = _window(fields, zone)
    late_until, penalty = _time(fields, "late_until", "The end of late work", zone), _percent(fields)
    if late_until and not (closes and late_until > closes):
        raise RegquizError("Late work must end after the closing time. Set both, or clear the end of late work.")
    if penalty and not closes:
        raise RegquizError("A late penalty needs a closing time. Set one, or clear the penalty.")
    if penalty and not late_until:
        raise RegquizError("Say until when late work is accepted, or clear the penalty.")
    period: Period = next((each for each in get_args(Period) if each == fields.get("period")), "day")
    return Schedule(
        published=published,
        online=fields.get("where") != "elsewhere",
        zone=zone,
        opens=opens,
        closes=closes,
        minutes=whole_number(fields, "minutes", "The time limit", 1, MOST_MINUTES),
        attempts=whole_number(fields, "attempts", "The number of attempts", 1, MOST_ATTEMPTS) or 1,
        instant_marks=bool(fields.get("instant_marks")),
        late_until=late_until,
        penalty=penalty,
        period=period,
    )


def extension_fields(extension: Extension, zone: str) -> dict[str, str]:
    return {
        "opens": _clock_time(extension.opens, zone),
        "closes": _clock_time(extension.closes, zone),
        "minutes": str(extension.minutes or ""),
        "attempts": str(extension.attempts or ""),
    }


def read_extension(fields: Fields, schedule: Schedule, student: str) -> Extension:
    opens, closes = _window(fields, schedule.zone)
    first, last = opens or schedule.opens, closes or schedule.closes
    if first and last and last <= first:
        raise RegquizError("For this student it would close before it opens. Give them both times.")
    minutes = whole_number(fields, "minutes", "The extra minutes", 0, MOST_MINUTES)
    attempts = whole_number(fields, "attempts", "The extra attempts", 0, MOST_ATTEMPTS)
    return Extension(opens, closes, minutes or 0, attempts or 0, student=student)


def whole_number(fields: Fields, name: str, label: str, least: int, most: int) -> int | None:
    """None for an empty field."""
    if not (text := fields.get(name, "").strip()):
        return None
    if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        raise RegquizError(f"{label} must be a whole number from {least} to {most:,}.")
    return int(text)


def _percent(fields: Fields) -> Fraction:
    try:
        if 0 <= (percent := float(fields.get("penalty") or 0)) <= 100:
            return exact(round(percent, 2))
    except ValueError:
        pass
    raise RegquizError("The penalty must be a percentage from 0 to 100.")


def _window(fields: Fields, zone: str) -> tuple[float | None, float | None]:
    opens, closes = _time(fields, "opens", "The opening time", zone), _time(fields, "closes", "The closing time", zone)
    if opens and closes and closes <= opens:
        raise RegquizError("The closing time must come after the opening time.")
    return opens, closes


def _clock_time(time: float | None, zone: str) -> str:
    if time is None:
        return ""
    return datetime.fromtimestamp(time, ZoneInfo(zone)).strftime("%Y-%m-%dT%H:%M:%S").removesuffix(":00")


def _time(fields: Fields, name: str, label: str, zone: str) -> float | None:
    if not (text := fields.get(name, "").strip()):
        return None
    try:
        typed = datetime.fromisoformat(text)
    except ValueError:
        typed = None
    if typed is None or typed.tzinfo or typed.year not in _YEARS or ":" not in text:
        raise RegquizError(f"{label} needs a date and a time, such as 2030-01-31 17:00.")
    local = typed.replace(tzinfo=ZoneInfo(zone))
    if local.astimezone(UTC).astimezone(local.tzinfo) != local:
        raise RegquizError(f"{label} does not exist in {zone}: the clocks go forward then. Choose another.")
    # Where the clocks go back and a time comes twice, students get the benefit.
    return local.replace(fold=0 if name == "opens" else 1).timestamp()
