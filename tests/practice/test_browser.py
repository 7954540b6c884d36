import re
import time
from contextlib import closing

import pytest
from accessibility import assert_accessible
from msgspec.structs import replace
from playwright.sync_api import expect

from regquiz.grading.deadlines import GRACE_SECONDS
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
    expect(page.get_by_role("status")).to_contain_text("No penalty")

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


def box(page, number):
    return page.locator(f'[name="{number}"]')


def test_unchecked_typing_outlasts_a_reload_and_back(page, server):
    page.goto(f"{server.url}/q/drill-slope/1")
    box(page, "1a").fill("31/1")
    page.reload()
    expect(box(page, "1a")).to_have_value("31/1")
    box(page, "1b").fill("310")
    page.get_by_role("link", name="Progress").click()
    page.go_back()
    expect(box(page, "1b")).to_have_value("310")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert 'value="310"' in page.request.get(page.url).text()


def test_a_part_that_followed_through_opens_again(page, server):
    page.goto(f"{server.url}/q/drill-slope/1")
    for number, text, response in [("1a", "5", "Not right"), ("1b", "500", "Correct"), ("1a", "31/17", "Correct")]:
        box(page, number).fill(text)
        box(page, number).press("Enter")
        expect(page.locator(".part", has=box(page, number))).to_contain_text(response)
    expect(page.locator("#feedback-1")).to_contain_text("Work this out again")
    expect(box(page, "1b")).to_be_editable()


def hand_in(page):
    page.get_by_role("button", name="Hand in and").click()


def another_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


@pytest.fixture
def mock(page, server):
    """A page with the drill paper: a choice (1a), the slope (2a) and the prediction (2b)."""
    page.goto(page.request.post(f"{server.url}/mock", form={"minutes": 15, "topic": "drill"}).url)
    return page


@pytest.fixture
def other_device(browser, mock):
    """The same mock in a browser that shares no storage with the first."""
    with closing(browser.new_context()) as context:
        page = context.new_page()
        page.goto(mock.url)
        yield page


def test_a_mock_is_set_checked_and_handed_in(page, server):
    page.goto(f"{server.url}/mock")
    assert_accessible(page)
    page.get_by_label("15 minutes").check()
    page.get_by_label("Drill").check()
    page.get_by_role("button", name="Start the clock").click()
    expect(page.get_by_role("timer")).to_contain_text("14:")
    page.get_by_label("Ridge").check()
    page.get_by_label("Clear my choice").check()
    box(page, "2a").fill("1 or 2")
    box(page, "2a").press("Enter")
    hand_in(page)
    expect(page.locator("#confirm")).to_be_focused()
    expect(page.locator("#empty a")).to_have_text(["1a", "2b"])
    expect(page.locator("#unreadable a")).to_have_text(["2a"])
    assert_accessible(page)

    page.locator("#unreadable a").click()
    expect(box(page, "2a")).to_be_focused()
    box(page, "2a").fill("31/17")
    box(page, "2b").fill("3100/17")
    page.get_by_label("Lasso").check()
    hand_in(page)
    expect(page.locator("h1")).to_have_text("You scored 5 of 5")
    assert_accessible(page)


def test_an_old_page_hands_in_the_newer_answers(mock, other_device):
    box(mock, "2a").fill("1")
    expect(mock.locator("#saved")).to_have_text("Saved")
    box(other_device, "2a").fill("31/17")
    box(other_device, "2b").fill("3100/17")
    other_device.get_by_label("Lasso").check()
    expect(other_device.locator("#saved")).to_have_text("Saved")
    hand_in(mock)
    expect(mock.locator("h1")).to_have_text("You scored 5 of 5")

    box(other_device, "2a").fill("0")
    expect(other_device.locator("#refused a")).to_have_text(["2a"])


def test_back_keeps_ticks(mock, server):
    mock.get_by_label("Ridge").check()
    mock.goto(f"{server.url}/progress")
    mock.get_by_role("link", name="Go back to it").click()
    mock.get_by_label("Lasso").check()
    mock.go_back()
    mock.go_back()
    expect(mock.get_by_label("Lasso")).to_be_checked()
    hand_in(mock)
    mock.get_by_role("button", name="Hand in anyway").click()
    expect(mock.locator("h1")).to_have_text("You scored 1 of 5")


def test_two_offline_tabs_keep_both_drafts(mock, server):
    tabs, address = [another_tab(mock), another_tab(mock)], mock.url
    mock.goto(server.url)
    server.kill()
    for tab, number, text in zip(tabs, ("2a", "2b"), ("31/17", "3100/17"), strict=True):
        box(tab, number).fill(text)
    expect(tabs[1].locator("#saved")).to_contain_text("Not saved yet")
    hand_in(tabs[1])
    expect(tabs[1].locator("#not-handed-in")).to_contain_text("cannot be reached")
    for tab in tabs:
        tab.close()
    server.start()
    mock.goto(address)
    expect(box(mock, "2a")).to_have_value("31/17")
    expect(box(mock, "2b")).to_have_value("3100/17")
    expect(mock.locator("#saved")).to_have_text("Saved")


def end_the_mock(tmp_path, seconds_from_now):
    with closing(History(tmp_path / "served.sqlite")) as history, history.of("local") as diary:
        (running,) = diary.mocks(running=True)
        diary.save_mock(replace(running, started=time.time() + seconds_from_now - 15 * 60))


def test_a_mock_is_marked_when_time_is_up(mock, other_device, tmp_path):
    box(other_device, "2a").fill("31/17")
    expect(other_device.locator("#saved")).to_have_text("Saved")
    end_the_mock(tmp_path, 2 - GRACE_SECONDS)
    mock.evaluate("dispatchEvent(new Event('online'))")  # in place of waiting for its next poll
    expect(mock.locator("h1")).to_have_text("You scored 2 of 5")
    expect(mock.locator("main")).to_contain_text("Time ran out")


@pytest.mark.parametrize("left_open", [True, False])
def test_answers_stranded_by_a_dead_server_arrive_late(mock, server, tmp_path, left_open):
    address = mock.url
    server.kill()
    box(mock, "2a").fill("31/17")
    if left_open:
        mock.clock.set_system_time(time.time() + 15 * 60)
        expect(mock.locator("#time-up")).to_be_visible()
        expect(box(mock, "2a")).to_be_disabled()
    else:
        mock.goto("about:blank")
    end_the_mock(tmp_path, 0)
    time.sleep(GRACE_SECONDS)
    server.start()
    if not left_open:
        mock.goto(address)
    expect(mock.locator("h1")).to_have_text("You scored 2 of 5")
    expect(mock.locator("main")).to_contain_text("arrived late: 2a.")


def test_with_storage_blocked_the_clock_runs_and_nothing_false_is_promised(mock, server):
    mock.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})")
    mock.reload()
    expect(mock.get_by_role("timer")).not_to_have_text(mock.get_by_role("timer").inner_text())
    server.kill()
    box(mock, "2a").fill("31/17")
    expect(mock.locator("#saved")).to_contain_text("keeps no copy")
    server.start()
    expect(mock.locator("#saved")).to_have_text("Saved")
    mock.reload()
    expect(box(mock, "2a")).to_have_value("31/17")
