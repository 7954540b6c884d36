import shutil
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import pytest
from course_files import fixed_exam, write
from lti.simulated_lms import INSTRUCTOR, SimulatedLms

from regquiz import build
from regquiz.course.folder import Course
from regquiz.web.classroom.access import cookie_name
from regquiz.web.classroom.app import create_app
from regquiz.web.lti.registration import invite

ROSTER = "student_id,name,email\ns1,Student One,one@example.test\ns2,Student Two,two@example.test\ns3,Student Three,\n"


class School:
    """A class site and a platform, with a teacher and two of the three students."""

    def __init__(self, course):
        self.course, self.app = course, create_app(course)
        self.tool = self.app.extensions["lti"]
        self.connection = self.tool.connection
        self.lms = SimulatedLms(lambda: self.app.test_client().get("/lti/keys").json)
        self.lms.enrol("teacher", INSTRUCTOR)
        self.lms.enrol("u1", lis_person_sourcedid="s1")
        self.lms.enrol("u2", email="Two@Example.test")

    def register(self, url=None, token="may-register"):
        url = url or invite(self.connection.records, self.connection.urls)
        asked = {"openid_configuration": f"{self.lms.url}/configuration", "registration_token": token}
        return self.app.test_client().get("/lti/register", query_string=dict(parse_qsl(urlsplit(url).query)) | asked)

    def begin(self, browser, user):
        """What the site asks of the platform."""
        fields = {"iss": self.lms.url, "client_id": self.lms.client_id, "login_hint": user}
        reply = browser.post("/lti/login", data=fields, headers={"Sec-Fetch-Site": "cross-site"})
        return dict(parse_qsl(urlsplit(reply.location).query))

    def finish(self, browser, asked, token):
        fields = {"id_token": token, "state": asked["state"]}
        return browser.post("/lti/launch", data=fields, headers={"Sec-Fetch-Site": "cross-site"})

    def launch(self, user, **options):
        """The browser, and the last reply that it got."""
        browser = self.app.test_client()
        asked = self.begin(browser, user)
        return browser, self.finish(browser, asked, self.lms.id_token(user, asked["nonce"], **options))

    def signed_in(self, browser):
        with self.app.app_context():
            cookie = browser.get_cookie(cookie_name())
        session = cookie and self.course.accounts.session(cookie.value, 0)
        return session.person if session else None

    def arrives_as(self, user, **options):
        return self.signed_in(self.launch(user, **options)[0])

    def code_of(self, user):
        return next(each.code for _, each in self.connection.records.known().members if each.user_id == user)


@pytest.fixture(scope="session")
def lti_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("lti")
    build(fixed_exam(root), root / "exam", roster=write(root / "roster.csv", ROSTER))
    return root


@pytest.fixture
def unconnected(lti_course, tmp_path):
    with closing(Course(shutil.copytree(lti_course, tmp_path / "course"))) as course:
        school = School(course)
        yield school
        school.lms.stop()


@pytest.fixture
def school(unconnected):
    """Registered and linked, with the roster fetched."""
    unconnected.register()
    unconnected.launch("teacher")
    (code,) = unconnected.connection.records.known().courses
    unconnected.connection.link(code)
    unconnected.connection.fetch_roster()
    return unconnected
