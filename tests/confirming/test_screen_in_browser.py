import pytest
from accessibility import assert_accessible
from class_site import Server
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


@pytest.fixture
def visit(page):
    """Gives a function that serves a course, and opens its exam's paper scripts as the instructor."""
    faults, servers = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))

    def open_scripts(site):
        servers.append(Server(site.root).__enter__())
        page.goto(servers[0].first_link)
        page.get_by_role("link", name="Paper scripts").click()
        page.wait_for_load_state()

    yield open_scripts
    for server in servers:
        server.kill()
    assert not faults


def at(page, label):
    expect(page.get_by_role("textbox", name=label, exact=True)).to_be_focused()


def enter(page, label, text=""):
    at(page, label)
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def texts(site, student):
    return site.course.assessment("quiz").sitting.script(student).answers.texts


def test_confirming_by_keyboard_and_sorting_out_pages(page, visit, scanned):
    visit(scanned)
    assert_accessible(page)
    page.get_by_role("link", name="Confirm readings").click()
    at(page, "1a")
    page.keyboard.type("2/7")
    expect(page.locator(".box-card:visible .reading mfrac")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".box-card:visible .whole-page img")).to_have_js_property("naturalWidth", 1654)
    assert_accessible(page)
    page.keyboard.press("Enter")

    at(page, "2b, entry 1")
    page.keyboard.press("ArrowUp")
    enter(page, "1a", "3/7")
    for entry, text in enumerate(("4", "5", "0", "2"), 1):
        enter(page, f"2b, entry {entry}", text)
    expect(page.locator("#trail")).to_contain_text("(4; 5; 0; 2)")
    assert texts(scanned, "s1")["fixed.slope"] == "3/7"

    # Somebody else gets to the next card first.
    at(page, "1a")
    card = page.locator(".box-card:visible")
    theirs = card.evaluate("form => Object.fromEntries(new FormData(form))") | {"cell": "0.43"}
    scanned.visitor("Marker B").post(card.get_attribute("action"), **theirs)
    enter(page, "1a", "3/7")
    expect(page.get_by_role("alert")).to_contain_text("Marker B has just set it to “0.43”")
    page.keyboard.press("Escape")
    enter(page, "1a")
    expect(page.get_by_role("heading", name="No scanned box is waiting")).to_be_visible()
    assert texts(scanned, "s2")["fixed.slope"] == "0.43"

    page.get_by_role("link", name="Back to the paper scripts").click()
    page.get_by_role("link", name="torn").click()
    expect(page.get_by_label("Student id")).to_be_focused()
    assert_accessible(page)
    page.get_by_role("button", name="Set it aside").click()
    page.get_by_role("link", name="Match scripts to students").click()
    expect(page.get_by_label("Who sat")).to_be_focused()
    assert_accessible(page)
    page.keyboard.type("s3\n")
    expect(page.get_by_text("Matched: Student Three")).to_be_visible()


def test_typing_a_script_in_holds_at_a_slip_and_survives_a_lost_connection(page, visit, printed):
    visit(printed)
    page.get_by_label("Student id").fill("s1")
    page.keyboard.press("Enter")
    enter(page, "1a", "3//7")
    expect(page.get_by_role("alert")).to_contain_text("was not saved")
    expect(page.locator(".box-card:visible .reading")).to_contain_text("Not clear yet")
    assert_accessible(page)
    page.keyboard.type("30\n4\n")  # by someone who has not looked up
    expect(page.get_by_role("textbox", name="1a", exact=True)).to_have_value("3//7")
    page.keyboard.press("Escape")
    enter(page, "1a", "3/7")
    expect(page.locator("#trail")).to_contain_text("1a")

    # Two saves are on their way when the connection goes.
    on_the_way = []
    page.route("**/save*", lambda route: on_the_way.append(route), times=1)
    page.keyboard.type("30\n4\n")
    while not on_the_way:
        page.wait_for_timeout(20)
    page.context.set_offline(True)
    on_the_way[0].abort()
    expect(page.locator(".box-card .notice", has_text="was not saved")).to_have_count(2)
    page.context.set_offline(False)
    at(page, "1b")
    page.keyboard.press("Escape")
    # As fast as keys can come, with no wait for the site.
    page.keyboard.type("\n\n2\n9\n1\nx1 x3\nSxy/(Sxx+lam)\n\nnone\n" + "1\n2\n3\n4\n" + "\n" * 8)
    expect(page.get_by_role("heading", name="That script is saved")).to_be_visible()
    expect(page.get_by_label("Student id")).to_be_focused()
    script = printed.course.assessment("quiz").sitting.script("s1")
    assert sum(part.marks for name, part in script.parts.items() if name.startswith("fixed")) == 10
    assert script.answers.texts["soft-threshold.lasso"] == "(1; 2; 3; 4)"
    assert [query.number for query in script.queries] == ["1g"]
