import re
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from msgspec.structs import replace
from playwright.sync_api import expect

from regquiz.web.practice.history import History

expect.set_options(timeout=20_000)


@pytest.fixture(autouse=True)
def nothing_foreign_or_broken(page, server):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith((server.url, "data:")) or faults.append(request.url))
    yield
    assert not faults


def assert_accessible(page):
    for scheme, width in (("light", 1000), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise(requestAnimationFrame)")
        violations = Axe().run(page).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious]
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_from_a_wrong_answer_to_the_slider_by_keyboard(page, server):
    page.goto(f"{server.url}/q/drill-slope/1")
    keys, first = page.keyboard, page.locator("#feedback-0")

    def answer(text):
        keys.press("ControlOrMeta+a")
        keys.type(text)
        keys.press("Enter")

    for _ in range(6):  # past the skip link and the navigation
        keys.press("Tab")
    answer("1 or 2")
    expect(page.locator(".reading").first).to_contain_text("Not clear yet")
    expect(first).to_contain_text("costs you nothing")
    answer("31/14")
    expect(page.locator(".reading math")).to_be_visible()
    expect(first).to_contain_text("That is least squares")
    expect(page.get_by_role("status")).to_contain_text("no penalty")

    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    expect(first).to_contain_text("below the line")
    expect(first).to_be_focused()
    assert_accessible(page)

    keys.press("Shift+Tab")
    answer("31/17")
    expect(first).to_contain_text("Correct")
    keys.press("Tab")
    answer("3100/17")
    expect(page.locator("#ending")).to_contain_text("2 of 4 marks at the first try")
    expect(page.locator(".weights")).to_contain_text("1.824")
    page.get_by_role("slider").press("End")
    expect(page.locator(".weights")).to_contain_text("0.01029")  # 31 / (14 + 3000)
    first.get_by_text("Worked solution").press("Enter")
    assert_accessible(page)

    page.get_by_role("link", name="Another like this").press("Enter")
    expect(page).to_have_url(re.compile(r"/q/drill-slope/\w{8}$"))
    page.get_by_role("link", name="Progress").press("Enter")
    expect(page.locator("main")).to_contain_text("No penalty")
    page.locator("summary", has_text="Drill").press("Enter")
    assert_accessible(page)


def test_a_written_answer_and_the_other_pages(page, server):
    for address in ("/", "/nowhere"):
        page.goto(server.url + address)
        assert_accessible(page)
    page.goto(f"{server.url}/q/drill-essay/1")
    page.locator("textarea").fill("The variance falls.")
    page.get_by_role("button", name="Compare").click()
    page.get_by_label("Says that variance falls").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save my marks").click()
    expect(page.locator("#feedback-0")).to_contain_text("Partly right")


def test_a_mock_survives_a_reload_and_a_restart(page, server):
    page.goto(f"{server.url}/mock")
    assert_accessible(page)
    page.get_by_label("15 minutes").check()
    page.get_by_label("Drill").check()
    page.get_by_role("button", name="Start the clock").click()
    slope, prediction = (page.locator(f'[name="drill-slope.{name}"]') for name in ("slope", "prediction"))
    expect(page.get_by_role("timer")).to_contain_text("14:")
    slope.fill("31/17")
    page.get_by_label("Lasso").check()
    page.reload()
    expect(slope).to_have_value("31/17")
    expect(page.get_by_label("Lasso")).to_be_checked()

    server.kill()
    prediction.fill("3100/17")
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    server.start()
    expect(page.locator("#saved")).to_have_text("Saved")
    page.reload()
    expect(prediction).to_have_value("3100/17")
    assert_accessible(page)

    page.get_by_role("button", name="Hand in").click()
    expect(page.locator("h1")).to_have_text("You scored 10 of 10")
    assert_accessible(page)


def test_a_mock_hands_itself_in_when_time_is_up(page, server, tmp_path):
    address = page.request.post(f"{server.url}/mock", form={"minutes": 15, "topic": "drill"}).url
    page.goto(address)
    page.locator('[name="drill-slope.slope"]').fill("31/17")
    expect(page.locator("#saved")).to_have_text("Saved")
    with closing(History(tmp_path / "served.sqlite")) as history, history.of("local") as diary:
        (sitting,) = diary.sittings(running=True)
        diary.save_sitting(replace(sitting, started=sitting.started - 15 * 60 + 2))
    page.reload()
    expect(page.locator("h1")).to_have_text("You scored 4 of 10")
