import os
import shutil
import subprocess

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "firefox"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def _own_user_folders(tmp_path_factory):
    """Keeps compiled templates, and the receipts for `-o`, out of the real user's folders."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium or Chrome. CI must have one; elsewhere the browser tests are skipped without it."""
    from playwright.sync_api import sync_playwright

    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("put Chromium on PATH to run the browser tests")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=found, args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(accept_downloads=True)
    yield context.new_page()
    context.close()


@pytest.fixture
def firefox(tmp_path):
    """The system's Firefox, which Playwright cannot drive. As with Chromium, CI must have one."""
    from marionette_driver import Wait
    from marionette_driver.marionette import Marionette

    found = next(filter(None, map(shutil.which, ("firefox", "firefox-esr"))), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("put Firefox on PATH to run its browser tests")
    # The driver's own launcher refuses the wrapper scripts that distributions put on PATH.
    profile = tmp_path / "firefox"
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [found, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            Wait(None, timeout=90).until(lambda _: port.exists() and port.read_text())
            driver = Marionette(port=int(port.read_text()))
            driver.start_session()
            yield driver
            driver.delete_session()
        finally:
            process.terminate()
