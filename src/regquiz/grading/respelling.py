"""Knowing a cell again after a spreadsheet has opened and saved its table."""

import re

_FRACTION = re.compile(r"\d+/\d+")
_DATE = re.compile(r"\d+[-. ]+[^\W\d]{3}.*|[^\W\d]{3}[-. ]+\d+|\d+[-./]\d+[-./]\d+( 00:00:00)?")


def became_date(before: str, after: str) -> bool:
    """A spreadsheet takes 3/7 for a date, and saves it as 07-Mar or 3/7/2027."""
    return bool(_FRACTION.fullmatch(before.strip()) and _DATE.fullmatch(after.strip()))
