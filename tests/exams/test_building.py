import json
import re
import shutil
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from course_files import FIXED_MD, by_id, contents, exam_file, family, fixed_exam, roster, rows, table, write

from regquiz import RegquizError, blueprint, build, grade
from regquiz.authoring.bank import Bank
from regquiz.exams.composer import share_out
from regquiz.exams.exam_file import read_exam_file
from regquiz.store.folder import ExamFolder

FIVE = ["compute-sweep", "pick-lambda", "lasso-zero-set", "ridge-one-feature", "ridge-or-lasso"]
SLOPE = "ridge-one-feature"


def papers(out):
    folder = ExamFolder(out)
    exam = folder.read_exam()
    return {seat.student.id: folder.read_paper(exam, seat.paper) for seat in exam.seats}


def test_own_answers_earn_everything_and_a_neighbours_about_what_guessing_does(tmp_path):
    out = tmp_path / "out"
    build(exam_file(tmp_path, *FIVE), out, roster=roster(tmp_path, [f"s{n}" for n in range(40)]), seed="x")
    assert all(total.marks == total.out_of for total in grade(out, out / "staff/answers.csv").totals.values())
    answers = rows(out / "staff/answers.csv")
    assert list(answers[0]) == list(rows(out / "staff/responses.csv")[0])
    copied = [answers[at - 1] | {"student_id": own["student_id"]} for at, own in enumerate(answers)]
    totals = grade(out, table(tmp_path / "copied.csv", copied)).totals.values()
    assert sum(total.marks / total.out_of for total in totals) / 40 < 0.15


def test_nothing_handed_out_holds_an_answer(tmp_path):
    build(exam_file(tmp_path, *FIVE), tmp_path / "out", roster=roster(tmp_path, ["a"]), seed="hush-hush")
    handed_out = b"".join(contents(tmp_path / "out/students").values()).decode()
    (answers,) = rows(tmp_path / "out/staff/answers.csv")
    long_numbers = [text for box, text in answers.items() if re.search(r"errors|norm|slope", box) and len(text) > 4]
    assert long_numbers
    assert not [text for text in long_numbers if f">{text}<" in handed_out or f'"{text}"' in handed_out]
    assert not re.search('hush-hush|Common mistakes|>Hint<|checked>|(src|href)="http', handed_out)


def test_a_draw_depends_only_on_secret_student_and_question(tmp_path):
    build(exam_file(tmp_path, SLOPE, "ridge-or-lasso"), tmp_path / "1", roster=roster(tmp_path, "ab"), seed="x")
    other = exam_file(tmp_path, "lasso-zero-set", "ridge-or-lasso", SLOPE)
    build(other, tmp_path / "2", roster=roster(tmp_path, "cba"), seed="x")
    build(other, tmp_path / "3", roster=roster(tmp_path, "a"))
    first, second, third = (papers(tmp_path / name) for name in "123")
    assert all(first[each].questions == second[each].questions[:0:-1] for each in "ab")
    assert first["a"] != first["b"]
    assert third["a"].questions[0] != second["a"].questions[0]


def test_late_students_change_no_paper_and_no_typed_response(tmp_path):
    exam, out = exam_file(tmp_path, SLOPE), tmp_path / "out"
    build(exam, out, roster=roster(tmp_path, ["007", "b"]))
    before = contents(out / "students")
    write(out / "staff/responses.csv", f"student_id;{SLOPE}.slope\n7;0,5\nb;\n")
    built = build(exam, out, roster=roster(tmp_path, ["c", "007"]))
    assert (built.added, built.students) == (["c"], ["007", "b", "c"])
    assert before.items() < contents(out / "students").items()
    assert {key: row[f"{SLOPE}.slope"] for key, row in by_id(out / "staff/responses.csv").items()} == {
        "7": "0,5",
        "b": "",
        "c": "",
    }
    assert list(by_id(out / "staff/answers.csv")) == ["007", "b", "c"]


def test_a_deleted_paper_comes_back_the_same(tmp_path):
    arguments = {"exam": exam_file(tmp_path, "lasso-zero-set"), "out": tmp_path / "out", "variants": 2}
    build(**arguments)
    before = contents(tmp_path / "out")
    shutil.rmtree(tmp_path / "out/students/B")
    build(**arguments)
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("change", ["title", "marks", "bank", "seed", "variants"])
def test_a_changed_exam_is_refused_with_what_differs(tmp_path, change):
    exam, out, listed = fixed_exam(tmp_path), tmp_path / "out", roster(tmp_path, "a")
    build(exam, out, roster=listed, seed="x")
    before = contents(out)
    edits = {"title": exam.read_text().replace("Test", "Other"), "marks": exam.read_text() + "marks = 20"}
    write(exam, edits.get(change, exam.read_text()))
    if change == "bank":
        family(tmp_path / "bank", "fixed", FIXED_MD.replace("Slope?", "Slope!"))
    words = {"bank": "files of fixed", "variants": "2 versions"}.get(change, change)
    with pytest.raises(RegquizError, match=words):
        build(
            exam,
            out,
            roster=listed,
            seed="y" if change == "seed" else "x",
            variants=2 if change == "variants" else None,
        )
    assert contents(out) == before


def test_ids_can_neither_escape_nor_overwrite(tmp_path):
    exam, out = exam_file(tmp_path, SLOPE), tmp_path / "deep/out"
    build(exam, out, roster=roster(tmp_path, ["../x", "../../y", "/z", "x", "CON", "ab"]))
    assert len(list(out.glob("students/*/paper.html"))) == len(list(tmp_path.rglob("paper.html"))) == 6
    with pytest.raises(RegquizError, match="only in case"):
        build(exam, out, roster=roster(tmp_path, ["AB"]))
    grade(out, out / "staff/answers.csv")
    assert len(list(out.glob("results/feedback/*.html"))) == 6


def test_versions_are_dealt_evenly(tmp_path):
    out = tmp_path / "out"
    for size in (10, 12):
        build(exam_file(tmp_path, SLOPE), out, roster=roster(tmp_path, [f"s{n:02}" for n in range(size)]), variants=3)
    assert Counter(seat.version for seat in ExamFolder(out).read_exam().seats) == {"A": 4, "B": 4, "C": 4}
    assert len(set(map(repr, papers(out).values()))) == 3


def test_pick_shuffle_marks_and_tolerances(tmp_path):
    pool = 'pick = 1\nfrom = ["lasso-zero-set", "ridge-or-lasso"]\nmarks = 7'
    slope = f'id = "{SLOPE}"\nrel_tol = 0.05\nparts.slope = {{ abs_tol = 0.5, marks = 4 }}'
    out = tmp_path / "out"
    build(exam_file(tmp_path, pool, slope, SLOPE, top="shuffle = true"), out, variants=20, seed="x")
    built = papers(out).values()
    assert {paper.marks for paper in built} == {7 + 6 + 4}
    assert len({tuple(question.label for question in paper.questions) for paper in built}) > 5
    parts = next(question for question in next(iter(built)).questions if question.label == SLOPE).parts
    tolerances = [(part.key.tolerance.absolute, part.key.tolerance.relative) for part in parts[:2]]
    assert tolerances == [(0, Fraction(1, 20)), (Fraction(1, 2), 0)]
    assert {total.marks for total in grade(out, out / "staff/answers.csv").totals.values()} == {17}


def test_shares_add_up_and_leave_nobody_out():
    rng = Random(1)
    for _ in range(300):
        weights = [Fraction(rng.randint(1, 6)) for _ in range(rng.randint(1, 6))]
        total = Fraction(rng.randint(1, 60), 2)
        shares = share_out(total, weights)
        assert sum(shares) == total
        assert all(
            share > 0 and abs(share - total * w / sum(weights)) < 0.5 for share, w in zip(shares, weights, strict=True)
        )


@pytest.mark.parametrize(
    ("question", "top", "words"),
    [
        ("ridge-one-featur", "", "question 1.*Did you mean 'ridge-one-feature'"),
        (f'id = "{SLOPE}"\nmark = 3', "", "question 1.*Did you mean 'marks'"),
        (f'id = "{SLOPE}"\nmarks = -1', "", "question 1.*marks"),
        (f'id = "{SLOPE}"\nabs_tol = nan', "", "abs_tol"),
        (f'id = "{SLOPE}"\nparts.slop.marks = 1', "", "no part 'slop'"),
        ('pick = 3\nfrom = ["a", "b"]', "", "at least 3"),
        (f'pick = 1\nfrom = ["{SLOPE}", "compute-sweep"]', "", "different marks"),
        (SLOPE, 'banks = ["nowhere"]', "no folder 'nowhere'"),
        (SLOPE, "duration = 1 hour", "not valid TOML.*line 2"),
    ],
)
def test_a_bad_exam_file_is_explained_before_anything_is_written(tmp_path, question, top, words):
    with pytest.raises(RegquizError, match=f"exam.toml.*{words}"):
        build(exam_file(tmp_path, question, top=top), tmp_path / "out", variants=1)
    assert not (tmp_path / "out").exists()


def test_own_templates_and_hostile_names(tmp_path):
    write(tmp_path / "look/html/style.css", "h1 { color: teal }")
    listed = table(tmp_path / "r.csv", [{"student_id": '"><b>', "name": "<script>x</script> {{ 7*7 }}"}])
    build(exam_file(tmp_path, SLOPE, top='templates = ["look"]'), tmp_path / "out", roster=listed)
    page = next(tmp_path.glob("out/students/*/paper.html")).read_text(encoding="utf-8")
    assert "teal" in page
    assert "&lt;script&gt;x&lt;/script&gt; {{ 7*7 }}" in page
    assert 'data-student="&#34;&gt;&lt;b&gt;"' in page


def test_an_instructors_own_table_gives_each_student_a_different_sample(tmp_path):
    rng = Random(1)
    names = ["floor area", "age (years)", "<b>rooms</b>", "none", "2nd floor", "garden"]
    data = [{name: round(rng.gauss(50, 9), 1) for name in names} for _ in range(90)]
    table(
        tmp_path / "houses.csv",
        [row | {"Price": round(row["floor area"] - row["garden"] + rng.gauss(0, 9))} for row in data],
    )
    out = tmp_path / "out"
    build(exam_file(tmp_path, 'id = "lasso-zero-set"\ndata = "houses.csv"\ntarget = "price"'), out, variants=3)
    samples = [rows(path) for path in out.glob("students/*/lasso-zero-set.csv")]
    assert list(samples[0][0]) == [
        "floor_area",
        "age_years",
        "b_rooms_b",
        "column_none",
        "column_2nd_floor",
        "garden",
        "Price",
    ]
    assert len(set(map(json.dumps, samples))) == 3
    assert all(total.marks == total.out_of for total in grade(out, out / "staff/answers.csv").totals.values())


def test_a_resit_repeats_no_variant_even_with_the_same_seed(tmp_path):
    script = "from regquiz import *\ndef draw(rng):\n    n = int(rng.integers(3))\n"
    script += "    return Variant({'n': n}, {'a': Number(n)})"
    family(tmp_path / "bank", "few", '+++\ntitle = "T"\n+++\n<< n >>\n## a\nA', script)
    exam, listed, sittings = exam_file(tmp_path, "few", top='banks = ["bank"]'), roster(tmp_path, "abcdef"), []
    for name in "123":
        sittings.append(build(exam, tmp_path / name, roster=listed, seed="x", resit_of=sittings[:]).folder)
    for student in "abcdef":
        assert {papers(each)[student].questions[0].stem for each in sittings} == {"0", "1", "2"}
    with pytest.raises(RegquizError, match="no variant left"):
        build(exam, tmp_path / "4", roster=listed, resit_of=sittings)


def test_a_blueprint_meets_its_topics_modes_marks_and_minutes(tmp_path):
    topics, path = ["ridge", "lasso", "choosing"], tmp_path / "exam.toml"
    blueprint(path, topics=topics, modes=["hand", "read"], marks=40, minutes=50, title='A "quiz"', seed=1)
    families = [Bank()[entry.id] for entry in read_exam_file(path).questions]
    assert {each.topic for each in families} == set(topics)
    assert {each.about.mode for each in families} <= {"hand", "read"}
    assert 45 <= sum(each.about.minutes for each in families) <= 50
    build(path, tmp_path / "out", variants=1)
    assert papers(tmp_path / "out")["A"].marks == 40
    with pytest.raises(RegquizError, match="fill only"):
        blueprint(tmp_path / "long.toml", topics=["units"], minutes=600)
