import pytest
from class_site import add_exam, make_course
from marking_desk import STUDENTS


@pytest.fixture(scope="session")
def built_course(tmp_path_factory):
    """Four students who share one paper, so that their answers can be identical."""
    root = make_course(tmp_path_factory.mktemp("marking"), students=STUDENTS)
    add_exam(root, "quiz", variants=1, spares=1)
    return root


@pytest.fixture
def marker(site):
    return site.visitor("Marker A")


@pytest.fixture
def other_marker(site):
    return site.visitor("Marker B")
