"""The instructor's page for connecting a platform, and for its roster and marks."""

from flask import Blueprint, request
from werkzeug import Response

from regquiz.errors import RegquizError
from regquiz.web.classroom.access import course, for_instructors, person
from regquiz.web.classroom.pages import done, frame
from regquiz.web.lti.marks import progress_by_exam
from regquiz.web.lti.registration import INVITATION_DAYS, invite
from regquiz.web.lti.tool import tool
from regquiz.web.pages import page

pages = Blueprint("lms", __name__, url_prefix="/staff/lms")


@pages.get("")
@for_instructors
def overview(problem: str = "", invitation: str = "") -> str:
    connection = tool().connection
    known = connection.records.known()
    return page(
        "lti/overview.html",
        **frame(),
        known=known,
        people=connection.compare(),
        progress=progress_by_exam(known),
        sending_problems=tool().sender.problems,
        problem=problem,
        invitation=invitation,
        invitation_days=INVITATION_DAYS,
    )


@pages.post("/invite")
@for_instructors
def new_invitation() -> str:
    connection = tool().connection
    return overview(invitation=invite(connection.records, connection.urls, person().id))


@pages.post("/link")
@for_instructors
def link() -> Response:
    linked = tool().connection.link(request.form.get("code", ""), person().id)
    return _fetch(f"{linked.title} is linked.")


@pages.post("/unlink")
@for_instructors
def unlink() -> Response:
    unlinked = tool().connection.unlink(request.form.get("code", ""), person().id)
    return done(f"{unlinked.title} is no longer linked.", ".overview")


@pages.post("/roster")
@for_instructors
def fetch_roster() -> Response:
    return _fetch("The roster was fetched.")


@pages.post("/match")
@for_instructors
def match() -> Response:
    """A typed student id wins over the tick that would add the account to the roster."""
    typed = {
        name.removeprefix("student "): text.strip()
        for name, text in request.form.items()
        if name.startswith("student ")
    }
    students = {account: student for account, student in typed.items() if student}
    tool().connection.match(students, person().id)
    added = tool().connection.add_newcomers(
        request.form.getlist("add") + request.form.get("all", "").split(), person().id
    )
    tool().sender.ask()
    advice = " Build each exam again with --roster to give them papers." if added else ""
    return done(
        f"Matched: {len(students):,}. Added to {course().roster_file.name}: {len(added):,}.{advice}", ".overview"
    )


@pages.post("/unmatch")
@for_instructors
def unmatch() -> Response:
    tool().connection.match({request.form.get("account", ""): ""}, person().id)
    tool().sender.ask()
    return done("The match is removed. That student is signed out, and has a new private link.", ".overview")


@pages.post("/marks")
@for_instructors
def send_again() -> Response:
    tool().connection.require_linked()
    tool().sender.ask(again=True)
    return done("The released marks are being sent. Reload this page to see how far that has got.", ".overview")


@pages.errorhandler(RegquizError)
def refuse(error: RegquizError) -> tuple[str, int]:
    return overview(problem=str(error)), 422


def _fetch(message: str) -> Response:
    tool().connection.fetch_roster(person().id)
    tool().sender.ask()
    return done(message, ".overview")
