"""How often the site may be asked for things. A class may share one address, so each person is counted alone."""

import threading
import time
from collections import Counter

from flask import current_app, request
from werkzeug.exceptions import TooManyRequests

from regquiz.web.classroom.access import visitor

# Each limit is for one minute. Fast typing makes about 230 requests in that time.
MOST_REQUESTS = {"student": 600, "marker": 3000, "instructor": 3000}
MOST_FROM_STRANGERS = 6000  # at one address
MOST_WRONG_LINKS = 30  # at one address; a right link always works
MOST_SIGN_INS = 30  # by one person
MOST_SAVED_CHARACTERS = 1_000_000  # by one student


class Meter:
    """Totals that start again each minute."""

    def __init__(self) -> None:
        self._lock, self._minute = threading.Lock(), 0
        self._used: Counter[tuple[str, str]] = Counter()

    def add(self, what: str, who: str, amount: int, now: float) -> int:
        with self._lock:
            if now // 60 != self._minute:
                self._minute = int(now // 60)
                self._used.clear()
            self._used[what, who] += amount
            return self._used[what, who]


def spend(what: str, who: str, most: int, amount: int = 1) -> None:
    """Refuse the request if it takes `who` past the most that a minute allows."""
    meter: Meter = current_app.extensions["meter"]
    now = time.time()
    if meter.add(what, who, amount, now) > most:
        raise TooManyRequests(
            "The site is being asked too often. Try again in a minute.", retry_after=60 - int(now % 60)
        )


def limit_requests() -> None:
    if who := visitor():
        spend("requests", who.account, MOST_REQUESTS[who.role])
    # One stranger must not be able to shut the door on a class at the same address.
    elif request.blueprint != "entrance":
        spend("requests", request.remote_addr or "", MOST_FROM_STRANGERS)
