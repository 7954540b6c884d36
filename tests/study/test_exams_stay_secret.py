"""What revision shows of the bundled bank, against what exams ask."""

import re
from statistics import fmean

import pytest
from course_files import exam_file, roster

from regquiz import build, show
from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer, generator
from regquiz.store.folder import ExamFolder
from regquiz.study.qa import questions_and_answers
from regquiz.study.sheets import revision_sheet
from regquiz.web.practice.library import Library

WRITTEN = [family for family in Bank() if "### rubric" in family.body]
POOLED = [family for family in Bank() if re.search(r"^- \[", family.body, re.MULTILINE) and family not in WRITTEN]
# Their options, or the keys to them, are worked out from each variant's numbers.
COMPUTED = {"diagnose-fit.remedies", "geometric-grid.next_step", "geometric-grid.best_grid", "kernel-ridge.cheaper"}
COMPUTED |= {"objective-anatomy.pick"}  # one formula is right for ridge and wrong for lasso


def in_exams(drawer, count):
    return [drawer.draw(generator("exam", str(student)), "", figures=False).question for student in range(count)]


def items(questions, name):
    keys = [part.key for question in questions for part in question.parts if part.name == name]
    return {option.text for key in keys for option in key.to_match or key.options}


def test_the_longest_q_and_a_prints_none_of_an_exams_model_answers(monkeypatch):
    monkeypatch.setattr("regquiz.authoring.figures.to_svg", lambda plot: "")
    booklet = questions_and_answers(count=200, seed="1")
    printed = {part.solution for question in booklet.questions for part in question.parts}
    asked = [question.parts[0].solution for family in WRITTEN for question in in_exams(Drawer(family), 40)]
    assert fmean(answer in printed for answer in asked) < 0.01


@pytest.mark.parametrize("family", WRITTEN, ids=lambda family: family.id)
def test_a_written_question_does_not_run_out_of_resits(family):
    assert len({question.fingerprint() for question in in_exams(Drawer(family), 30)}) >= 28


@pytest.mark.parametrize("family", POOLED, ids=lambda family: family.id)
def test_ten_tries_show_at_most_half_of_a_pool_and_none_of_the_exams_items(family):
    drawer = Drawer(family)
    tries, exams = [drawer.study(seed, figures=False).question for seed in range(10)], in_exams(drawer, 10)
    for name, section in drawer.sections.items():
        if section.pool and f"{family.id}.{name}" not in COMPUTED:
            assert not items(tries, name) & items(exams, name)
            if "<<" not in section.pool:
                assert len(items(tries, name)) <= len(re.findall(r"^- \[", section.pool, re.MULTILINE)) / 2


def test_a_built_exam_has_one_half_and_every_kind_of_revision_has_the_other(tmp_path):
    build(exam_file(tmp_path, "same-idea"), tmp_path / "out", roster=roster(tmp_path, "abcdefgh"), seed="1")
    folder = ExamFolder(tmp_path / "out")
    exam = folder.read_exam()
    asked = items([folder.read_paper(exam, seat.paper).questions[0] for seat in exam.seats], "claims")
    revision = {
        "sheet": revision_sheet(ids=["same-idea"], count=8, seed="1").questions,
        "practice": [Library().draw("same-idea", str(seed)).question for seed in range(8)],
        "show": [show("same-idea", seed).question for seed in range(8)],
    }
    assert [name for name, questions in revision.items() if items(questions, "claims") & asked] == []
    assert items([show("same-idea", seed, exam=True).question for seed in range(8)], "claims") & asked
