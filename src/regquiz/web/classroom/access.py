"""Who may see each page. A view that does not say is closed to everyone."""

import time
from dataclasses import dataclass
from typing import NoReturn

from flask import abort, current_app, g, redirect, request, url_for
from werkzeug import Response

from regquiz.course.accounts import Person, Role
from regquiz.course.assessment import Assessment, Standing
from regquiz.course.folder import Course
from regquiz.web.guards import View


@dataclass(frozen=True)
class Access:
    """A decorator for a view. It goes below the route's own."""

    roles: tuple[Role | None, ...]  # None stands for a stranger

    def __call__(self, view: View) -> View:
        vars(view)["access"] = self
        return view


for_anyone = Access((None, "student", "marker", "instructor"))
for_members = Access(("student", "marker", "instructor"))
for_students = Access(("student",))
for_staff = Access(("marker", "instructor"))
for_instructors = Access(("instructor",))
_FOR_NOBODY = Access(())


def course() -> Course:
    current: Course = current_app.extensions["course"]
    return current


def visitor() -> Person | None:
    person: Person | None = g.get("person")
    return person


def person() -> Person:
    """Whoever is signed in."""
    return visitor() or abort(401, "You are not signed in. Open your private link again.")


def own_standing(exam: Assessment, now: float) -> Standing:
    """An exam that is not published, or not for this student, looks like one that does not exist."""
    standing = exam.standing(person().id, now)
    return standing if standing and standing.timing.schedule.published else no_such_exam()


def named_standing(exam: Assessment) -> Standing:
    """Of the student whose `id` is in the address of a staff page."""
    return exam.standing(request.args.get("id", ""), time.time()) or abort(404, "No such student has a paper.")


def no_such_exam() -> NoReturn:
    abort(404, "There is no such assessment.")


def may_visit(endpoint: str) -> bool:
    access: Access = getattr(current_app.view_functions[endpoint], "access", _FOR_NOBODY)
    who = visitor()
    return (who.role if who else None) in access.roles


def identify() -> None:
    """Find who is signed in, for `visitor` and `person` to give."""
    g.person = None
    token = request.cookies.get(cookie_name())
    if session := token and course().accounts.session(token, time.time()):
        if session.vouched or session.person.role == "student":
            g.person = session.person
        else:  # the course file may have changed their role, or removed them
            g.person = next((each for each in course().staff() if each.id == session.person.id), None)


def admit() -> None:
    """Refuse the request, or else turn the `exam` in its address into an Assessment."""
    if request.endpoint is None or request.view_args is None:
        return
    if not may_visit(request.endpoint):
        role = person().role  # a stranger is asked to sign in instead
        abort(403, f"This page is not for {role}s.")
    if "exam" in request.view_args:
        request.view_args["exam"] = course().assessment(request.view_args["exam"]) or no_such_exam()


def cookie_name() -> str:
    """Browsers share cookies among a host's ports, so each course has its own."""
    name: str = current_app.config["SIGN_IN_COOKIE"]
    return name


def sign_in(who: Person, *, vouched: bool = False, to: str = "") -> Response:
    """Start a session that lasts until the browser is closed. Staff who are `vouched` for need not be in the lists."""
    if (earlier := visitor()) is not None:
        course().accounts.end_session(request.cookies[cookie_name()], earlier.id)
    token = course().accounts.start_session(who, time.time(), vouched=vouched)
    response = redirect(to or url_for("entrance.home"), 303)
    response.set_cookie(cookie_name(), token, httponly=True, samesite="Lax", secure=request.is_secure)
    return response
