import urllib.request

from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys


def until(firefox, selector, text):
    def shown(_):
        return text in firefox.find_element(By.CSS_SELECTOR, selector).text

    passing = (errors.NoSuchElementException, errors.StaleElementException)
    Wait(firefox, timeout=30, ignored_exceptions=passing).until(shown, message=f"{selector} never showed {text!r}")


def test_a_mock_is_sat_across_tabs_a_reload_and_a_restart(firefox, server):
    def box(number):
        return firefox.find_element(By.NAME, number)

    def click(words):
        firefox.find_element(By.XPATH, f"(//label|//button)[contains(., '{words}')]").click()

    with urllib.request.urlopen(f"{server.url}/mock", b"minutes=15&topic=drill") as reply:
        address = reply.url
    firefox.navigate(address)
    old = firefox.current_window_handle
    firefox.switch_to_window(firefox.open(type="tab")["handle"])
    firefox.navigate(address)
    box("2a").send_keys("31/17", Keys.ENTER)
    until(firefox, "#part-2a + .reading", "Read as")
    click("Ridge")
    click("Clear my choice")
    until(firefox, "#empty", "1a")
    click("Lasso")
    firefox.refresh()
    firefox.navigate(f"{server.url}/progress")
    firefox.go_back()
    assert box("2a").get_property("value") == "31/17"

    server.kill()
    box("2b").send_keys("3100/17")
    until(firefox, "#saved", "Not saved yet")
    firefox.close()
    server.start()
    firefox.switch_to_window(old)
    click("Hand in and")
    until(firefox, "h1", "You scored 5 of 5")

    firefox.navigate(f"{server.url}/q/drill-slope/1")
    box("1a").send_keys("31/14", Keys.ENTER)
    until(firefox, "#feedback-0", "least squares")
