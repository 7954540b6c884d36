"""An answers file in each version of its format. Never regenerate them: every release must read them."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from regquiz import grade

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_answers_file_is_marked(version, tmp_path):
    out = shutil.copytree(FIXTURES / "exam-v1", tmp_path / "exam")
    # The slope is worth 2, and one of four boxes is right in each of two parts worth 2.
    assert grade(out, FIXTURES / f"answers-v{version}.json").totals["009"].marks == 2 + 2 * Fraction(2, 4)


def test_a_stored_result_file_is_marked(tmp_path):
    out = shutil.copytree(FIXTURES / "exam-code-v2", tmp_path / "exam")
    # R saved it. The function worth 4 makes the mistake that earns a quarter, and the one worth 2 is right.
    assert grade(out, FIXTURES / "answers-v3.json").totals["007"].marks == 1 + 2
