"""Submission times, whose day and month come in either order."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from regquiz.files.workbooks import MONTHS

_CLOCK = re.compile(
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?:\.\d+)?\s*(?P<half>[ap](?=\.?m))?(?:\.?m\b\.?)?\s*"
    r"(?P<utc>utc|gmt|z\b)?\s*(?:(?P<sign>[+-])(?P<zone_hour>\d{1,2}):?(?P<zone_minute>\d\d)?$)?"
)
_SERIAL = re.compile(r"[4-6]\d{4}(?:[.,]\d+)?")  # A spreadsheet's count of days, shown when a cell loses its format.
_SERIAL_ZERO = datetime(1899, 12, 30)
_MONTH_NUMBERS = {month.lower(): number for number, month in enumerate(MONTHS, start=1)}
_MONTH = re.compile("|".join(_MONTH_NUMBERS))


def read_time(text: str, *, day_first: bool) -> datetime | None:
    """None if the text is no date, or is none with its day and month in that order."""
    if not text:
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(seconds=round(86_400 * float(text.replace(",", "."))))
    text = text[:80].lower()
    clock = _CLOCK.search(text)
    with suppress(ValueError, OverflowError):
        date = _date(text[: clock.start()] if clock else text, day_first)
        return _at_time(date, clock) if clock else date
    return None


def settle_times(texts: Sequence[str]) -> list[str]:
    """A column of times in ISO 8601. One 13/2/2026 settles the order for all; what stays open is left as written."""
    by_order = [[read_time(text, day_first=day_first) for text in texts] for day_first in (True, False)]
    readable = [sum(time is not None for time in times) for times in by_order]
    fitting = [times for times, count in zip(by_order, readable, strict=True) if count == max(readable)]
    return [
        one.isoformat() if one and one == other else text
        for text, one, other in zip(texts, fitting[0], fitting[-1], strict=True)
    ]


def in_order(texts: Sequence[str], *, day_first: bool = True) -> list[int]:
    """Positions, earliest first. Times that can be compared change places among themselves; the others keep theirs."""
    comparable: dict[bool, list[tuple[datetime, int]]] = defaultdict(list)
    for position, text in enumerate(texts):
        if time := read_time(text, day_first=day_first) or read_time(text, day_first=not day_first):
            comparable[time.tzinfo is None].append((time, position))
    ordered = list(range(len(texts)))
    for group in comparable.values():
        for (_, place), (_, position) in zip(group, sorted(group), strict=True):
            ordered[place] = position
    return ordered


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
