"""The class site as a WSGI application."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from flask import Flask
from werkzeug.exceptions import HTTPException

from regquiz.course.folder import Course, log
from regquiz.errors import RegquizError
from regquiz.web.app import new_app
from regquiz.web.classroom import entrance, feedback, grades, people, staff, students
from regquiz.web.classroom.access import admit, for_anyone, identify, visitor
from regquiz.web.classroom.confirming import sorting
from regquiz.web.classroom.idle import IdleMarker
from regquiz.web.classroom.limits import Meter, limit_requests
from regquiz.web.classroom.marking import amending, appeals, doubts, marking
from regquiz.web.classroom.pages import frame
from regquiz.web.classroom.practice import add_practice
from regquiz.web.lti import arrival_pages, staff_pages
from regquiz.web.lti.tool import Tool
from regquiz.web.pages import Problem, problem, refusal

_PAGES = (
    *(entrance, students, feedback, staff, people, grades),
    *(sorting, marking, doubts, amending, appeals),
    *(arrival_pages, staff_pages),
)
_PROBLEM_PAGE = "classroom/problem.html"
_HEADINGS = {401: "Sign in first", 403: "Not for you", 409: "Not just now", 429: "Slow down"}


def create_app(course: Course, *, shared: bool = False, names: Iterable[str] = ()) -> Flask:
    """It answers on loopback and at the course's own address; with `shared`, also to `names` and to any address."""
    own_name = urlsplit(course.settings.address).hostname
    app = new_app(shared=shared or bool(own_name), names=[*names, *([own_name] if own_name else [])])
    cookie = f"regquiz-{hashlib.sha256(bytes(course.root)).hexdigest()[:8]}"
    # Flask's own session carries only the message that follows a form.
    app.config.update(SIGN_IN_COOKIE=cookie, SESSION_COOKIE_NAME=f"{cookie}-news", SESSION_COOKIE_SAMESITE="Lax")
    app.secret_key = secrets.token_bytes(32)
    app.extensions |= {
        "course": course,
        "meter": Meter(),
        "first link": entrance.FirstLink(),
        "desks": {},
        "idle marker": IdleMarker(app, course),
        "lti": Tool(course),
    }
    for step in (identify, limit_requests, admit):
        app.before_request(step)
    app.teardown_request(lambda _: course.close_own_connections())

    for_anyone(app.view_functions["form_script"])
    for module in _PAGES:
        app.register_blueprint(module.pages)
    add_practice(app, course)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(RegquizError, _failed)
    return app


@contextmanager
def background_work(app: Flask) -> Iterator[None]:
    """Within the block, scripts are marked ahead of time and released marks are sent to any LMS."""
    with app.extensions["idle marker"].running(), app.extensions["lti"].sender.running():
        yield


def _refused(error: HTTPException) -> Problem:
    status, heading, message = refusal(error)
    text, _, headers = problem(_PROBLEM_PAGE, status, _HEADINGS.get(status, heading), message, **frame())
    return text, status, {**{name: value for name, value in error.get_headers() if name != "Content-Type"}, **headers}


def _failed(error: RegquizError) -> Problem:
    """The details name files on the server, so only an instructor sees them."""
    log.error("error: %s", error)
    who = visitor()
    general = "The site could not do that just now. Whatever was saved is safe. Try again, or tell your instructor."
    message = str(error) if who and who.role == "instructor" else general
    return problem(_PROBLEM_PAGE, 503, "Something went wrong", message, **frame())
