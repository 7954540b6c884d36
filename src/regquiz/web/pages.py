"""Filling a site's templates."""

import time

from flask import request, url_for
from werkzeug.exceptions import HTTPException

from regquiz.render.html import render

Problem = tuple[str, int, dict[str, str]]
_HEADINGS = {404: "Nothing here", 413: "That is too long", 500: "Something went wrong"}


def page(template: str, /, **context: object) -> str:
    """Fill a template, such as "web/problem.html". It can also use `url_for`, and `now` in seconds since 1970."""
    return render(template, **{"url_for": url_for, "now": time.time(), **context})


def from_script() -> bool:
    """Every form also works as a plain post; a page's script asks for just the pieces that change."""
    return "X-Fragment" in request.headers


def problem(template: str, status: int, heading: str, message: str, /, **context: object) -> Problem:
    """A page that explains a failure. A script gets just the message, which it shows to the user."""
    if from_script():
        return message, status, {"Content-Type": "text/plain; charset=utf-8"}
    return page(template, heading=heading, message=message, **context), status, {}


def refusal(error: HTTPException) -> tuple[int, str, str]:
    """Its status, heading and message."""
    status = error.code or 500
    message = "That is more text than the site accepts. Shorten it." if status == 413 else error.description or ""
    return status, _HEADINGS.get(status, "That cannot be done"), message
