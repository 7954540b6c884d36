import pytest
from course_files import fixed_exam, roster

from regquiz import build

CLASS = ["001", "b", "c", "d", "e"]


@pytest.fixture
def out(tmp_path):
    """Two versions: 001, c and e have A."""
    return build(fixed_exam(tmp_path), tmp_path / "out", roster=roster(tmp_path, CLASS), variants=2).folder


@pytest.fixture
def each_their_own(tmp_path):
    return build(fixed_exam(tmp_path), tmp_path / "out", roster=roster(tmp_path, CLASS)).folder
