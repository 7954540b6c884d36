import shutil
import time

import pytest
from class_site import Site, make_course


@pytest.fixture(scope="session")
def built_course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("built"), "quiz")


@pytest.fixture
def root(built_course, tmp_path):
    """A course with three students and one exam, `quiz`, that is not published."""
    return shutil.copytree(built_course, tmp_path / "course")


@pytest.fixture
def site(root):
    opened = Site(root)
    yield opened
    opened.close()


@pytest.fixture
def instructor(site):
    return site.visitor("Instructor")


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on by so many seconds."""
    real, ahead = time.time, []
    monkeypatch.setattr(time, "time", lambda: real() + sum(ahead))
    return ahead.append
