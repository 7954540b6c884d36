import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from regquiz.web.practice.app import create_app
from regquiz.web.practice.history import History
from regquiz.web.practice.library import Library


@pytest.fixture
def bank(tmp_path):
    return shutil.copytree(Path(__file__).parent / "bank", tmp_path / "bank")


@pytest.fixture
def history(tmp_path):
    opened = History(tmp_path / "history.sqlite")
    yield opened
    opened.close()


@pytest.fixture
def new_app(bank, history):
    return lambda **options: create_app(Library([bank]), history, **options)


@pytest.fixture
def client(new_app):
    return new_app().test_client()


class Server:
    """`regquiz practice` in a process of its own, which comes back on the same port."""

    def __init__(self, bank, history):
        self.command = [sys.executable, "-m", "regquiz", "practice", "--no-browser", "--bank", bank]
        self.command += ["--history", history]
        self.port = "0"

    def start(self):
        self.process = subprocess.Popen([*self.command, "--port", self.port], stdout=subprocess.PIPE, text=True)
        self.url, self.port = re.search(r"(http://127\.0\.0\.1:(\d+))/", self.process.stdout.readline()).groups()

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def server(bank, tmp_path):
    running = Server(bank, tmp_path / "served.sqlite")
    running.start()
    yield running
    running.kill()
