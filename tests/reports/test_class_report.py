from random import Random

import numpy as np
import pytest
from course_files import by_id, exam_file, fixed_exam, roster, rows, table
from scipy import stats

from regquiz import build, grade
from regquiz.course.simulation import simulate_class
from regquiz.grading.summary import Cell, Result
from regquiz.model.exam import Student
from regquiz.reports import statistics
from regquiz.reports.copying import find_copying
from regquiz.store.totals import Total

QUESTIONS = ["compute-sweep", "lasso-zero-set", "ridge-one-feature", "ridge-or-lasso"]


def sitting(home, **options):
    out = build(
        exam_file(home, *QUESTIONS),
        home / "out",
        roster=roster(home, [f"s{n:02}" for n in range(90)]),
        seed="x",
        **options,
    ).folder
    simulate_class(out, home / "honest.csv", absent=0)
    return out, rows(home / "honest.csv"), by_id(out / "staff/answers.csv")


@pytest.fixture(scope="module")
def individual(tmp_path_factory):
    return sitting(tmp_path_factory.mktemp("class"))


def test_statistics_agree_with_their_definitions(individual, tmp_path):
    out, honest, _ = individual
    results = grade(out, table(tmp_path / "r.csv", honest)).results
    marks = np.array([[float(row[label]) for label in QUESTIONS] for row in rows(out / "results/grades.csv")])
    covariance = np.cov(marks.T)
    alpha = 16 * covariance[~np.eye(4, dtype=bool)].mean() / covariance.sum()
    assert statistics.reliability(results) == pytest.approx(alpha, rel=1e-3)  # the tables round marks
    slope = [float(row["marks"]) / 2 for row in rows(out / "results/parts.csv") if row["part"].endswith(".slope")]
    (item,) = [item for item in statistics.items(results) if item.id.endswith(".slope")]
    assert item.facility == pytest.approx(np.mean(slope))
    assert item.discrimination == pytest.approx(stats.pearsonr(slope, marks.sum(axis=1) - marks[:, 2])[0], rel=1e-3)
    assert statistics.histogram([0, 0.299, 0.3, 0.7, 1]) == [1, 0, 1, 1, 0, 0, 0, 1, 0, 1]


def test_a_planted_copier_is_flagged_alone_and_loses_no_marks_for_it(individual, tmp_path):
    out, honest, key = individual
    graded = grade(out, table(tmp_path / "r.csv", [key["s40"] | {"student_id": "s00"}, *honest[1:]]))
    (flag,) = find_copying(graded.results)
    assert (flag.student_id, flag.paper) == ("s00", "s40")
    assert graded.totals["s00"].marks == sum(part.marks for part in graded.results[0].parts)
    assert "Nobody is flagged" not in (out / "results/report.html").read_text(encoding="utf-8")


def test_false_alarms_stay_rare_even_when_a_questions_cells_move_together():
    rng, alarms = Random(1), 0
    for _ in range(100):
        results = []
        for number in range(40):
            draws = {f"q{q}.a": (rng.randrange(12), rng.randrange(12)) for q in range(7)}
            cells = {
                name: (Cell(key, np.nan if key == given else given, 0),) * 4 for name, (key, given) in draws.items()
            }
            results.append(Result(Total(Student(str(number)), "marked", 0, 1), str(number), "", (None,), (), cells))
        alarms += bool(find_copying(results))
    assert alarms <= 5


def test_a_harder_version_and_a_script_from_another_version_are_noticed(tmp_path):
    out, honest, key = sitting(tmp_path, variants=3)
    results = grade(out, table(tmp_path / "r.csv", honest)).results
    groups = [[statistics.share_of(each) for each in results if each.version == name] for name in "ABC"]
    assert statistics.versions(results)[1] == pytest.approx(stats.f_oneway(*groups).pvalue, abs=0.06)
    assert find_copying(results) == []

    struck = [
        row | {box: "" for box in row if at % 3 == 1 and box.startswith(("compute", "lasso"))}
        for at, row in enumerate(honest)
    ]
    results = grade(
        out, table(tmp_path / "r.csv", [key["s02"] | {"student_id": "s00"}, *struck[1:]]), replace=True
    ).results
    assert "Version B has the lowest mean" in (out / "results/report.html").read_text(encoding="utf-8")
    assert [(flag.student_id, flag.paper) for flag in find_copying(results)] == [("s00", "C")]


def test_shared_wrong_answers_are_listed_as_misconceptions_or_as_unexpected(tmp_path):
    out = build(fixed_exam(tmp_path), tmp_path / "out", roster=roster(tmp_path, "abcdefgh")).folder
    typed = ["0.6", "0.6", "-0.43", "-3/7", "-0.429", "3/7", "1e400", "5"]
    responses = [{"student_id": key, "fixed.slope": text} for key, text in zip("abcdefgh", typed, strict=True)]
    results = grade(out, table(tmp_path / "r.csv", responses)).results
    assert [(each.name, each.count) for each in statistics.misconceptions(results)] == [("no_penalty", 2)]
    assert [(each.text, each.count) for each in statistics.unexpected(results)] == [("about -1 times the key", 3)]
