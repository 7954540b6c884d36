"""Setting, sitting and reviewing a mock exam."""

import time

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from regquiz.errors import AuthoringError, RegquizError
from regquiz.web.practice import mocks
from regquiz.web.practice.history import Diary
from regquiz.web.practice.question_pages import reading
from regquiz.web.practice.records import Sitting
from regquiz.web.practice.site import diary, page, running_mock, site, typed

pages = Blueprint("mocks", __name__, url_prefix="/mock")
LENGTHS = (15, 30, 60, 90)
_WITHOUT_A_COMPUTER = ("hand", "read", "concept", "derive")
_UNKNOWN = "There is no such mock exam in your history."


@pages.get("")
def choose(problem: str = "") -> str:
    with diary() as mine:
        past = mine.sittings(running=False)
    topics = site().library.bank.topics
    return page("mock_setup", topics=topics, lengths=LENGTHS, past=past, problem=problem, chosen=request.form)


@pages.post("")
def start() -> Response | tuple[str, int]:
    minutes = request.form.get("minutes", type=int)
    if minutes is None or minutes not in LENGTHS:
        return choose("Choose how long the exam should be."), 422
    try:
        modes = () if "code" in request.form else _WITHOUT_A_COMPUTER
        items = site().library.mock_paper(request.form.getlist("topic"), modes, minutes)
    except AuthoringError:
        raise
    except RegquizError as error:
        return choose(f"That exam cannot be set: {error}"), 422
    with diary() as mine:
        sitting = running_mock() or mocks.start(mine, items, minutes, time.time())
    return redirect(url_for(".show", sitting_id=sitting.id), 303)


@pages.get("/<sitting_id>")
def show(sitting_id: str) -> str:
    with diary() as mine:
        sitting = _find(mine, sitting_id)
        paper = mine.paper(sitting)
    if not sitting.running:
        return page("mock_result", sitting=sitting, paper=paper)
    questions = [attempt.item.question for attempt in paper]
    doubts = mocks.unreadable(paper, sitting.answers) if "unread" in request.args else []
    return page("mock_paper", sitting=sitting, questions=questions, doubts=doubts)


@pages.post("/<sitting_id>")
def submit(sitting_id: str) -> Response:
    """The whole form. Handing in stops to query unreadable answers, unless told not to or time is up."""
    step, queried = request.form.get("do"), None
    with diary() as mine:
        sitting, now = _find(mine, sitting_id), time.time()
        if sitting.running:
            paper = mine.paper(sitting)
            sitting = mocks.save(mine, sitting, typed(attempt.item.question for attempt in paper))
            if step == "hand-in" and now < sitting.deadline and mocks.unreadable(paper, sitting.answers):
                queried = 1
            elif step in ("hand-in", "hand-in-anyway"):
                mocks.hand_in(mine, sitting, now)
    return redirect(url_for(".show", sitting_id=sitting_id, unread=queried), 303)


@pages.post("/<sitting_id>/save")
def save(sitting_id: str) -> dict[str, float]:
    """Only the boxes posted, so that a second tab does not wipe the first one's answers."""
    with diary() as mine:
        sitting = _find(mine, sitting_id)
        if sitting.running:
            answers = typed(attempt.item.question for attempt in mine.paper(sitting))
            mocks.save(mine, sitting, {box: text for box, text in answers.items() if box in request.form})
    if not sitting.running:
        abort(409, "This mock exam is over.")
    return {"seconds": sitting.deadline - time.time()}


@pages.post("/<sitting_id>/read")
def read(sitting_id: str) -> str:
    with diary() as mine:
        paper = mine.paper(_find(mine, sitting_id))
    return reading(attempt.item.question for attempt in paper)


def _find(mine: Diary, sitting_id: str) -> Sitting:
    return mine.sitting(sitting_id) or abort(404, _UNKNOWN)
