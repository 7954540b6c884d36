"""The practice site as a WSGI application."""

from collections.abc import Iterable

from flask import Flask, g
from werkzeug.exceptions import HTTPException

from regquiz.errors import RegquizError
from regquiz.web.guards import guard
from regquiz.web.practice import home_pages, mock_pages, question_pages
from regquiz.web.practice.history import History, HistoryError
from regquiz.web.practice.learners import learner_by_cookie, only_learner
from regquiz.web.practice.library import Library, log
from regquiz.web.practice.site import MockRunning, Site, from_script, page, site

_HEADINGS = {404: "Nothing here", 413: "That is too long", 500: "Something went wrong"}


def create_app(library: Library, history: History, *, shared: bool = False, names: Iterable[str] = ()) -> Flask:
    """With `shared`, each browser has its own history, and `names` are the host names that the site answers to."""
    app = Flask(__name__, static_folder=None)
    app.extensions["regquiz"] = Site(library, history, shared)
    guard(app, shared=shared, names=names)
    app.before_request(lambda: setattr(g, "owner", learner_by_cookie() if shared else only_learner()))
    for module in (home_pages, question_pages, mock_pages):
        app.register_blueprint(module.pages)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(MockRunning, _paused)
    app.register_error_handler(RegquizError, _failed)
    return app


def _problem(status: int, heading: str, message: str, detail: str = "") -> tuple[str, int, dict[str, str]]:
    if from_script():
        return message, status, {"Content-Type": "text/plain; charset=utf-8"}
    return page("problem", heading=heading, message=message, detail=detail), status, {}


def _refused(error: HTTPException) -> tuple[str, int, dict[str, str]]:
    status = error.code or 500
    message = "That is more text than the site accepts. Shorten it." if status == 413 else error.description or ""
    return _problem(status, _HEADINGS.get(status, "That cannot be done"), message)


def _paused(_: MockRunning) -> tuple[str, int, dict[str, str]]:
    message = "This would show answers like those in your mock exam. It opens again when you have handed in."
    return _problem(409, "Finish your mock exam first", message)


def _failed(error: RegquizError) -> tuple[str, int, dict[str, str]]:
    """The details name files on the server and may quote an answer, so a class does not see them."""
    log.error("error: %s", error)
    detail = "" if site().shared else str(error)
    if isinstance(error, HistoryError):
        return _problem(503, "Your history cannot be used", "The history file failed, so nothing was saved.", detail)
    message = "The fault is in the question, not in anything you did. Your progress is safe."
    return _problem(500, "This question could not be made", message, detail)
