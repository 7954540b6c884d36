from random import Random

import numpy as np
import pytest
from course_files import by_id, exam_file, fixed_exam, roster, rows, table
from lxml import html
from scipy import stats

from regquiz import build, grade
from regquiz.course.simulation import simulate_class
from regquiz.grading.summary import Cell, PartResult, Result
from regquiz.model.exam import Student
from regquiz.reports import statistics
from regquiz.reports.copying import _fitting_other_papers, find_copying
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
    assert statistics.Marks(results).reliability() == pytest.approx(alpha, rel=1e-3)  # the tables round marks
    slope = [float(row["marks"]) / 2 for row in rows(out / "results/parts.csv") if row["part"].endswith(".slope")]
    item = statistics.Marks(results).of_part("ridge-one-feature.slope")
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
        if _fitting_other_papers(results):
            alarms += 1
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
    marks = statistics.Marks(results)
    assert [(each.name, each.count) for each in statistics.misconceptions(results, marks)] == [("no_penalty", 2)]
    assert [(each.text, each.count) for each in statistics.unexpected(results, marks)] == [
        ("about -1 times the key", 3)
    ]


def report(out):
    return " ".join(html.fromstring((out / "results/report.html").read_bytes()).find("body").text_content().split())


def test_the_report_leads_with_questions_by_their_numbers_and_titles(tmp_path):
    out = build(fixed_exam(tmp_path), tmp_path / "out", roster=roster(tmp_path, "abcd")).folder
    grade(out, table(tmp_path / "r.csv", [{"student_id": key, "1a": "0.6"} for key in "abc"]))
    said = report(out)
    assert said.index("1. Fixed 4%") < said.index("What to reteach") < said.index("Reliability")  # 0.5 of 13
    assert "Left out the penalty: 3 students (100%) in 1a" in said
    assert "fixed.slope" not in said and "no_penalty" not in said
    assert "too small for any flag" in said and "Nobody is flagged" not in said


def test_shuffled_questions_have_no_one_number(tmp_path):
    exam = exam_file(tmp_path, "ridge-one-feature", "ridge-or-lasso", "soft-threshold", top="shuffle = true")
    out = build(exam, tmp_path / "out", roster=roster(tmp_path, "abcdefgh"), seed="x", variants=4).folder
    results = grade(out, out / "staff/answers.csv").results
    numbers = {each.version: part.number[0] for each in results for part in each.parts if part.id.endswith(".slope")}
    assert f"Ridge slope by hand Number {', '.join(f'{numbers[v]} on {v}' for v in 'ABCD')}" in report(out)


@pytest.mark.parametrize("variants, copier", [(None, 1), (3, 3), (3, 1)], ids=["own", "same version", "other version"])
def test_a_script_identical_to_a_weak_classmates_is_flagged(variants, copier, tmp_path):
    exam = exam_file(tmp_path, "ridge-one-feature", "ridge-intercept", "soft-threshold")
    students = roster(tmp_path, [f"s{n}" for n in range(6)])
    out = build(exam, tmp_path / "out", roster=students, seed="x", variants=variants).folder
    scripts, rng = rows(out / "staff/answers.csv"), Random(0)
    numbers = [box for box in scripts[0] if box.startswith("ridge") and scripts[0][box].lstrip("-")[0].isdigit()]
    scripts[0] |= {box: f"{rng.uniform(-9, 9):.2f}" for box in numbers}
    scripts[copier] = scripts[0] | {"student_id": f"s{copier}"}
    results = grade(out, table(tmp_path / "r.csv", scripts)).results
    assert [(flag.student_id, flag.classmate) for flag in find_copying(results)] == [("s0", f"s{copier}")]
    assert "Possible copying: 1 to look into" in report(out)

    scripts[copier] = rows(out / "staff/answers.csv")[copier]
    grade(out, table(tmp_path / "r.csv", scripts), replace=True)
    assert "to look into." not in report(out).partition("By question")[0]  # the remembered flag is gone


def made_up(number, given):
    """A script for the one version, whose every key is 1."""
    parts = [PartResult(name, "", str(v), str(v), "", 0, 1, "", "", "", ()) for name, v in given.items()]
    cells = {name: (Cell(1, np.nan if value == 1 else value, 0.01),) for name, value in given.items()}
    return Result(Total(Student(str(number)), "marked", 0, 1), "A", "A", tuple(parts), (), cells)


def honest_answers(rng):
    """Ability varies widely, some wrong answers are popular, and a question's three parts go wrong together."""
    ability, given = rng.random(), {}
    for question in range(10):
        value = 1 if rng.random() < ability else rng.choice([2, 2, 2, 3, rng.randrange(4, 99)])
        given |= {f"q{question}.{part}": 1 if value == 1 else value * 3.0 ** (3 * question + part) for part in range(3)}
    return given


def test_comparing_scripts_seldom_flags_an_honest_class():
    rng = Random(2)
    classes = ([made_up(number, honest_answers(rng)) for number in range(30)] for _ in range(60))
    assert sum(bool(find_copying(each)) for each in classes) <= 3


def test_copying_most_questions_is_flagged_but_writing_zero_everywhere_is_not():
    rng = Random(3)
    scripts = [honest_answers(rng) for _ in range(60)]
    scripts[0] = {name: 101 + 37 * at for at, name in enumerate(scripts[0])}
    scripts[1] |= {name: value for name, value in scripts[0].items() if name < "q7"}
    scripts[2] = scripts[3] = dict.fromkeys(scripts[0], 0)
    (flag,) = find_copying([made_up(*each) for each in enumerate(scripts)])
    assert (flag.student_id, flag.classmate, len(flag.parts)) == ("0", "1", 21) and flag.chance < 0.001
