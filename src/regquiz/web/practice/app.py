"""Practice as a site of its own, or as part of another."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from flask import Blueprint, Flask, g

from regquiz.errors import RegquizError
from regquiz.study.withholding import in_exams_near
from regquiz.web.app import new_app
from regquiz.web.pages import Problem, problem
from regquiz.web.practice import home_pages, mock_pages, question_pages
from regquiz.web.practice.context import MockRunning, Practice, practice, running_mock
from regquiz.web.practice.history import History, HistoryError
from regquiz.web.practice.learners import Audience, learner_by_cookie, only_learner
from regquiz.web.practice.library import Library, log

_PROBLEM_PAGE = "practice/problem.html"
pages = Blueprint("practice", __name__)
for module in (home_pages, question_pages, mock_pages):
    pages.register_blueprint(module.pages)


def create_app(library: Library, history: History, *, shared: bool = False, names: Iterable[str] = ()) -> Flask:
    """With `shared`, each browser has its own history, and `names` are the host names that the site answers to."""
    app = new_app(shared=shared, names=names, problem_page=_PROBLEM_PAGE)
    in_exams = partial(in_exams_near, library.bank)
    if shared:
        mount(app, library, history, prefix="", learner=learner_by_cookie, withheld=in_exams, audience="browsers")
    else:
        mount(app, library, history, prefix="", learner=only_learner, withheld=in_exams, audience="alone")
    return app


def mount(
    app: Flask,
    library: Library,
    history: History,
    *,
    prefix: str,
    learner: Callable[[], str],
    withheld: Callable[[], Collection[str]] = frozenset,
    audience: Audience = "course",
) -> None:
    """Add the practice pages to an app from `new_app`. Their endpoints begin with "practice.".

    Both functions are called for each request. `learner` names whoever is asking, or aborts. `withheld` gives the
    families that exams use; those among them that are the instructor's own are kept out of practice.
    """
    app.extensions["regquiz.practice"] = Practice(library, history, audience, learner, withheld)
    app.register_blueprint(pages, url_prefix=prefix)


@pages.before_request
def _admit() -> None:
    g.learner, g.in_exams = practice().learner(), practice().in_exams()


def _problem(status: int, heading: str, message: str, detail: str = "") -> Problem:
    context = {"detail": detail, "running": running_mock(), "audience": practice().audience}
    return problem(_PROBLEM_PAGE, status, heading, message, **context)


@pages.errorhandler(MockRunning)
def _paused(_: MockRunning) -> Problem:
    message = "This would show answers like those in your mock exam. It opens again when you have handed in."
    return _problem(409, "Finish your mock exam first", message)


@pages.errorhandler(RegquizError)
def _failed(error: RegquizError) -> Problem:
    """The details name files on the server and may quote an answer, so a class does not see them."""
    log.error("error: %s", error)
    detail = str(error) if practice().audience == "alone" else ""
    if isinstance(error, HistoryError):
        return _problem(503, "Your history cannot be used", "The history file failed, so nothing was saved.", detail)
    message = "The fault is in the question, not in anything you did. Your progress is safe."
    return _problem(500, "This question could not be made", message, detail)
