"""What the practice pages share: the questions on offer, and the history of whoever is asking."""

import hashlib
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from flask import current_app, g

from regquiz.authoring.bank import Family
from regquiz.study import withholding
from regquiz.web import pages
from regquiz.web.practice import mocks
from regquiz.web.practice.diary import Diary
from regquiz.web.practice.history import History
from regquiz.web.practice.learners import Audience
from regquiz.web.practice.library import Library
from regquiz.web.practice.records import Mock


@dataclass(frozen=True)
class Practice:
    library: Library
    history: History
    audience: Audience
    learner: Callable[[], str]  # names whoever is asking
    in_exams: Callable[[], Collection[str]]  # the families that the course's exams use


class MockRunning(Exception):
    """The page would show answers that belong to the student's mock exam, or ones very like them."""


def practice() -> Practice:
    current: Practice = current_app.extensions["regquiz.practice"]
    return current


@contextmanager
def diary() -> Iterator[Diary]:
    """This student's history. Answer the request only after the block, when its changes are on disk."""
    with practice().history.of(g.learner) as mine:
        g.now = time.time()
        g.mock = mocks.running(mine, g.now)
        yield mine


def running_mock() -> Mock | None:
    """As it was when the diary was last opened."""
    mock: Mock | None = g.get("mock")
    return mock


def in_mock(family_id: str) -> bool:
    mock = running_mock()
    return mock is not None and family_id in mock.seeds


def is_withheld(family_id: str) -> bool:
    bank = practice().library.bank
    return withholding.is_withheld(bank[family_id], g.in_exams) if family_id in bank else family_id in g.in_exams


def on_offer() -> list[Family]:
    return [family for family in practice().library.families if not is_withheld(family.id)]


def form_id(*names: str) -> str:
    """Tells this student's form from any other in the same browser, without naming them or the seeds."""
    return hashlib.sha256("\0".join([str(practice().history.path), g.learner, *names]).encode()).hexdigest()[:24]


def page(name: str, /, **context: object) -> str:
    return pages.page(f"practice/{name}.html", running=running_mock(), audience=practice().audience, **context)
