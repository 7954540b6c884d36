"""A term on the class site, in a browser, and the marking page under a clumsy hand."""

import pytest
from accessibility import assert_accessible
from class_site import COURSE_TOML, RIGHT, Server, clock_time
from course_files import rows, write
from marking_desk import ESSAY, EXAM, hand_in, totals
from playwright.sync_api import expect

from regquiz.store.entries import Response
from regquiz.store.ledger import Ledger

expect.set_options(timeout=20_000)


@pytest.fixture
def server(root):
    with Server(root) as running:
        yield running


@pytest.fixture
def visit(browser, server, site):
    """Gives a signed-in page in a browser of that person's own. No script may fail."""
    contexts, faults = [], []

    def sign_in(who):
        contexts.append(browser.new_context(base_url=server.url))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(site.link(who))
        page.wait_for_url(f"{server.url}/")
        return page

    yield sign_in
    for context in contexts:
        context.close()
    assert not faults


def click(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def see(page, text, *, check=False):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()
    page.wait_for_load_state()
    if check:
        assert_accessible(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        expect(page.locator("#desk[aria-busy]")).to_have_count(0)


def sit(page, answers):
    click(page, "Open")
    click(page, "Start")
    see(page, "Slope?")
    for number, text in (RIGHT | answers).items():
        if number in ("1d", "1e"):
            for option in text.split("; "):
                page.locator(f'[name="{number}"][value="{option}"]').check()
        else:
            page.locator(f'[name="{number}"]').fill(text)
    click(page, "Hand in")
    see(page, "Receipt code")


def test_a_term(root, visit):
    write(root / "course.toml", COURSE_TOML + '[[components]]\nexams = ["quiz"]\nweight = 1')
    instructor = visit("Instructor")
    click(instructor, "Schedule")
    instructor.get_by_label("Closes").fill(clock_time(-3600)[:-3])
    instructor.get_by_label("Accept late work until").fill(clock_time(7200)[:-3])
    instructor.get_by_label("Penalty in per cent").fill("10")
    click(instructor, "Publish")
    for name in ("Sample Ann", "Sample Bob"):  # they have until later, so only Cy is late
        click(instructor, "Overview")
        click(instructor, name)
        instructor.get_by_label("Closes for this student").fill(clock_time(3600)[:-3])
        click(instructor, "Save the extension")
        see(instructor, "times are saved")

    ann, bob, cy = map(visit, ("id-ann", "id-bob", "id-cy"))
    sit(ann, {"1g": "Bias rises and variance falls."})
    sit(bob, {"1a": "0.45", "1g": "Less variance."})
    sit(cy, {"1g": "Smaller variance."})
    see(cy, "so it is late")

    one, two = visit("Marker A"), visit("Marker B")
    for marker, answer in ((one, "Bias rises and"), (two, "Less variance.")):
        click(marker, "Marking")
        click(marker, "Start marking")
        see(marker, answer)
    press(two, "1", "c")
    two.keyboard.type("What is the cost?")
    press(one, "a", "Enter")
    see(one, "Smaller variance.")
    press(two, "Enter")
    see(two, "Marker A has the rest open", check=True)
    one.reload()
    press(one, "1", "q")
    see(one, "Smaller variance.", check=True)
    press(one, "Enter")
    see(one, "This part is marked")

    click(instructor, "Amend")
    instructor.get_by_label("Part or question").select_option("fixed.slope")
    click(instructor, "Go on")
    instructor.get_by_label("Widen the tolerance").check()
    instructor.get_by_label("Within this per cent").fill("6")
    instructor.get_by_label("Reason").fill("Rounding")
    see(instructor, "It is never narrowed", check=True)
    click(instructor, "See who changes")
    see(instructor, "the marks of 1 student.", check=True)
    click(instructor, "Make the amendment")
    see(instructor, "Amendments so far", check=True)

    cy.reload()
    see(cy, "once they are released")
    click(instructor, "Marks and release")
    click(instructor, "Release")
    see(instructor, "The marks are released")
    cy.reload()
    click(cy, "Read your feedback")
    see(cy, "9.7 out of 13")
    see(cy, "What is the cost?")
    cy.get_by_text("Ask for 1g to be looked at again").click()
    cy.get_by_label("What should be looked at in 1g?").fill("The cost is implied.")
    click(cy, "Send the request")
    see(cy, "Waiting for a reply")

    click(instructor, "Appeals")
    see(instructor, "1 appeal to answer", check=True)
    click(instructor, "Start answering")
    see(instructor, "The cost is implied.", check=True)
    instructor.get_by_label("Reply to the student").fill("In part.")
    instructor.get_by_label("New marks").fill("2")
    click(instructor, "Send the reply")
    see(instructor, "The reply is sent")
    cy.reload()
    see(cy, "In part.")
    see(cy, "10.7 out of 13")

    click(instructor, "Course grades")
    for percent in ("100%", "84.62%", "82.31%"):  # 13, 11 and 12 - 1.3, out of 13
        see(instructor, percent)
    with instructor.expect_download() as download:
        click(instructor, "Download as CSV")
    assert "82.31" in next(row for row in rows(download.value.path()) if row["student_id"] == "id-cy").values()


def test_marking_by_keyboard_loses_nothing_to_slips_or_to_a_stopped_server(root, server, visit):
    hand_in(root, ann={"1g": "First"}, bob={"1g": "Second"}, cy={"1g": "Third", "1a": "about 3 in 7, or so"})
    page = visit("Instructor")
    page.goto(f"{EXAM}/marking/next?part={ESSAY}")
    running = page.locator("#running")
    press(page, "Enter")
    see(page, "Not saved: tick the points")
    press(page, "x", "2")
    expect(running).to_have_text("2")
    press(page, "ArrowRight")
    see(page, "This is not saved")
    press(page, "Escape", "ArrowRight")
    see(page, "Second")

    press(page, "1", "m", "1", ".", "5", "Escape", "c")
    page.keyboard.type("x 1 and a 2")  # no letter or digit here is a shortcut
    expect(running).to_have_text("1.5")
    server.kill()
    press(page, "Enter")
    see(page, "cannot be reached")
    with server:
        press(page, "Enter", "Enter")
        see(page, "Third")
        press(page, "b", "a", "Enter", "x", "Enter", "2", "Enter", "Enter")
        see(page, "about 3 in 7", check=True)
        page.keyboard.type("3/7")
        press(page, "Enter")
        see(page, "read as 3/7, 2 out of 2")
    assert totals(root) == {"ann": 12, "bob": 13, "cy": 10}


def test_clashes_lists_and_doubts_are_accessible(root, visit):
    hand_in(root, ann={"1g": "Long " + "w" * 300})
    with Ledger(root / "quiz/staff/ledger.sqlite") as ledger:
        ledger.append("file", "test", [Response({"1a": text}, "upload", whole=True, student="id-bob") for text in "12"])
    page = visit("Instructor")
    other_tab = page.context.new_page()
    for tab in (page, other_tab):
        tab.goto(f"{EXAM}/marking/next?part={ESSAY}")
    press(other_tab, "1", "Enter")
    press(page, "2", "Enter")
    see(page, "decided in 2 ways", check=True)
    click(page, "Keep this")
    see(page, "Saved: 1 out of 3")
    press(page, "l")
    see(page, "1 answer, mean 1", check=True)
    click(page, "Marking")
    see(page, "Written answers", check=True)
    click(page, "Say what counts")
    see(page, "Earns so far", check=True)
