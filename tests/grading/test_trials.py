"""Copies of the key that an instructor has edited to try things out."""

import shutil

import pytest
from course_files import exam_file, fixed_exam, roster, rows, table

from regquiz import build, grade
from regquiz.cli import main

CLASS = [f"s{number:02}" for number in range(12)]
SLOPE = "ridge-one-feature.slope"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("class")
    exam = exam_file(home, "ridge-one-feature", "lasso-zero-set", "compute-sweep")
    return build(exam, home / "out", roster=roster(home, CLASS), variants=2, seed="x").folder


@pytest.fixture
def out(built, tmp_path):
    return shutil.copytree(built, tmp_path / "out")


@pytest.fixture
def key(out):
    return rows(out / "staff/answers.csv")


def statuses(graded):
    return {total.status for total in graded.totals.values()}


def with_a_cell_edited(key):
    return [key[0] | {SLOPE: "999"}, *key[1:]]


def with_a_row_removed(key):
    return key[1:]


@pytest.mark.parametrize("edit", [with_a_cell_edited, with_a_row_removed])
def test_an_edited_copy_of_the_key_neither_outlives_nor_replaces_real_answers(out, key, tmp_path, edit):
    copy = table(tmp_path / "copy.csv", edit(key))
    trial = grade(out, copy).totals
    assert {trial[each].status for each in CLASS[1:]} == {"trial"}
    assert trial["s00"].marks != trial["s00"].out_of  # the edit is marked

    for given in (table(tmp_path / "real.csv", [{"student_id": "s01", SLOPE: "999"}]), copy):
        totals = grade(out, given).totals
        assert {key: total.marks for key, total in totals.items() if total.status != "absent"} == {"s01": 0}


def test_a_class_that_did_give_the_keys_answers_can_be_counted(out, key, tmp_path):
    assert main(["grade", str(out), str(table(tmp_path / "perfect.csv", key)), "--real"]) == 0
    assert statuses(grade(out)) == {"marked"}


def test_the_keys_own_file_is_always_a_trial(out):
    assert statuses(grade(out, out / "staff/answers.csv", real=True)) == {"trial"}


def test_a_perfect_class_that_rounds_in_its_own_way_is_real(out, key, tmp_path):
    typed = [row | {SLOPE: f"{float(row[SLOPE]) * 1.0001:.6f}"} for row in key]
    graded = grade(out, table(tmp_path / "r.csv", typed))
    assert {(total.status, total.marks == total.out_of) for total in graded.totals.values()} == {("marked", True)}
    assert graded.notices == []


def test_a_few_of_the_keys_rows_count_as_real_with_a_warning(out, key, tmp_path):
    graded = grade(out, table(tmp_path / "r.csv", with_a_cell_edited(key)[:5]))
    assert statuses(graded) == {"marked", "absent"}
    assert [(each.kind, each.serious) for each in graded.notices] == [("trial", True)]


def test_on_a_quiz_with_one_way_to_be_right_a_nearly_perfect_class_is_real(tmp_path):
    out = build(fixed_exam(tmp_path), tmp_path / "quiz", roster=roster(tmp_path, CLASS)).folder
    first, *rest = rows(out / "staff/answers.csv")
    graded = grade(out, table(tmp_path / "r.csv", [first | {"fixed.best": "10"}, *rest]))
    assert (statuses(graded), graded.notices) == ({"provisional"}, [])  # the written part waits
