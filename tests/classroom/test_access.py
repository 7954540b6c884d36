"""Every route, as everyone. The routes come from the app itself, so a new one is covered without being listed."""

import logging
import re

import pytest
from class_site import RIGHT, add_exam, text_of
from course_files import write

from regquiz.store.ledger import Ledger
from regquiz.web.classroom import limits

SECRET_ANSWER = "271828"
# All that a stranger may reach. Whatever else is not under /exams or /practice is for staff.
OPEN = re.compile(r"/$|/enter$|/leave$|/[\w/-]+\.js$|/lti/")
FOR_STUDENTS = re.compile(r"/exams/|/practice")
FOR_MARKERS = re.compile(r"practice\.|confirming\.|marking\.(?!share)")  # endpoints
ASKING_FOR_S1 = {"id": "s1", "student": "s1", "student_id": "s1", "account": "student:s1"}


@pytest.fixture
def term(site, instructor, root):
    """s1 has sat `quiz`, whose marks are released. `hidden` is not published."""
    add_exam(root, "hidden")
    instructor.publish("quiz")
    site.visitor("s1").sit("quiz", {**RIGHT, "1b": SECRET_ANSWER})
    instructor.release("quiz")
    return site


def walk(site, who, exam="quiz", headers=None):
    """Each request is in a session of its own, since some routes end sessions."""
    addresses = site.app.url_map.bind("localhost")
    for rule in site.app.url_map.iter_rules():
        choices = {name: first for first, name in re.findall(r"<any\(\W*(\w+).*?\):(\w+)>", rule.rule)}
        values = {name: {"exam": exam, **ASKING_FOR_S1, **choices}.get(name, 1) for name in rule.arguments}
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            site.app.extensions["meter"] = limits.Meter()
            address = addresses.build(rule.endpoint, values, method)
            fields = ASKING_FOR_S1 if method != "GET" else None
            client = site.visitor(who).client
            reply = client.open(address, method=method, query_string=ASKING_FOR_S1, data=fields, headers=headers)
            assert reply.status_code < 500, (rule, text_of(reply))
            yield rule, method, reply


def entries(root, exam="quiz"):
    with Ledger(root / exam / "staff/ledger.sqlite") as ledger:
        return ledger.contents("s1"), ledger.contents("")


def test_every_route_says_whom_it_is_for(site):
    assert [name for name, view in site.app.view_functions.items() if not hasattr(view, "access")] == []


def test_a_route_that_does_not_say_is_closed_to_all(site):
    site.app.add_url_rule("/forgotten", view_func=lambda: "private")
    visitors = [site.visitor(who) for who in (None, "s1", "Marker A", "Instructor")]
    assert [each.get("/forgotten").status_code for each in visitors] == [401, 403, 403, 403]


def test_a_stranger_gets_nothing(term, root):
    before = entries(root)
    for rule, _, reply in walk(term, None):
        assert OPEN.match(rule.rule) or reply.status_code == 401, rule
        assert not re.search(f"Student One|{SECRET_ANSWER}|Slope\\?", reply.text), rule
    assert entries(root) == before


def test_a_student_gets_nothing_of_anothers_and_no_staff_page(term, root):
    before, token = entries(root), term.link("s1").partition("#")[2]
    for rule, _, reply in walk(term, "s2"):
        assert OPEN.match(rule.rule) or FOR_STUDENTS.match(rule.rule) or reply.status_code == 403, rule
        assert not re.search(f"Student One|{SECRET_ANSWER}|{token}|0\\.428", text_of(reply)), rule
    assert entries(root) == before


def test_a_student_cannot_tell_an_unpublished_exam_from_none(term):
    for (rule, _, hidden), (_, _, missing) in zip(walk(term, "s2", "hidden"), walk(term, "s2", "none"), strict=True):
        if "exam" in rule.arguments:
            assert (hidden.status_code, hidden.text) == (missing.status_code, missing.text), rule


def test_a_marker_sees_no_link_and_changes_no_setting(term):
    tokens = "|".join(term.link(each).partition("#")[2] for each in ("s1", "Instructor"))
    for rule, _, reply in walk(term, "Marker A"):
        assert OPEN.match(rule.rule) or FOR_MARKERS.match(rule.endpoint) or reply.status_code == 403, rule
        assert not re.search(tokens, reply.text), rule


def test_the_instructor_reaches_every_staff_page_and_each_reply_is_guarded(term):
    for rule, _, reply in walk(term, "Instructor"):
        if not OPEN.match(rule.rule):
            assert (reply.status_code in (401, 403)) == rule.rule.startswith("/exams/"), rule
        assert reply.headers["Cache-Control"] == "no-store"
        assert reply.headers["Referrer-Policy"] == "same-origin"
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize("sign", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://localhost:9"}])
def test_another_site_cannot_post_in_the_instructors_name(term, sign):
    for rule, method, reply in walk(term, "Instructor", headers=sign):
        assert method == "GET" or rule.rule.startswith("/lti/") or reply.status_code == 403, rule


def test_links_and_sessions_are_never_stored_logged_or_sent_in_an_address(site, root, caplog):
    caplog.set_level(logging.DEBUG)
    address, _, token = site.link("s1").partition("#")
    reply = site.visitor().client.post("/enter", data={"link": token})
    session, *flags = reply.headers["Set-Cookie"].partition("=")[2].split("; ")
    assert address == "http://127.0.0.1:8643/enter" and reply.location == "/"
    assert re.fullmatch("[0-9a-f]{32}", token) and len(session) >= 43
    assert {"HttpOnly", "SameSite=Lax"} <= set(flags)
    site.close()
    stored = b"".join(path.read_bytes() for path in root.rglob("*") if path.is_file()) + caplog.text.encode()
    assert token.encode() not in stored and session.encode() not in stored


def test_reissuing_a_link_ends_the_old_one_and_its_sessions(site, instructor):
    old, student, classmate = site.link("s1"), site.visitor("s1"), site.visitor("s2")
    instructor.post("/staff/people/reissue?account=student:s1")
    assert "Your private link" in student.read("/") and "Your assessments" in classmate.read("/")
    student.post("/enter", 403, link=old)
    assert "Student One" in student.post("/enter", link=site.link("s1"))
    assert "This is the new link" in instructor.post("/staff/people/reissue?account=staff:Instructor")


def test_a_session_ends_on_signing_out_and_with_age(site, wait):
    leaving, staying = site.visitor("s1"), site.visitor("s1")
    cookie = leaving.client.get_cookie(site.app.config["SIGN_IN_COOKIE"])
    leaving.post("/leave")
    leaving.client.set_cookie(cookie.key, cookie.value)
    assert [each.get("/exams/quiz").status_code for each in (leaving, staying)] == [401, 404]
    wait(31 * 86_400)
    assert staying.get("/exams/quiz").status_code == 401


def test_staff_lose_their_access_when_they_are_removed(site, instructor, root):
    instructor.post("/staff/people/markers", name="Marker C")
    listed, added = site.visitor("Marker A"), site.visitor("Marker C")
    assert "Marker C" in added.read("/")
    write(root / "course.toml", "")
    instructor.post("/staff/people/markers/remove?account=staff:Marker C")
    assert [each.get("/staff/people").status_code for each in (listed, added)] == [401, 401]


def test_the_printed_link_works_in_one_browser_that_must_open_it_soon(site, wait):
    token, browser = site.app.extensions["first link"].token, site.visitor()
    wait(3600)
    browser.post("/enter", 403, link=token)
    wait(-3600)
    assert "Course grades" in browser.post("/enter", link=token)
    site.visitor().post("/enter", 403, link=token)
    browser.post("/enter", link=site.link("s1"))
    assert "Course grades" in browser.post("/enter", link=token)


def test_a_page_left_open_cannot_save_into_the_next_persons_paper(site, instructor):
    instructor.publish("quiz")
    site.visitor("s2").start("quiz")
    browser = site.visitor("s1")
    browser.start("quiz")
    browser.post("/enter", link=site.link("s2"))
    assert browser.save("quiz", {"1a": "1"}).status_code == 409


@pytest.fixture
def one_minute(monkeypatch):
    add = limits.Meter.add
    monkeypatch.setattr(limits.Meter, "add", lambda self, what, who, amount, now: add(self, what, who, amount, 0))


def test_one_persons_flood_leaves_classmates_at_the_same_address_alone(site, one_minute, monkeypatch):
    monkeypatch.setitem(limits.MOST_REQUESTS, "student", 20)
    monkeypatch.setattr(limits, "MOST_FROM_STRANGERS", 20)
    flooder, stranger = site.visitor("s1"), site.visitor()
    replies = [flooder.get("/") for _ in range(21)]
    assert [each.status_code for each in replies] == [200] * 20 + [429] and "Retry-After" in replies[-1].headers
    assert [stranger.get("/exams/quiz").status_code for _ in range(21)][-2:] == [401, 429]
    assert [stranger.client.post("/enter", data={"link": "0"}).status_code for _ in range(31)][-2:] == [403, 429]
    assert "Student Two" in site.visitor("s2").read("/")


def test_limits_start_again_each_minute():
    meter = limits.Meter()
    assert [meter.add("requests", "s1", 1, now) for now in (0, 59, 60)] == [1, 2, 1]


def test_an_oversized_request_is_refused_and_nothing_is_lost(site, instructor):
    instructor.publish("quiz")
    student = site.visitor("s1")
    student.start("quiz")
    student.save("quiz", {"1g": "short"})
    assert student.save("quiz", {"1g": "x" * 300_000}).status_code == 413
    assert student.save("quiz", {}).json["boxes"]["1g"]["text"] == "short"


def test_what_people_type_stays_text(site, instructor):
    markup = '"><script>alert(1)</script>'
    instructor.publish("quiz")
    instructor.post("/staff/people/markers", name=markup)
    student = site.visitor("s1")
    student.sit("quiz", {"1a": markup, "1g": markup})
    instructor.release("quiz")
    student.post("/exams/quiz/appeal", part="1a", reason=markup)
    staff_pages = ["/staff/people", "/staff/exams/quiz/student?id=s1", "/staff/exams/quiz/student/script?id=s1"]
    for reply in [*map(instructor.get, staff_pages), *map(student.get, ["/exams/quiz", "/exams/quiz/feedback"])]:
        assert "<script>alert" not in reply.text and markup in text_of(reply)
