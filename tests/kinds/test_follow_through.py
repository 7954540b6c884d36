import pytest
from course_files import FIXED_MD, FIXED_PY, family

import regquiz


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    return regquiz.show("fixed", 1, banks=[family(tmp_path_factory.mktemp("bank"), "fixed", FIXED_MD, FIXED_PY)])


@pytest.mark.parametrize(
    ("slope", "prediction", "verdict", "reason"),
    [
        ("3/7", "30", "correct", "Within the accepted range"),
        ("0.5", "30", "correct", "Within the accepted range"),
        ("0.5", "35", "correct", "follows from the answer given in (a)"),
        ("0.5", "36", "wrong", "Outside"),
        ("", "35", "wrong", "Outside"),
        ("0", "0", "wrong", "Outside"),
        ("0.5 or 0.6", "35", "review", "(a), which could not be read"),
        ("0.5 or 0.6", "30", "correct", "Within the accepted range"),
    ],
)
def test_numbers(fixed, slope, prediction, verdict, reason):
    mark = fixed.mark(slope=slope, prediction=prediction)["prediction"]
    assert mark.verdict == verdict
    assert reason in mark.reason


@pytest.mark.parametrize(
    ("errors", "best", "verdict"),
    [
        (["4", "8", "9"], "0.1", "correct"),
        (["4", "8", "9"], "1", "correct"),
        (["4", "8", "9"], "10", "wrong"),
        (["5"] * 3, "0.1", "wrong"),
    ],
)
def test_a_choice_follows_the_students_own_table(fixed, errors, best, verdict):
    assert fixed.mark(errors=errors, best=best)["best"].verdict == verdict


def test_the_test_error_follows_the_lambda_that_was_picked():
    preview = regquiz.show("pick-lambda", 3)
    for line in [line for line in preview.question.stem.splitlines() if line.startswith("|")][2:]:
        lam, _, _, test = line.strip("| ").split(" | ")
        assert preview.mark(choice=lam, report=test)["report"].verdict == "correct"


def test_a_selection_follows_the_students_own_values(tmp_path):
    script = """from regquiz import *
def draw(rng):
    pulls = Table([1, 5, 2], rows=list("abc"), columns=["pull"])
    big = Selection(["b"], options=list("abc")).following(pulls.answer - 3)
    return Variant(parts={"pulls": pulls, "big": big})"""
    preview = regquiz.show("q", banks=[family(tmp_path, "q", '+++\ntitle = "T"\n+++\n## pulls\n?\n## big\n?', script)])
    cases = [("451", "a, b"), ("451", "b"), ("451", "a"), ("111", "none"), ("?51", "a, b")]
    verdicts = [preview.mark(pulls=list(pulls), big=big)["big"].verdict for pulls, big in cases]
    assert verdicts == ["correct", "correct", "wrong", "wrong", "review"]


def test_one_huge_number_in_every_box_earns_nothing():
    preview = regquiz.show("ridge-intercept", 1)
    marks = preview.mark(**{part.name: ["1e9"] * part.box_count for part in preview.question.parts})
    assert sum(mark.marks for mark in marks.values()) == 0


def test_written_answers_go_to_a_person_even_if_they_are_the_model_answer(fixed):
    assert fixed.mark(why="A trade.")["why"].verdict == "review"
