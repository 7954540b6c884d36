"""Signing in with a private link, signing out, and the first page."""

import hmac
import secrets
import threading
import time

from flask import Blueprint, Response, current_app, redirect, request, url_for
from werkzeug import Response as Reply

from regquiz.course.links import SIGN_IN_PATH
from regquiz.render.html import render
from regquiz.web.classroom import staff, students
from regquiz.web.classroom.access import cookie_name, course, for_anyone, sign_in, visitor
from regquiz.web.classroom.limits import MOST_SIGN_INS, MOST_WRONG_LINKS, spend
from regquiz.web.classroom.pages import page

pages = Blueprint("entrance", __name__)
FIRST_LINK_MINUTES = 30


class FirstLink:
    """Lets in whoever started the site. It is printed, and so may be logged.

    It works only in the first browser to open it, which must do so soon. That browser is known by a cookie.
    """

    def __init__(self) -> None:
        self.token, self.claim = secrets.token_hex(16), secrets.token_hex(16)
        self._expires = time.time() + 60 * FIRST_LINK_MINUTES
        self._unclaimed = threading.Semaphore()  # the first browser takes it, and it is never given back

    def matches(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self.token.encode())

    def admits(self, claim: str) -> bool:
        if hmac.compare_digest(claim.encode(), self.claim.encode()):
            return True
        return time.time() < self._expires and self._unclaimed.acquire(blocking=False)


@pages.get("/")
@for_anyone
def home() -> str:
    who = visitor()
    if who is None:
        return enter()
    return students.home() if who.role == "student" else staff.home()


@pages.get(SIGN_IN_PATH)
@for_anyone
def enter(problem: str = "") -> str:
    return page("enter", problem=problem)


@pages.post(SIGN_IN_PATH)
@for_anyone
def present_link() -> Reply | tuple[str, int]:
    """The page's script posts the link. Without the script, it is pasted in."""
    token = request.form.get("link", "").rpartition("#")[2].strip(" \t\r\n.,<>()").lower()
    first: FirstLink = current_app.extensions["first link"]
    if first.matches(token):
        if not first.admits(request.cookies.get(f"{cookie_name()}-first", "")):
            spent = "That link has been used in another browser, or is too old."
            return enter(f"{spent} For a lasting link, run: regquiz links --staff -o staff.csv"), 403
        response = sign_in(course().staff()[0])
        response.set_cookie(f"{cookie_name()}-first", first.claim, httponly=True, samesite="Strict")
        return response
    owner = course().accounts.owner(token, course().people())
    if owner is None:
        spend("wrong links", request.remote_addr or "", MOST_WRONG_LINKS)
        return enter("That link does not work. It may have been cut short, or replaced by a newer one."), 403
    if visitor() == owner:  # the paper may be open in another tab
        return redirect(url_for(".home"), 303)
    spend("sign-ins", owner.account, MOST_SIGN_INS)
    return sign_in(owner)


@pages.post("/leave")
@for_anyone
def leave() -> Reply:
    if who := visitor():
        course().accounts.end_session(request.cookies[cookie_name()], who.id)
    response = redirect(url_for(".home"), 303)
    response.delete_cookie(cookie_name())
    return response


@pages.get("/classroom.js")
@for_anyone
def script() -> Response:
    return Response(render("classroom/classroom.js"), mimetype="text/javascript")
