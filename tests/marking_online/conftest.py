import shutil

import pytest
from class_site import Site, add_exam, make_course
from marking_desk import STUDENTS


@pytest.fixture(scope="session")
def built_course(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("marking"), students=STUDENTS)
    add_exam(root, "quiz", variants=1, spares=1)
    return root


@pytest.fixture
def root(built_course, tmp_path):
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
def marker(site):
    return site.visitor("Marker A")


@pytest.fixture
def other_marker(site):
    return site.visitor("Marker B")
