"""Every page and form of the class site and the practice site, for a small class and a large one.

Requests go through Flask's test client, so the times leave out the network and the browser. A page's time is the
median of three visits, and a form is sent once. A row that says "first" is a single visit: straight after the site
starts or the marking is amended, when it has yet to mark the scripts, or after it has been left idle to mark them.
For practice, the size is both the number of classmates and the number of questions that the student has finished.
The LMS is the one that the tests simulate, on loopback. `simulated_term.py` describes the course.

    python benchmarks/pages.py [SMALL LARGE]
"""

import html
import logging
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from flask import Flask
from harness import Row, regquiz
from simulated_term import NUMBER, WRITTEN, end_term, fill_history, make_course
from werkzeug.test import TestResponse

from regquiz.course.folder import Course
from regquiz.course.links import private_links
from regquiz.scanning.lookup import all_pages
from regquiz.web.classroom.app import create_app
from regquiz.web.classroom.garbage import short_collections
from regquiz.web.practice import app as practice_site
from regquiz.web.practice.history import History
from regquiz.web.practice.learners import only_learner
from regquiz.web.practice.library import Library

sys.path.append(str(Path(__file__).parents[1] / "tests"))

SMALL, LARGE = 30, 1000
VISITS = 3
# A route that is neither timed nor listed here, with the reason, stops the benchmark.
NOT_TIMED = {"GET lti.login": "It is the same view as POST lti.login, which is timed."}
HOMEWORK, MIDTERM, QUIZ = (f"/staff/exams/{name}" for name in ("homework", "midterm", "quiz"))
LATE, STUDENT, APPELLANT = "s00000", "s00003", "s00004"
FIRST_VISITS = [
    ("A student's feedback", STUDENT, "/exams/homework/feedback"),
    ("The staff's assessments", "Instructor", "/"),
    ("Marking", "Instructor", f"{HOMEWORK}/marking"),
    ("Amend", "Instructor", f"{HOMEWORK}/amendments"),
    ("Marks and release", "Instructor", f"{HOMEWORK}/results"),
    ("Paper scripts", "Instructor", f"{MIDTERM}/scripts"),
    ("Course grades", "Instructor", "/staff/grades"),
]
FROM_SCRIPT = {"X-Fragment": "1"}


@dataclass
class Times:
    """Of one site, for one size of class."""

    seconds: dict[str, float] = field(default_factory=dict)  # by the row's name
    routes: set[str] = field(default_factory=set)

    def require_every_route(self, app: Flask) -> None:
        rules = app.url_map.iter_rules()
        routes = {f"{method} {rule.endpoint}" for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}}
        if missed := sorted(routes - self.routes - NOT_TIMED.keys()):
            raise SystemExit(f"not timed: {', '.join(missed)}. Visit each in pages.py, or add it to NOT_TIMED.")


class Browser:
    """One person's. A request is timed if it is given the `name` of a row."""

    def __init__(self, app: Flask, times: Times) -> None:
        self.client, self._app, self._times = app.test_client(), app, times

    def get(self, name: str, address: str, visits: int = VISITS, **options: object) -> TestResponse:
        return self._request(name, "GET", address, visits, options)

    def post(self, name: str, address: str, /, **fields: object) -> TestResponse:
        return self._request(name, "POST", address, 1, {"data": fields})

    def post_json(self, name: str, address: str, message: object) -> TestResponse:
        return self._request(name, "POST", address, 1, {"json": message, "headers": FROM_SCRIPT})

    def _request(self, name: str, method: str, address: str, visits: int, options: dict) -> TestResponse:
        seconds = []
        for _ in range(visits if name else 1):
            started = time.perf_counter()
            reply = self.client.open(address, method=method, buffered=True, **options)
            seconds.append(time.perf_counter() - started)
            if reply.status_code not in (200, 303):
                raise SystemExit(f"failed: {method} {address}: {reply.status}")
        if name:
            endpoint, _ = self._app.url_map.bind("localhost").match(urlsplit(address).path, method)
            self._times.seconds[name] = statistics.median(seconds)
            self._times.routes.add(f"{method} {endpoint}")
        return reply


@dataclass
class Site:
    course: Course
    app: Flask
    times: Times

    def link(self, who: str) -> str:
        return private_links(self.course, [each for each in self.course.people() if each.id == who])[0]

    def browser(self, who: str = "") -> Browser:
        browser = Browser(self.app, self.times)
        if who:
            browser.post("", "/enter", link=self.link(who))
        return browser


@contextmanager
def _started(root: Path, times: Times) -> Iterator[Site]:
    with closing(Course(root)) as course, short_collections():
        yield Site(course, create_app(course), times)


def _found(pattern: str, page: TestResponse) -> str:
    return html.unescape(re.findall(pattern, page.text, re.DOTALL)[0])


def _hidden(name: str, page: TestResponse) -> str:
    return _found(rf'name="{name}" value="(.*?)"', page)


def _typing(page: TestResponse) -> dict[str, str]:
    """An answer for the page's first box."""
    return {_found(r'<input type="(?:text|radio|checkbox)"[^>]*? name="(.*?)"', page): "1"}


def _saving(page: TestResponse, *, hand_in: bool = False) -> dict[str, object]:
    """What the page's script sends when its first box has been changed."""
    edits = {box: {"text": text, "at": time.time()} for box, text in _typing(page).items()}
    return {"form": _found(r'data-form="(\w+)"', page), "edits": edits, "hand_in": hand_in}


def _first_visits(root: Path, times: Times) -> None:
    for name, who, address in FIRST_VISITS:
        with _started(root, times) as site:
            site.browser(who).get(f"{name}, first after starting", address, visits=1)


def _after_idling(site: Site) -> None:
    started = time.perf_counter()
    site.app.extensions["idle marker"].look()
    site.times.seconds["Marking ahead, in the background while the site is idle"] = time.perf_counter() - started
    for name, who, address in FIRST_VISITS:
        site.browser(who).get(f"{name}, first after idling", address, visits=1)


def _as_a_student(site: Site) -> None:
    student = site.browser()
    for script in ("/form.js", "/classroom.js", "/marking.js", "/lti/registered.js"):
        student.get(f"`{script}`", script)
    student.get("The page for signing in", "/enter")
    student.post("Signing in", "/enter", link=site.link(APPELLANT))
    student.get("A student's assessments", "/")
    student.get("A paper's cover", "/exams/test")
    student.post("Starting a paper", "/exams/test/start", attempt=1)
    paper = student.get("A paper", "/exams/test")
    student.post_json("Reading an answer as it is typed", "/exams/test/read", _typing(paper))
    student.post_json("Saving an answer", "/exams/test/save", _saving(paper))
    student.post_json("Handing in", "/exams/test/save", _saving(paper, hand_in=True))
    student.get("A receipt", "/exams/test")
    student.get("A student's feedback", "/exams/homework/feedback")
    student.post("Appealing", "/exams/homework/appeal", part="1a", reason="Please look again.")
    student.post("Signing out", "/leave")


def _managing(staff: Browser) -> None:
    staff.get("The staff's assessments", "/")
    staff.get("An exam's overview", HOMEWORK)
    staff.post("Dealing versions", f"{QUIZ}/deal")
    staff.get("The schedule", f"{QUIZ}/schedule")
    staff.post("Publishing", f"{QUIZ}/schedule", do="publish", zone="UTC")
    staff.post("Hiding an exam", f"{QUIZ}/hide")
    page = staff.get("One student's sitting", f"{HOMEWORK}/student?id={LATE}")
    staff.get("One student's script", f"{HOMEWORK}/student/script?id={LATE}")
    staff.post("Accepting late answers", f"{HOMEWORK}/student/late?id={LATE}", do="accept", seen=_hidden("seen", page))
    staff.post("Giving an extension", f"{HOMEWORK}/student/extend?id={LATE}", minutes=10)
    staff.post("Reopening an attempt", f"{HOMEWORK}/student/reopen?id={LATE}", **{"for": 10})
    staff.get("Marks and release", f"{HOMEWORK}/results")
    staff.post("Releasing marks", f"{HOMEWORK}/release", do="release", solutions="shown", appeals="on")
    staff.get("Marks and release, straight after releasing", f"{HOMEWORK}/results", visits=1)
    staff.get("Course grades", "/staff/grades")
    staff.get("Course grades as CSV", "/staff/grades.csv")
    staff.get("People", "/staff/people")
    staff.get("Everyone's links as CSV", "/staff/people/links.csv")
    staff.get("One private link", f"/staff/people/link?account=student:{LATE}")
    staff.post("Reissuing a link", f"/staff/people/reissue?account=student:{LATE}")
    staff.post("Adding a marker", "/staff/people/markers", name="Another")
    staff.post("Removing a marker", "/staff/people/markers/remove?account=staff:Another")


def _marking(staff: Browser, absent: str) -> None:
    marking = f"{HOMEWORK}/marking"
    staff.get("Marking", marking)
    staff.post("Sharing out the marking", f"{marking}/share", part=WRITTEN, **{f"markers of {WRITTEN}": "Marker"})
    staff.get("All the answers to a part", f"{marking}/list?part={WRITTEN}")
    panel = staff.get("The next answer to mark", f"{marking}/next?part={WRITTEN}", headers=FROM_SCRIPT)
    address = _found(r'data-address="(.*?)"', panel)
    staff.get("One answer to mark", address)
    staff.post("Marking an answer", address, seen=_hidden("seen", panel), point=0)
    scanned = staff.get("A scanned answer to mark", f"{MIDTERM}/marking/next?part={WRITTEN}")
    staff.get("That answer's whole page", _found(r'loading="lazy" src="(.*?)"', scanned))

    doubts = staff.get("Scripts in doubt", f"{marking}/doubts")
    address = _found(r'action="([^"]*doubts\?id=.*?)"', doubts)
    staff.post("Settling a doubt", address, pick=0, seen=_hidden("seen", doubts))
    staff.post("Assigning a spare", f"{marking}/doubts/spare", student=absent, paper=_hidden("paper", doubts))

    address = _found(r'href="([^"]*appeals/one.*?)"', staff.get("Appeals", f"{HOMEWORK}/appeals"))
    appeal = staff.get("One appeal", address)
    staff.post("Answering an appeal", address, reply="Agreed.", marks="0.25", seen=_hidden("seen", appeal))


def _amending(staff: Browser) -> None:
    amendments = f"{HOMEWORK}/amendments"
    staff.get("Amend", amendments)
    staff.get("The form for an amendment", f"{amendments}/new?part={NUMBER}")
    fields = {"part": NUMBER, "reason": "A trial"}
    staff.post("Previewing a wider tolerance", f"{amendments}/new", action="widen", **{"widen.rel_tol": 5}, **fields)
    fields["action"] = "credit"
    preview = staff.post("Previewing full marks for all", f"{amendments}/new", **fields)
    staff.post("Making an amendment", f"{amendments}/new", do="confirm", seen=_hidden("seen", preview), **fields)
    staff.get("Marking, first after amending", f"{HOMEWORK}/marking", visits=1)
    fields = {"amendment": _found(r'.*name="amendment" value="(\d+)"', staff.get("", amendments)), "reason": "A trial"}
    preview = staff.post("Previewing a withdrawal", f"{amendments}/withdraw", **fields)
    staff.post("Withdrawing it", f"{amendments}/withdraw", do="confirm", seen=_hidden("seen", preview), **fields)


def _paper_scripts(site: Site, staff: Browser, absent: str) -> None:
    scripts, midterm = f"{MIDTERM}/scripts", site.course.assessment("midterm")
    staff.get("Paper scripts", scripts)
    staff.get("The confirmation screen's script", f"{scripts}/screen-script")
    staff.get("Confirming scans", f"{scripts}/confirm")
    staff.post_json("More scans to confirm", f"{scripts}/more", [])
    staff.get("Auditing scans", f"{scripts}/audit")
    staff.post("Choosing a script to type in", f"{scripts}/begin", student=STUDENT)
    screen = staff.get("Typing in a script", f"{scripts}/type?id={STUDENT}")
    box = {name: _hidden(name, screen) for name in ("box", "code", "seen")}
    staff.post_json("Reading a box as it is typed in", f"{scripts}/read?id={STUDENT}", {box["box"]: "3/7"})
    staff.post("Confirming a box", f"{scripts}/save?id={STUDENT}", task="confirm", cell="1", keep="on", **box)
    staff.get("A scanned script's feedback", f"{MIDTERM}/student/script?id={STUDENT}")

    key = _hidden("script", staff.get("Scripts with no name", f"{scripts}/match"))
    staff.post("Naming a script", f"{scripts}/match", script=key, **{f"student-{key}": absent})
    page = next(each for each in all_pages(midterm.sitting.ledger) if each.student == STUDENT)
    staff.get("One scanned page", f"{scripts}/page?page={page.id}")
    staff.get("That page's image", f"{scripts}/image?page={page.id}&id={STUDENT}")
    staff.post("Setting a page aside", f"{scripts}/aside?page={page.id}")
    staff.post("Placing a page by hand", f"{scripts}/page?page={page.id}", student=STUDENT, number=page.code.page)


def _with_an_lms(site: Site, staff: Browser) -> None:
    from lti.simulated_lms import INSTRUCTOR, SimulatedLms

    class Lms(SimulatedLms):
        def memberships(self) -> dict[str, object]:
            """All at once, where the tests' gives two at a time."""
            return {"members": list(self.members.values())}

    def launch(user: str) -> None:
        browser = site.browser()
        login = browser.post("LMS: logging in", "/lti/login", iss=lms.url, client_id=lms.client_id, login_hint=user)
        asked = dict(parse_qsl(urlsplit(login.location).query))
        token = {"id_token": lms.id_token(user, asked["nonce"]), "state": asked["state"]}
        if user == STUDENT:
            browser.post("LMS: a student's launch", "/lti/launch", **token)
        else:  # refused until their course is linked, but it gives the course its code
            browser.client.post("/lti/launch", data=token)

    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # the LMS would log each request
    keys = site.browser().get("LMS: the site's keys", "/lti/keys").json
    lms = Lms(lambda: keys)
    try:
        lms.enrol("teacher", INSTRUCTOR)
        for student in site.course.students():
            lms.enrol(student.id, lis_person_sourcedid=student.id)
        invited = staff.post("LMS: making an invitation", "/staff/lms/invite")
        asked = {"invitation": _found(r"invitation=([\w-]+)", invited), "registration_token": "may-register"}
        asked["openid_configuration"] = f"{lms.url}/configuration"
        site.browser().get("LMS: registering", "/lti/register", visits=1, query_string=asked)
        launch("teacher")
        code = _hidden("code", staff.get("", "/staff/lms"))
        staff.post("LMS: linking a course", "/staff/lms/link", code=code)
        staff.post("LMS: fetching the roster again", "/staff/lms/roster")
        launch(STUDENT)
        account = _hidden("account", staff.get("LMS: the overview", "/staff/lms"))
        staff.post("LMS: removing a match", "/staff/lms/unmatch", account=account)
        staff.post("LMS: matching an account", "/staff/lms/match", **{f"student {account}": LATE})
        staff.post("LMS: asking for the marks to be sent", "/staff/lms/marks")
        staff.post("LMS: unlinking a course", "/staff/lms/unlink", code=code)
    finally:
        lms.stop()


def _practising(learner: Browser, site: str, prefix: str) -> None:
    """`site` begins the name of each row."""
    learner.get(f"{site}: the first page", f"{prefix}/")
    learner.get(f"{site}: progress", f"{prefix}/progress")
    learner.get(f"{site}: its script", f"{prefix}/practice.js")
    learner.get(f"{site}: a revision sheet as HTML", f"{prefix}/sheet.html")
    learner.get(f"{site}: choosing the next question", f"{prefix}/next")
    address = learner.get("", f"{prefix}/next?family=pick-lambda").location
    question = learner.get(f"{site}: a new question", address, visits=1)
    learner.post_json(f"{site}: reading an answer", f"{address}/read", _typing(question))
    learner.post_json(f"{site}: saving an answer", f"{address}/save", _saving(question))
    learner.post(f"{site}: checking an answer", address, do="check:0", **_typing(question))
    learner.post(f"{site}: showing the solutions", address, do="reveal:all")
    learner.get(f"{site}: moving the slider", f"{address}/slider/1", visits=1)
    learner.get(f"{site}: setting up a mock exam", f"{prefix}/mock")
    address = learner.post(f"{site}: starting a mock exam", f"{prefix}/mock", minutes=60).location
    paper = learner.get(f"{site}: a mock exam", address)
    learner.post_json(f"{site}: reading an answer in it", f"{address}/read", _typing(paper))
    learner.post_json(f"{site}: handing it in", address, _saving(paper, hand_in=True))
    learner.get(f"{site}: its result", address)


def prepare(folder: Path, size: int) -> Path:
    make_course(folder / "course", size)
    fill_history(folder / "course" / "classroom" / "practice.sqlite", f"student:{STUDENT}", size)
    fill_history(folder / "practice.sqlite", only_learner(), size)
    return folder


def time_pages(folder: Path) -> dict[str, float]:
    """It changes what `prepare` made, so it can be run there only once."""
    root, classroom, practice = folder / "course", Times(), Times()
    _first_visits(root, classroom)
    with _started(root, classroom) as site:
        staff, absent = site.browser("Instructor"), site.course.students()[-1].id
        _after_idling(site)
        _as_a_student(site)
        _managing(staff)
        _marking(staff, absent)
        _amending(staff)
        _paper_scripts(site, staff, absent)
        _with_an_lms(site, staff)
        _practising(site.browser(STUDENT), "Practice in a course", "/practice")
        classroom.require_every_route(site.app)
    with closing(History(folder / "practice.sqlite")) as history:
        app = practice_site.create_app(Library(), history)
        learner = Browser(app, practice)
        learner.get("`practice`: `/form.js`", "/form.js")
        _practising(learner, "`practice`", "")
        practice.require_every_route(app)
    return classroom.seconds | practice.seconds


def time_commands(folder: Path) -> dict[str, float]:
    """As whole processes."""
    root = folder / "course"
    end_term(root)
    return {
        "`links`": regquiz("links", root, "-o", folder / "links.csv").seconds,
        "`gradebook` of a course with two exams": regquiz(
            "gradebook", root, "--to", "moodle", "-o", folder / "grades.csv"
        ).seconds,
    }


def measure(folder: Path, small: int = SMALL, large: int = LARGE) -> Iterator[Row]:
    few, many = prepare(folder / "small", small), prepare(folder / "large", large)
    time_pages(shutil.copytree(few, folder / "rehearsal"))  # so that no row includes an import or compiling a template
    of_few, of_many = (time_pages(each) | time_commands(each) for each in (few, many))
    for name in sorted(of_many, key=of_many.__getitem__, reverse=True):
        growth = of_many[name] / of_few[name]
        figure = f"{1000 * of_few[name]:,.0f} ms; {1000 * of_many[name]:,.0f} ms; {growth:.1f}×"
        yield Row(f"{name}, for {small:,} and {large:,} students", figure, "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in measure(Path(scratch), *map(int, sys.argv[1:])):
            print(*row[:2], sep=" | ")
