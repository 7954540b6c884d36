"""The instructor's list of students and staff, and their private links."""

from flask import Blueprint, abort, request
from werkzeug import Response

from regquiz.course.accounts import Person
from regquiz.course.links import private_links, students_table
from regquiz.web.classroom.access import course, for_instructors, person, sign_in
from regquiz.web.classroom.pages import csv_download, done, page

pages = Blueprint("people", __name__, url_prefix="/staff/people")
_MOST_NAME_CHARACTERS = 100


@pages.get("")
@for_instructors
def everyone(problem: str = "") -> str:
    return page("people", staff=course().staff(), students=course().students(), problem=problem)


@pages.get("/links.csv")
@for_instructors
def download_links() -> Response:
    return csv_download("links.csv", students_table(course()))


@pages.get("/link")
@for_instructors
def link() -> str:
    owner = _named()
    removable = owner.role == "marker" and owner.id not in course().settings.markers
    return page("link", owner=owner, link=private_links(course(), [owner])[0], removable=removable)


@pages.post("/reissue")
@for_instructors
def reissue() -> Response:
    owner = _named()
    course().accounts.reissue(owner, person().id)
    onward = done("This is the new link. The old one no longer works.", ".link", account=owner.account)
    # Reissuing ends all the account's sessions, and an instructor must not lock themselves out.
    return sign_in(owner, to=onward.location) if owner.account == person().account else onward


@pages.post("/markers")
@for_instructors
def add_marker() -> Response | tuple[str, int]:
    name = " ".join(request.form.get("name", "").split())
    if not (0 < len(name) <= _MOST_NAME_CHARACTERS and name.isprintable()):
        return everyone(f"Give the marker's name, in at most {_MOST_NAME_CHARACTERS} characters."), 422
    if name in [each.id for each in course().staff()]:
        return everyone(f"{name} is already on the staff. Give each person a name of their own."), 422
    course().accounts.appoint(name, person().id)
    return done(f"{name} is now a marker. Send them this link.", ".link", account=Person("marker", name).account)


@pages.post("/markers/remove")
@for_instructors
def remove_marker() -> Response:
    owner = _named()
    if owner.id in course().settings.markers or owner.role != "marker":
        abort(409, "Only a marker who was added on this site can be removed here. Edit course.toml for the others.")
    course().accounts.dismiss(owner.id, person().id)
    return done(f"{owner.id} is no longer a marker. Their marking stands.", ".everyone")


def _named() -> Person:
    wanted = request.args.get("account")
    found = (each for each in course().people() if each.account == wanted)
    return next(found, None) or abort(404, "There is no such person.")
