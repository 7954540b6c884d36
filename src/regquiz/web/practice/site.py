"""What the site's pages share."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from flask import current_app, g, request

from regquiz.model.paper import Question
from regquiz.render.html import render
from regquiz.web.practice import mocks
from regquiz.web.practice.history import Diary, History
from regquiz.web.practice.library import Library
from regquiz.web.practice.records import Sitting


@dataclass(frozen=True)
class Site:
    library: Library
    history: History
    shared: bool


class MockRunning(Exception):
    """The page would show answers that belong to the student's mock exam, or ones very like them."""


def site() -> Site:
    current: Site = current_app.extensions["regquiz"]
    return current


@contextmanager
def diary() -> Iterator[Diary]:
    """This student's history. Answer the request only after the block, when its changes are on disk."""
    with site().history.of(g.owner) as mine:
        g.mock = mocks.running(mine, time.time())
        yield mine


def running_mock() -> Sitting | None:
    """As it was when the diary was last opened."""
    sitting: Sitting | None = g.get("mock")
    return sitting


def in_mock(family_id: str) -> bool:
    sitting = running_mock()
    return sitting is not None and family_id in sitting.seeds


def page(name: str, /, **context: object) -> str:
    return render(f"practice/{name}.html", mock=running_mock(), shared=site().shared, now=time.time(), **context)


def from_script() -> bool:
    """Every form also works as a plain post; the page's script asks for just the pieces that change."""
    return "X-Fragment" in request.headers


def typed(questions: Iterable[Question]) -> dict[str, str]:
    """The posted text of every box. A part's ticks share one box."""
    return {
        box: "; ".join(request.form.getlist(box))
        for question in questions
        for part in question.parts
        for box in question.boxes(part)
    }
