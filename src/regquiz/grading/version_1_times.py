"""Times as format version 1 read them, faults included, since they decided which submission it counted."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from regquiz.files.workbooks import MONTHS

_CLOCK = re.compile(
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?:\.\d+)?\s*(?P<half>[ap](?=\.?m))?(?:\.?m\b\.?)?\s*"
    r"(?P<utc>utc|gmt|z\b)?\s*(?:(?P<sign>[+-])(?P<zone_hour>\d{1,2}):?(?P<zone_minute>\d\d)?$)?"
)
_MONTH_NUMBERS = {month.lower(): number for number, month in enumerate(MONTHS, start=1)}
_MONTH = re.compile("|".join(_MONTH_NUMBERS))


def read_stored_time(text: str, day_first: bool) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    text = text[:80].lower()
    clock = _CLOCK.search(text)
    with suppress(ValueError, OverflowError):
        date = _date(text[: clock.start()] if clock else text, day_first)
        return _at_time(date, clock) if clock else date
    return None


def _date(text: str, day_first: bool) -> datetime:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if named := _MONTH.search(text):
        month = _MONTH_NUMBERS[named[0]]
        day, year = reversed(numbers) if numbers and numbers[0] > 31 else numbers
    elif numbers and numbers[0] > 31:
        year, month, day = numbers
    elif day_first or "." in text:  # No country writes month.day.year.
        day, month, year = numbers
    else:
        month, day, year = numbers
    return datetime(year + 2000 if year < 100 else year, month, day)


def _at_time(date: datetime, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    # Names such as CST mean different things in different countries, so they count as no zone.
    zone = None
    if clock["utc"] or clock["sign"]:
        offset = timedelta(hours=int(clock["zone_hour"] or 0), minutes=int(clock["zone_minute"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    return date.replace(hour=hour, minute=int(clock["minute"]), second=int(clock["second"] or 0), tzinfo=zone)
