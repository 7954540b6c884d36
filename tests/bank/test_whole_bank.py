import pytest

from regquiz import check
from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer

IDS = [family.id for family in Bank()]


@pytest.mark.parametrize("family_id", IDS)
def test_a_short_sweep_finds_no_fault(family_id):
    assert check(family_id, seeds=30)[0].faults == []


def test_every_part_is_finished_and_most_are_marked_automatically():
    questions = [Drawer(family).study(1, figures=False).question for family in Bank()]
    parts = {question.part_id(part): part for question in questions for part in question.parts}
    assert [name for name, part in parts.items() if not (part.prompt and part.hint and part.solution)] == []
    assert sum(part.kind != "written" for part in parts.values()) > 0.9 * len(parts)
    assert sum(all(part.kind != "written" for part in question.parts) for question in questions) >= 56
