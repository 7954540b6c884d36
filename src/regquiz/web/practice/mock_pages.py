"""Setting, sitting and reviewing a mock exam."""

from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug import Response

from regquiz.errors import AuthoringError, RegquizError
from regquiz.web.form import AnswerForm
from regquiz.web.practice import mocks
from regquiz.web.practice.context import diary, form_id, is_withheld, on_offer, page, practice, running_mock
from regquiz.web.practice.diary import Diary
from regquiz.web.practice.records import Attempt, Mock
from regquiz.web.reading import readings

pages = Blueprint("mocks", __name__, url_prefix="/mock")
LENGTHS = (15, 30, 60, 90)


@pages.get("")
def choose(problem: str = "") -> str:
    with diary() as mine:
        past = mine.mocks(running=False)
    topics = list(dict.fromkeys(family.topic for family in on_offer()))
    return page("mock_setup", topics=topics, lengths=LENGTHS, past=past, problem=problem, chosen=request.form)


@pages.post("")
def start() -> Response | tuple[str, int]:
    minutes, topics = request.form.get("minutes", type=int), request.form.getlist("topic")
    if minutes is None or minutes not in LENGTHS:
        return choose("Choose how long the exam should be."), 422
    families = [
        family
        for family in on_offer()
        if (not topics or family.topic in topics) and ("code" in request.form or family.about.mode != "code")
    ]
    if not set(topics) <= {family.topic for family in on_offer()}:
        return choose("There is no such topic here."), 422
    try:
        exercises = practice().library.mock_paper(families, minutes)
    except AuthoringError:
        raise
    except RegquizError:
        return choose(f"Those topics cannot fill {minutes} minutes. Tick more, or choose another length."), 422
    with diary() as mine:
        mock = running_mock() or mocks.start(mine, exercises, minutes, topics, g.now)
    return redirect(url_for(".show", mock_id=mock.id), 303)


@pages.get("/<mock_id>")
def show(mock_id: str) -> str:
    with diary() as mine:
        mock, paper, form = _find(mine, mock_id)
    if mock.running:
        return page("mock_paper", mock=mock, form=form)
    return page("mock_result", mock=mock, form=form, paper=paper, is_withheld=is_withheld)


@pages.post("/<mock_id>")
def save(mock_id: str) -> Response:
    with diary() as mine:
        mock, _, form = _find(mine, mock_id)
        posted = form.receive(g.now)
        mocks.take(mine, mock, posted, g.now)
    return form.reply(posted, g.now)


@pages.post("/<mock_id>/read")
def read(mock_id: str) -> dict[str, dict[str, object]]:
    with diary() as mine:
        _, _, form = _find(mine, mock_id)
    return readings(form.questions)


def _find(mine: Diary, mock_id: str) -> tuple[Mock, list[Attempt], AnswerForm]:
    mock = mine.mock(mock_id) or abort(404, "There is no such mock exam in your history.")
    paper, address = mine.paper(mock), url_for(".show", mock_id=mock.id)
    form = AnswerForm(
        id=form_id(mock.id),
        questions=[attempt.question for attempt in paper],
        saved=mock.answers,
        page_url=address,
        save_url=address,
        read_url=url_for(".read", mock_id=mock.id),
        deadline=mock.deadline,
        handed_in=mock.ended,
    )
    return mock, paper, form
