"""What markers decide: on copies of the review sheet, and in tables of marks."""

import shutil
from fractions import Fraction

import pytest
from course_files import exam_file, family, roster, rows, table, write
from sittings import answers_file, cells, decide, marks, script

from regquiz import RegquizError, amend, assign, build, grade, pick, undo

ESSAYS = [script("b", why="Less variance."), script("c", why="More bias."), script("d", why="More bias.")]


@pytest.fixture
def sheet(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", ESSAYS[:2]))
    return out / "staff/review.csv"


def test_copies_of_the_sheet_merge_and_an_older_one_undoes_nothing(out, sheet, tmp_path):
    blank, one, two = (shutil.copy(sheet, tmp_path / name) for name in ("blank.csv", "one.csv", "two.csv"))
    decide(out, "Less variance.", one, marks="1+0", comment="Say why.")
    decide(out, "More bias.", two, marks="2")
    assert marks(grade(out, [one, two])) == {"b": 11, "c": 12}
    decide(out, "Less variance.", marks="3")
    assert marks(grade(out)) == {"b": 13, "c": 12}
    for older in (blank, one, two):
        shutil.copy(older, sheet)
        assert marks(grade(out)) == {"b": 13, "c": 12}
    sheet.unlink()
    grade(out)
    assert [(row["marks"], row["comment"]) for row in rows(sheet)] == [("3", "Say why."), ("2", "")]


def test_markers_who_disagree_are_reported_and_a_person_settles_it(out, sheet, tmp_path):
    for name, given in [("M1", "1"), ("M2", "2")]:
        decide(out, "More bias.", shutil.copy(sheet, tmp_path / f"{name}.csv"), marks=given, marker=name)
    graded = grade(out, [tmp_path / "M1.csv", tmp_path / "M2.csv"])
    assert marks(graded)["c"] == "10?"
    assert [each.message for each in graded.notices if each.kind == "conflict" and "1g" in each.message]
    assert any("1 (M1) or 2 (M2)" in row["why"] for row in rows(sheet))
    decide(out, "More bias.", marks="1.5")
    assert marks(grade(out, tmp_path / "M2.csv"))["c"] == 11.5


def test_a_marker_who_signs_may_revise_their_own_copy(out, sheet, tmp_path):
    own = shutil.copy(sheet, tmp_path / "own.csv")
    for given in (1, 2):
        assert marks(grade(out, decide(out, "More bias.", own, marks=str(given), marker="M1")))["c"] == 10 + given


def test_an_emptied_cell_changes_nothing_and_clear_reopens(out, sheet):
    for given, expected in [("2", 12), ("", 12), ("[clear]", "10?"), ("1", 11)]:
        decide(out, "More bias.", marks=given)
        assert marks(grade(out))["c"] == expected
    assert marks(undo(out)[1])["c"] == "10?"
    assert marks(grade(out))["c"] == "10?"


def test_a_late_student_who_types_the_same_gets_a_row_of_their_own(tmp_path):
    python = """
from regquiz import Number, Variant
def draw(rng):
    n = 2 + rng.integers(999) / 1000
    return Variant({'n': n}, {'a': Number(n, abs_tol=0.0001)})
"""
    family(tmp_path / "bank", "one", '+++\ntitle = "T"\n+++\n## a\nCopy << n >>.', python)
    out = build(
        exam_file(tmp_path, "one", top='banks = ["bank"]'), tmp_path / "out", roster=roster(tmp_path, "ab"), seed="x"
    ).folder
    typed = f"{float(rows(out / 'staff/answers.csv')[1]['one.a']):.3f}".replace(".", ",")
    grade(out, table(tmp_path / "a.csv", [{"student_id": "a", "one.a": typed}]))
    filled_in = shutil.copy(decide(out, typed, marks="0"), tmp_path / "filled.csv")
    assert marks(grade(out, [table(tmp_path / "b.csv", [{"student_id": "b", "one.a": typed}]), filled_in])) == {
        "a": 0,
        "b": "0?",
    }
    assert [(row["students"], row["marks"]) for row in rows(out / "staff/review.csv")] == [("b", ""), ("a", "0")]


@pytest.mark.parametrize("typed", ["1,000", "3/7 = 0.45"])
def test_review_marks_stay_when_the_tolerance_is_widened(out, tmp_path, typed):
    grade(out, table(tmp_path / "r.csv", [script("b", slope=typed)]))
    decide(out, typed, marks="1")
    assert marks(amend(out, "widen", "1a", rel_tol=0.2, reason="Because")) == {"b": 9}


def test_a_decision_is_about_the_answer_that_was_seen(out, sheet, tmp_path):
    stale = decide(out, "More bias.", shutil.copy(sheet, tmp_path / "stale.csv"), marks="3")
    grade(out, table(tmp_path / "fix.csv", [cells("c", why="Nothing.")]))
    assert marks(grade(out, stale))["c"] == "10?"


def test_a_table_of_marks_tells_apart_students_who_typed_the_same(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script(each, why="see script") for each in "bc"]))
    text = "Marks\n\nStudent ID;Part;Marks;Marker;Comment\n"
    text += "b;1g;1+1;M1;Half of it.\nC;fixed.why;0,5;;\nd;1(g);3;;\ne;1g;;;\n"
    assert marks(grade(out, write(tmp_path / "marks.csv", text))) == {"b": 12, "c": 10.5, "d": 3}
    assert "Half of it." in (out / "results/feedback/b.html").read_text(encoding="utf-8")
    grade(out, write(tmp_path / "fix.csv", "student_id,part,marks\nb,1g,3\nc,1g,[clear]\n"))
    assert marks(grade(out, write(tmp_path / "marks.csv", text + "001;1a;2;;\n"))) == {
        "001": 2,
        "b": 13,
        "c": "10?",
        "d": 3,
    }


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("c,1g,4", "0 to 3"),
        ("c,9z,1", "1a, 1b"),
        ("c,1,1", "1a, 1b"),
        ("c,1g,lots", "cannot be read"),
        ("b,1g,2", "differently"),
    ],
)
def test_a_bad_table_of_marks_names_its_row_and_none_of_it_is_taken(out, sheet, tmp_path, row, words):
    with pytest.raises(RegquizError, match=f"row 3: .*{words}"):
        grade(out, write(tmp_path / "marks.csv", f"student_id,part,marks\nb,1g,1\n{row}\n"))
    assert marks(grade(out))["b"] == "10?"


def test_a_student_cannot_upload_their_own_marks(out, tmp_path):
    answers_file(out, tmp_path / "in/b.json", "b")
    write(tmp_path / "in/b/marks.csv", "student_id,part,marks\nb,1g,3\n")
    assert marks(grade(out, tmp_path / "in")) == {"b": 10}


def test_changing_a_rubric_points_value_updates_everyone_who_has_it(out, sheet):
    decide(out, "Less variance.", marks="1+0")
    decide(out, "More bias.", marks="0+2")
    assert marks(amend(out, "rubric", "1g", point="bias", marks=1.5, reason="Evened up")) == {"b": 11, "c": 11.5}
    assert marks(amend(out, "rubric", "1g", point="Variance", marks=1.5, reason="Evened up")) == {"b": 11.5, "c": 11.5}


@pytest.mark.parametrize("settings", [{"answer": "0.6"}, {"mistake": "no_penalty"}])
def test_a_corrected_key_stops_the_old_answer_earning_and_shows_in_feedback(out, tmp_path, settings):
    grade(
        out,
        table(tmp_path / "r.csv", [script("b"), script("c", slope="0.6", prediction="42"), script("d", slope="0,600")]),
    )
    grade(out, table(tmp_path / "e.csv", [script("e", slope="six tenths?")]))
    decide(out, "six tenths?", marks="0")
    graded = amend(out, "rekey", "1a", reason="Our slip", **settings)
    assert marks(graded) == {"b": 8, "c": 10, "d": 10, "e": "8?"}
    page = (out / "results/feedback/b.html").read_text(encoding="utf-8")
    assert "Accepted: 0.594 to 0.606" in page and "0.4286" not in page and "Our slip" in page
    assert graded.totals["b"].marks == Fraction(8)


def test_a_corrected_key_does_not_come_back_by_follow_through(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b"), script("c", prediction="31")]))
    assert marks(amend(out, "rekey", "1b", answer=31, reason="Our slip")) == {"b": 9, "c": 10}


def test_one_answer_cannot_correct_different_keys(tmp_path):
    out = build(exam_file(tmp_path, "ridge-one-feature"), tmp_path / "out", variants=4, seed="x").folder
    with pytest.raises(RegquizError, match="different keys"):
        amend(out, "rekey", "ridge-one-feature.slope", answer="1", reason="Our slip")


@pytest.mark.parametrize("typed", [[], [script("c")]])
def test_marks_given_before_another_paper_was_assigned_wait_to_be_given_again(out, tmp_path, typed):
    given = write(tmp_path / "marks.csv", "student_id,part,marks\nc,1g,2\n")
    grade(out, [given, *(table(tmp_path / "r.csv", [row]) for row in typed)])
    rest = 10 * len(typed)
    assert marks(assign(out, "c", "B").graded) == {"c": f"{rest}?"}
    assert marks(pick(out, "c", dry_run=True)) == ({"c": rest} if typed else {})
    assert marks(grade(out, given)) == {"c": rest + 2}


@pytest.mark.parametrize("again", ["marks.csv", "marks (1).csv"])
def test_a_corrected_id_in_a_table_of_marks_moves_them(out, tmp_path, again):
    text = "student_id,part,marks\nb,1g,3\nd,1g,3\n"
    grade(out, write(tmp_path / "first.csv", "student_id,part,marks\nc,1g,1\n"))
    grade(out, write(tmp_path / "marks.csv", text + "c,1g,2\n"))
    assert marks(grade(out, write(tmp_path / again, text + "e,1g,2\n"))) == {"b": 3, "c": 1, "d": 3, "e": 2}
    assert grade(out, tmp_path / again).intake is None
    assert marks(undo(out)[1]) == {"b": 3, "c": 2, "d": 3}


def test_two_markers_tables_of_marks_saved_in_turn_under_one_name_both_count(out, tmp_path):
    for each in "bc":
        graded = grade(out, write(tmp_path / "marks.csv", f"student_id,part,marks\n{each},1g,2\n"))
    assert marks(graded) == {"b": 2, "c": 2}


@pytest.mark.parametrize("saved", ["07-Mar", "3/7/2027"])
def test_a_settled_reading_that_a_spreadsheet_turns_into_a_date_stands(out, tmp_path, saved):
    grade(out, table(tmp_path / "r.csv", [script("b", slope="3 or 7")]))
    grade(out, decide(out, "3 or 7", read_as="3/7"))
    decide(out, "3 or 7", read_as=saved)
    assert marks(grade(out)) == {"b": 10}


def test_rows_that_a_marker_clears_away_when_done_keep_their_marks(out, tmp_path):
    for students in (["001", "b", "c", "d"], ["c", "d", "e"]):
        graded = grade(out, table(tmp_path / "m.csv", [{"student_id": s, "part": "1g", "marks": 2} for s in students]))
    assert marks(graded) == dict.fromkeys(["001", "b", "c", "d", "e"], 2)
    assert [(each.kind, each.serious) for each in graded.notices] == [("removed", True)]
