import time

import pytest
from accessibility import assert_accessible
from course_files import write
from lti.simulated_lms import CLAIM, INSTRUCTOR, LEARNER, ROLE, Served

from regquiz.cli import main
from regquiz.web.lti import launch
from regquiz.web.lti.registration import invite
from regquiz.web.lti.roles import role_of
from regquiz.web.lti.services import MEMBERS_SCOPE


def test_an_invitation_registers_one_platform_once(unconnected):
    school = unconnected
    assert school.register("/?invitation=guess").status_code == 403
    assert school.lms.requests == []

    url = invite(school.connection.records, school.connection.urls)
    assert school.register(url, token="stale").status_code == 502  # which does not use it up
    assert school.register(url).status_code == 200
    school.lms.client_id = "client-2"
    assert school.register(url).status_code == 403
    assert list(school.connection.records.known().platforms) == [(school.lms.url, "client-1")]


def test_an_invitation_expires(unconnected, monkeypatch):
    monkeypatch.setattr("regquiz.web.lti.registration.INVITATION_DAYS", -1)
    assert unconnected.register().status_code == 403


def test_the_key_set_holds_nothing_private(unconnected):
    (key,) = unconnected.app.test_client().get("/lti/keys").json["keys"]
    assert key.keys() == {"kty", "kid", "n", "e", "alg", "use"}


def test_a_platform_can_be_connected_by_hand_but_only_over_https(unconnected, capsys):
    school, url = unconnected, unconnected.lms.url
    command = ["lti", "connect", "--course", str(school.course.root), "--issuer", url, "--client-id", "client-1"]
    command += ["--token-url", f"{url}/token", "--keys-url", f"{url}/keys", "--login-url"]
    assert main([*command, "http://lms.invalid/auth"]) == 1
    assert "https://" in capsys.readouterr().err
    assert main([*command, f"{url}/auth"]) == 0

    refusal = school.launch("teacher")[1]
    (code,) = school.connection.records.known().courses
    assert code in refusal.text
    school.lms.tool = {"scope": MEMBERS_SCOPE}
    assert main(["lti", "link", code.lower(), "--course", str(school.course.root)]) == 0
    assert school.arrives_as("teacher").role == "instructor"


def test_only_a_linked_course_lets_anyone_in(school):
    assert school.arrives_as("teacher").role == "instructor"
    assert school.arrives_as("u1").id == "s1"
    for elsewhere in ({"context": "other"}, {"changes": {CLAIM + "deployment_id": "2"}}):
        assert school.arrives_as("teacher", **elsewhere) is None
        assert school.arrives_as("u1", **elsewhere) is None


def test_staff_are_signed_out_when_they_leave_or_their_course_is_unlinked(school):
    school.lms.enrol("ta", INSTRUCTOR, f"{ROLE}/Instructor#TeachingAssistant")
    teacher, assistant = school.launch("teacher")[0], school.launch("ta")[0]
    assert (teacher.get("/staff/lms").status_code, assistant.get("/staff/lms").status_code) == (200, 403)
    del school.lms.members["ta"]
    school.connection.fetch_roster()
    assert school.signed_in(teacher) and not school.signed_in(assistant)
    school.connection.unlink(school.connection.records.known().linked[0].code)
    assert not school.signed_in(teacher)


def test_an_instructor_whom_the_list_calls_a_learner_is_a_marker_until_promoted(school):
    launched_as_instructor = {"changes": {CLAIM + "roles": [INSTRUCTOR]}}
    school.lms.enrol("tutor", LEARNER)
    browser = school.launch("tutor", **launched_as_instructor)[0]
    school.connection.fetch_roster()
    assert school.signed_in(browser).role == school.arrives_as("tutor", **launched_as_instructor).role == "marker"
    school.lms.enrol("tutor", INSTRUCTOR)
    assert school.arrives_as("tutor").role == "instructor"


def test_staff_keep_their_id_when_renamed_and_do_not_share_it_with_a_namesake(school):
    first = school.arrives_as("teacher").id
    school.lms.enrol("teacher", INSTRUCTOR, name="Renamed")
    school.lms.enrol("other", INSTRUCTOR, name="teacher")
    assert school.arrives_as("teacher").id == first != school.arrives_as("other").id


@pytest.mark.parametrize(
    ("claimed", "role"),
    [
        ([LEARNER, "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"], "student"),
        ([LEARNER, INSTRUCTOR], "student"),
        ([INSTRUCTOR, f"{ROLE}/Instructor#TeachingAssistant"], "marker"),
        ([INSTRUCTOR], "instructor"),
        (["Instructor"], "instructor"),
        (["Learner"], "student"),
        (["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"], None),
        (["http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator", f"{ROLE}#Mentor"], None),
        ([], None),
    ],
)
def test_the_least_powerful_role_in_the_course_counts(claimed, role):
    assert role_of(claimed) == role


def test_a_token_that_is_wrong_in_any_way_is_refused(school):
    faults = [
        {"iss": "https://elsewhere.invalid"},
        {"aud": "client-2"},
        {"aud": ["client-1", "client-2"]},
        {"aud": "client-2", "azp": "client-1"},
        {"exp": int(time.time()) - 120},
        {"exp": None},
        {"iat": int(time.time()) + 3600},
        {"sub": None},
        {"nonce": "another"},
        {CLAIM + "message_type": "LtiDeepLinkingRequest"},
        {CLAIM + "version": "1.1"},
        {CLAIM + "context": None},
        {CLAIM + "roles": "Instructor"},
    ]
    for options in [{"signer": "someone else"}, *({"changes": each} for each in faults)]:
        browser, reply = school.launch("teacher", **options)
        assert (reply.status_code, school.signed_in(browser)) == (403, None), options
    browser = school.app.test_client()
    for token in ("", "a.b.c", "e30.e30."):
        assert school.finish(browser, school.begin(browser, "teacher"), token).status_code == 403
    assert school.arrives_as("teacher", changes={"aud": ["client-1", "client-2"], "azp": "client-1"})


def test_a_token_works_once_and_only_in_the_browser_that_asked_for_it(school):
    own, other = school.app.test_client(), school.app.test_client()
    asked, second_tab = school.begin(own, "u1"), school.begin(own, "u1")
    token, cookie = (
        school.lms.id_token("u1", asked["nonce"]),
        own.get_cookie(f"lti-{asked['state']}", path="/lti/launch"),
    )
    assert school.finish(other, asked, token).status_code == 403
    assert school.finish(other, school.begin(other, "u2"), token).status_code == 403
    assert school.finish(own, asked, token).status_code == 303
    other.set_cookie(cookie.key, cookie.value)
    assert school.finish(other, asked, token).status_code == 403
    assert school.finish(own, second_tab, school.lms.id_token("u1", second_tab["nonce"])).status_code == 303


def test_a_fault_on_the_server_names_none_of_its_files(unconnected):
    write(unconnected.course.private_folder / "lti" / "lti.sqlite", "damaged")
    reply = unconnected.app.test_client().get("/lti/login?iss=x")
    assert reply.status_code == 503 and "lti.sqlite" not in reply.text


def test_keys_are_fetched_once_and_again_when_the_platform_changes_them(school, monkeypatch):
    assert school.arrives_as("u1") and school.arrives_as("u2")
    assert school.lms.requests.count("/keys") == 1
    monkeypatch.setattr(launch, "_UNKNOWN_KEY_SECONDS", 0)
    school.lms.key_id = "second"
    assert school.arrives_as("u1")


def test_a_browser_arrives_from_a_window_or_from_the_platforms_frame(unconnected, page):
    school, site = unconnected, Served(unconnected.app, "127.0.0.1")
    try:
        school.course.accounts.remember_address(site.url)
        school.register()
        school.launch("teacher")
        school.connection.link(*school.connection.records.known().courses)
        school.connection.fetch_roster()
        school.lms.enrol("u9")
        school.launch("u9")
        page.goto(f"{school.lms.url}/start?user=teacher")
        page.get_by_role("link", name="LMS").click()
        page.get_by_role("heading", name="1 account not matched").wait_for()
        assert_accessible(page)

        page.goto(f"{school.lms.url}/activity?user=u2")
        with page.context.expect_page() as opened:
            page.frame_locator("iframe").get_by_role("link", name="Open the class site").click()
        opened.value.wait_for_url(f"{site.url}/")
        assert "Student Two" in opened.value.inner_text("header")
    finally:
        site.stop()
