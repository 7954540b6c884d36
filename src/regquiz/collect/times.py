"""Submission times in any language, whose day and month come in either order."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import lru_cache

TimeReader = Callable[[str, bool], datetime | None]

_SERIAL = re.compile(r"[4-6]\d{4}(?:[.,]\d+)?")  # A spreadsheet's count of days, shown when a cell loses its format.
_SERIAL_ZERO = datetime(1899, 12, 30)
_CLOCK = re.compile(r"(?<!\d)(\d\d?)(?::| ?h ?)(\d\d)(?::(\d\d)(?:\.\d+)?)?(?!\d)")
_DOTTED_CLOCK = re.compile(r"(?<=\s)(\d\d?)\.(\d\d)(?:\.(\d\d))?$")
_OFFSET = re.compile(r"\s*(?:(?:UTC|GMT)?\s*([+-])(\d\d?):?(\d\d)?|UTC|GMT|(?<![A-Z])Z)$", re.IGNORECASE)
_ZONE_NAME = re.compile(r"\s[A-Z]{3,5}$")
_HALF_OF_DAY = re.compile(r"(?<![a-z])([ap])\.\s?m\.?", re.IGNORECASE)
_FIGURES = re.compile(r"(?<![\d/-])(\d\d?)([/-])(\d\d?)\2\d{2,4}")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
_LONGEST = 80


def read_time(text: str, day_first: bool, language: str = "") -> datetime | None:
    """None if the text is no date, or is none with its day and month in that order."""
    return _read(text, day_first, language)[0]


def looks_like_time(text: str) -> bool:
    """Whether it has a date's numbers and a time of day. It is a quick test, for choosing what to read."""
    clock = _CLOCK.search(text) or _DOTTED_CLOCK.search(text)
    if _SERIAL.fullmatch(text):
        return not text.isdecimal()
    return bool(clock and len(text) <= _LONGEST and len(re.findall(r"\d+", text.replace(clock[0], " "))) >= 2)


def settle_times(texts: Sequence[str]) -> list[str]:
    """A column of times in ISO 8601. One 13/2/2026 settles the order for all; what stays open is left as written."""
    guessed = {text: _read(text, True, "") for text in dict.fromkeys(texts)}
    language = _language_of({text: language for text, (_, language) in guessed.items() if language})
    day_first = {text: read_time(text, True, language) if language else time for text, (time, _) in guessed.items()}
    month_first = {text: read_time(text, False, language) for text in guessed}
    # The order that reads more of the column is the right one. If they tie, only a time on which they agree is settled.
    orders = (day_first, month_first)
    readable = [sum(times[text] is not None for text in texts) for times in orders]
    fitting = [times for times, count in zip(orders, readable, strict=True) if count == max(readable)]
    settled = {text: time.isoformat() for text, time in fitting[0].items() if time and time == fitting[-1][text]}
    return [settled.get(text, text) for text in texts]


def in_order(texts: Sequence[str], *, day_first: bool = True, read: TimeReader = read_time) -> list[int]:
    """Positions, earliest first. Times that can be compared change places among themselves; the others keep theirs."""
    comparable: dict[bool, list[tuple[datetime, int]]] = defaultdict(list)
    for position, text in enumerate(texts):
        if text and (time := read(text, day_first) or read(text, not day_first)):
            comparable[time.tzinfo is None].append((time, position))
    ordered = list(range(len(texts)))
    for group in comparable.values():
        for (_, place), (_, position) in zip(group, sorted(group), strict=True):
            ordered[place] = position
    return ordered


def _language_of(guessed: Mapping[str, str]) -> str:
    """Where the language guessed for each text varies, one that reads them all: listopad is October or November."""
    languages = list(dict.fromkeys(guessed.values()))
    if len(languages) < 2:
        return ""
    return next((each for each in languages if all(read_time(text, True, each) for text in guessed)), "")


def _read(text: str, day_first: bool, language: str) -> tuple[datetime | None, str]:
    """The time, and the language in which it was read."""
    with suppress(ValueError):
        return datetime.fromisoformat(text), ""
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(seconds=round(86_400 * float(text.replace(",", ".")))), ""
    if len(text) > _LONGEST or len(re.findall(r"\d+", text)) < 2:
        return None, ""
    with suppress(ValueError, OverflowError):
        return _read_written(" ".join(text.split()), day_first, language)
    return None, ""


def _read_written(text: str, day_first: bool, language: str) -> tuple[datetime | None, str]:
    """dateparser is slow, so it is given only the date and the hour, which many rows share and a cache can serve."""
    minute, second, zone = 0, 0, None
    if clock := _CLOCK.search(text) or _DOTTED_CLOCK.search(text):
        minute, second, after = int(clock[2]), int(clock[3] or 0), text[clock.end() :]
        if offset := _OFFSET.search(after):
            ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
            zone, after = timezone(-ahead if offset[1] == "-" else ahead), after[: offset.start()]
        # Names such as CST mean different things in different countries, so they count as no zone.
        text = _HALF_OF_DAY.sub(r"\1m", f"{text[: clock.start()]}{int(clock[1])}:00{_ZONE_NAME.sub('', after)}")
    figures = _FIGURES.search(text)  # No country writes month.day.year.
    order = "YMD" if _YEAR_FIRST.match(text) else "MDY" if figures and not day_first else "DMY"
    hour, language = _parse(text, order, language)
    if hour is None or (figures and hour.day != int(figures[1 if day_first else 3])):
        return None, ""  # Asked for the month first, dateparser still reads 13/2 as the 13th.
    return hour.replace(minute=minute, second=second, tzinfo=zone), language


@lru_cache(maxsize=4096)
def _parse(text: str, order: str, language: str) -> tuple[datetime | None, str]:
    from dateparser.date import DateDataParser

    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"], "TIMEZONE": "UTC"}
    parser = DateDataParser(locales=[language] if language else None, try_previous_locales=False, settings=settings)
    found = parser.get_date_data(text)
    return found.date_obj, found.locale or ""
