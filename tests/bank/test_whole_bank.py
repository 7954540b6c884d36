import re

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


@pytest.mark.parametrize("family_id", ["ridge-or-lasso", "trend-shapes"])
def test_explanations_scale_the_strength_as_the_course_does(family_id):
    drawer = Drawer(Bank((), "glmnet")[family_id])
    questions = [drawer.study(seed, half=half).question for seed in range(60) for half in ("exam", "revision")]
    said = " ".join(text for question in questions for part in question.parts for text in part.key.explanations())
    thresholds = re.findall(r"once \$(.*?) *\\ge 2\\max", said)
    assert {threshold.replace(" ", "") for threshold in thresholds} == {r"2N\lambda"}
