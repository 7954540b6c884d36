import time

import pytest
from accessibility import assert_accessible
from class_site import COURSE_TOML, Server, clock_time
from course_files import write
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from playwright.sync_api import expect

from regquiz import grade

expect.set_options(timeout=20_000)


@pytest.fixture
def server(root):
    with Server(root) as running:
        yield running


@pytest.fixture
def page(page, server):
    """No script may fail, and no address or referrer may hold a link."""
    faults = []

    def check(request):
        sent = request.url.partition("#")[0] + request.headers.get("referer", "")
        if not request.url.startswith("data:") and (not sent.startswith(server.url) or "#" in sent):
            faults.append(sent)

    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", check)
    yield page
    assert not faults


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def arrive(page, heading):
    expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
    page.wait_for_load_state()
    assert_accessible(page)


def test_publishing_sitting_and_returning_on_accessible_pages(page, server, site, root):
    write(root / "course.toml", COURSE_TOML + '[[components]]\nexams = ["quiz"]\nweight = 1')
    page.goto(server.url)
    arrive(page, "Sign in")
    page.goto(server.first_link)
    arrive(page, "Assessments")
    assert page.url == f"{server.url}/"
    press(page, "Schedule", "link")
    page.get_by_label("Time limit in minutes").fill("30")
    page.get_by_label("Closes").fill(clock_time(7200)[:-3])
    arrive(page, "Test")
    press(page, "Publish")
    arrive(page, "Students")

    page.goto(site.link("s3"))
    arrive(page, "Your assessments")
    press(page, "Open", "link")
    expect(page.get_by_text("38 minutes")).to_be_visible()
    arrive(page, "Test")
    press(page, "Start")
    page.locator('[name="1a"]').fill("3/7")
    expect(page.locator(".reading math").first).to_be_visible()
    expect(page.locator("#saved")).to_have_text("Saved")
    arrive(page, "Test")
    press(page, "Hand in")
    press(page, "Hand in anyway")
    arrive(page, "Handed in")

    page.goto(site.link("Instructor"))
    press(page, "Overview", "link")
    press(page, "Student Three", "link")
    arrive(page, "Extension")
    press(page, "Marks and release", "link")
    press(page, "Release")
    arrive(page, "The marks are released")
    for address, heading in [("people", "People"), ("people/link?account=student:s1", "Student One")]:
        page.goto(f"{server.url}/staff/{address}")
        arrive(page, heading)
    press(page, "Course grades", "link")
    arrive(page, "Course grades")

    page.goto(site.link("s3"))
    press(page, "Read your feedback", "link")
    page.get_by_text("Ask for 1b to be looked at again").click()
    page.get_by_label("What should be looked at in 1b?").fill("I ran out of time.")
    press(page, "Send the request")
    expect(page.get_by_text("Waiting for a reply.")).to_be_visible()
    arrive(page, "Test")
    press(page, "Sign out")
    arrive(page, "Sign in")


def test_answers_typed_while_the_server_is_down_reach_the_instructor(page, server, site, instructor, root):
    instructor.publish("quiz")
    page.goto(site.link("s1"))
    press(page, "Open", "link")
    press(page, "Start")
    page.locator('[name="1a"]').fill("3/7")
    expect(page.locator("#saved")).to_have_text("Saved")
    server.kill()
    page.locator('[name="1b"]').fill("30")
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    instructor.publish("quiz", closes=clock_time(1))
    while site.course.assessment("quiz").standing("s1", time.time()).stage == "sitting":
        time.sleep(0.2)
    with server:
        expect(page.get_by_text("1 answer reached the site after")).to_be_visible()
        assert grade(root / "quiz", workers=1).totals["s1"].marks == 2
        page.goto(server.first_link)
        expect(page.get_by_text("Late answers from 1 student")).to_be_visible()
        page.goto(f"{server.url}/staff/exams/quiz/student?id=s1")
        arrive(page, "Answers that arrived late")
        press(page, "Accept them")
        expect(page.get_by_text("The late answers now count.")).to_be_visible()
    assert grade(root / "quiz", workers=1).totals["s1"].marks == 3


def test_sitting_in_firefox(firefox, server, site, instructor, root):
    patiently = Wait(firefox, timeout=30, ignored_exceptions=[NoSuchElementException, StaleElementException])

    def shown(path):
        return patiently.until(lambda _: (found := firefox.find_element(By.XPATH, path)).is_displayed() and found)

    instructor.publish("quiz", minutes="30")
    firefox.navigate(site.link("s1"))
    shown("//a[.='Open']").click()
    shown("//button[.='Start']").click()
    shown("//input[@name='1a']").send_keys("3/7")
    shown("//p[contains(@class, 'reading')]//*[local-name()='math']")
    shown("//input[@name='1d' and @value='1']").click()
    shown("//input[@name='1b']").send_keys("30")
    shown("//span[@id='saved' and .='Saved']")
    firefox.refresh()
    assert shown("//input[@name='1b']").get_property("value") == "30"
    shown("//button[.='Hand in']").click()
    shown("//button[.='Hand in anyway']").click()
    shown("//h1[.='Handed in']")
    total = grade(root / "quiz", workers=1).totals["s1"]
    assert (total.status, total.marks) == ("marked", 4)
