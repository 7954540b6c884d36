"""Whole sittings, review and amendments."""

import shutil
from fractions import Fraction

import pytest
from course_files import by_id, contents, exam_file, fixed_exam, roster, rows, table, write
from sittings import answers_file, decide, script, standing

from regquiz import RegquizError, amend, build, grade, log, withdraw
from regquiz.cli import main
from regquiz.store.folder import ExamFolder


def test_a_whole_sitting(out, tmp_path, capsys):
    hostile = '=HYPERLINK("x")<script>alert(1)</script>'
    responses = [
        script("1", slope="w = 0,429", why="Less variance."),
        script("B", slope="1,000", prediction="70", zeros="x1"),
        script("c", slope=" 1,000", formula=hostile),
        script("d", slope="0.6", prediction="42", formula="Sxy/Sxx"),
        script("stranger"),
    ]
    assert main(["grade", str(out), str(table(tmp_path / "responses.csv", responses))]) == 0
    assert "'stranger' is not on the roster" in capsys.readouterr().err
    assert standing(out) == {
        "001": "10/13 provisional",
        "b": "6/13 provisional",
        "c": "7/13 provisional",
        "d": "7.5/13 marked",
        "e": "/13 absent",
    }
    assert "<script>alert" not in (out / "results/feedback/c.html").read_text(encoding="utf-8")
    assert "0.4286" not in (out / "results/feedback/e.html").read_text(encoding="utf-8")
    for path in (out / "results/parts.csv", out / "staff/review.csv"):
        assert not [cell for row in rows(path) for cell in row.values() if cell.startswith("=")]

    # One decision settles both students' 1,000, and b's prediction then follows through from it.
    decide(out, "1,000", read_as="1", comment="A decimal comma.")
    decide(out, hostile, marks="0")
    decide(out, "Less variance.", marks="1+0")
    grade(out)
    assert standing(out) | {"d": "", "e": ""} == {
        "001": "11/13 marked",
        "b": "7/13 marked",
        "c": "7/13 marked",
        "d": "",
        "e": "",
    }

    before = contents(out)
    preview = amend(out, "drop", "fixed.formula", reason="Not taught", dry_run=True)
    assert [(old.marks, new.marks, new.out_of) for old, new in preview.changes][:2] == [(11, 10, 12), (7, 6, 12)]
    assert contents(out) == before
    assert main(["amend", str(out), "drop", "fixed.formula", "--reason", "Not taught"]) == 0
    assert "001: 11/13 -> 10/12" in capsys.readouterr().out

    grade(out, answers_file(out, tmp_path / "late.json", "e"))
    final = {"001": "10/12", "b": "6/12", "c": "7/12", "d": "7.5/12", "e": "9/12"}
    assert standing(out) == {key: f"{text} marked" for key, text in final.items()}
    page = (out / "results/feedback/b.html").read_text(encoding="utf-8")
    assert all(
        words in page for words in ("1,000", "Read by a marker", "A decimal comma.", "Accepted: 0.42", "Not taught")
    )
    assert "You left out the penalty" in (out / "results/feedback/d.html").read_text(encoding="utf-8")

    results = contents(out / "results")
    for gone in ("bank", "out/results"):
        shutil.rmtree(tmp_path / gone)
    (tmp_path / "responses.csv").unlink()
    assert grade(out).changes == []
    assert contents(out / "results") == results


@pytest.mark.parametrize(
    ("action", "part", "settings", "marks"),
    [
        ("credit", "fixed.slope", {}, [2, 2, 2]),
        ("credit", "fixed.slope", {"version": "b"}, [0, 2, 0]),
        ("accept", "fixed.slope", {"answer": "0.45"}, [2, 0.5, 0]),
        ("accept", "fixed.slope", {"mistake": "no_penalty"}, [0, 2, 0]),
        ("widen", "fixed", {"rel_tol": 0.05}, [2, 0.5, 0]),
        ("widen", "fixed.slope", {"abs_tol": 1e-9}, [0, 0.5, 0]),
        ("override", "fixed.slope", {"student": "c", "marks": 1.5}, [0, 0.5, 1.5]),
    ],
)
def test_amendments(out, tmp_path, action, part, settings, marks):
    grade(
        out, table(tmp_path / "r.csv", [script("001", slope="0.45"), script("b", slope="0.6"), script("c", slope="")])
    )
    amend(out, action, part, reason="Because", **settings)
    totals = grade(out).totals
    assert [totals[each].marks - 8 for each in ("001", "b", "c")] == marks
    assert totals["d"].marks is None
    totals = withdraw(out, 1, reason="No").totals
    assert [totals[each].marks - 8 for each in ("001", "b", "c")] == [0, Fraction(1, 2), 0]


@pytest.mark.parametrize(
    ("action", "part", "settings", "words"),
    [
        ("drop", "fixed.slop", {}, "Did you mean fixed.slope"),
        ("drop", "fixed.slope", {"reason": " "}, "reason"),
        ("drop", "fixed.slope", {"version": "Z"}, "nobody"),
        ("override", "fixed.slope", {"marks": 1}, "--student"),
        ("override", "fixed.slope", {"marks": 3, "student": "b"}, "out of 2"),
        ("widen", "fixed.zeros", {"abs_tol": 1}, "no tolerance"),
        ("accept", "fixed.slope", {}, "--answer"),
        ("accept", "fixed.slope", {"answer": "1 or 2"}, "cannot be read"),
        ("accept", "fixed.slope", {"mistake": "other"}, "no_penalty"),
    ],
)
def test_an_amendment_that_makes_no_sense_is_not_stored(out, action, part, settings, words):
    with pytest.raises(RegquizError, match=words):
        amend(out, action, part, **{"reason": "Because"} | settings)
    assert log(out) == []


def test_a_flawed_statement_is_found_by_its_words_on_shuffled_papers(tmp_path):
    pool = "- [x] sound\n- [ ] doubtful\n- [ ] wrong\n- [ ] silly"
    write(tmp_path / "bank/t/pool.md", f'+++\ntitle = "T"\n+++\n## a\n?\n\n{pool}')
    out = build(exam_file(tmp_path, "pool", top='banks = ["bank"]'), tmp_path / "out", variants=12, seed="x").folder
    folder = ExamFolder(out)
    exam = folder.read_exam()
    chosen = {
        seat.paper: folder.read_paper(exam, seat.paper).questions[0].parts[0].key.options[0].text for seat in exam.seats
    }
    grade(out, table(tmp_path / "r.csv", [{"student_id": each, "pool.a": "A"} for each in chosen]))
    with pytest.raises(RegquizError, match="same letter"):
        amend(out, "accept", "pool.a", answer="B", reason="Arguable")
    totals = amend(out, "accept", "pool.a", option="Doubtful", reason="Arguable").totals
    assert {key: total.marks for key, total in totals.items()} == {
        key: 1 if text in ("sound", "doubtful") else 0 for key, text in chosen.items()
    }


def test_the_review_sheet_survives_a_spreadsheet_and_keeps_what_was_entered(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b", slope="1/2 ish?"), script("c", slope="??")]))
    decide(out, "??", comment="ask the student", initials="M1")
    decide(out, "1/2 ish?", typed_was="", marks="0,5")
    write(
        out / "staff/review.csv", (out / "staff/review.csv").read_text(encoding="utf-8").replace("1/2 ish?", "02-Jan")
    )
    totals = grade(out, table(tmp_path / "late.csv", [script("d", slope="maybe")])).totals
    assert (totals["b"].marks, totals["b"].status, totals["c"].status) == (8.5, "marked", "provisional")
    assert {
        row["typed"]: (row["marks"], row["comment"], row["initials"]) for row in rows(out / "staff/review.csv")
    } == {
        "1/2 ish?": ("0.5", "", ""),
        "??": ("", "ask the student", "M1"),
        "maybe": ("", "", ""),
    }


@pytest.mark.parametrize(
    "cells",
    [
        {"marks": "3"},
        {"marks": "-1"},
        {"marks": "1/2"},
        {"marks": "1+1"},
        {"read_as": "?"},
        {"read_as": "1", "marks": "1"},
    ],
)
def test_a_bad_decision_names_its_row(out, tmp_path, cells):
    grade(out, table(tmp_path / "r.csv", [script("b", slope="??")]))
    decide(out, "??", **cells)
    with pytest.raises(RegquizError, match=r"review\.csv, row 2"):
        grade(out)


def test_resubmissions_and_foreign_files_are_reported(out, tmp_path):
    grade(out, [answers_file(out, tmp_path / f"{each}.json", each, saved_at="2027-01-01T10:00:00Z") for each in "bc"])
    again = answers_file(out, tmp_path / "again.json", "b", saved_at="2027-01-01T11:00:00Z", best="10")
    graded = grade(out, [again, answers_file(out, tmp_path / "old.json", "d", code="AAAA-AAAA")])
    assert [graded.totals[each].marks for each in "bcd"] == [9, 10, None]
    assert {(row["student_id"], row["kind"]) for row in rows(out / "results/notices.csv")} == {
        ("b", "repeated"),
        ("d", "other_exam"),
    }


def test_typed_up_scripts_of_unnamed_versions_are_marked_by_their_version(tmp_path):
    out = build(exam_file(tmp_path, "lasso-zero-set"), tmp_path / "out", variants=2, seed="x").folder
    key = by_id(out / "staff/answers.csv")
    typed = [key["A"] | {"student_id": "u1", "version": "a"}, key["B"] | {"student_id": "u2", "version": "B"}]
    graded = grade(out, table(tmp_path / "r.csv", [*typed, key["A"] | {"student_id": "u3"}]))
    assert {key: total.marks for key, total in graded.totals.items()} == {"u1": 6, "u2": 6}
    assert "column headed version" in graded.notices[0].message


def test_a_declared_decimal_comma(tmp_path):
    out = build(fixed_exam(tmp_path, 'decimal = "comma"'), tmp_path / "out", roster=roster(tmp_path, "ab")).folder
    assert by_id(out / "staff/answers.csv")["a"]["fixed.slope"] == "0,4286"
    totals = grade(
        out, table(tmp_path / "r.csv", [script("a", prediction="30,000"), script("b", prediction="30.000")])
    ).totals
    assert (totals["a"].marks, totals["b"].status) == (10, "provisional")


def test_pdf_feedback_prints_whatever_was_typed_as_text(out, tmp_path):
    import pypdfium2

    typed = '#panic("x") $ \U00010348\U0010fffd'
    grade(out, table(tmp_path / "r.csv", [script("b", slope=typed, formula="Sxy/Sxx")]), formats="html,pdf")
    pages = pypdfium2.PdfDocument(out / "results/feedback/b.pdf")
    text = " ".join(page.get_textpage().get_text_range() for page in pages)
    assert all(words in text for words in ('#panic("x") $', "[U+10FFFD]", "7 out of 13 (provisional)", "Sxy/Sxx"))


def test_marks_entered_for_a_dependent_part_stand(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b", slope="2,500", prediction="175")]))
    decide(out, "2,500", marks="0")
    assert grade(out).totals["b"].status == "provisional"
    decide(out, "175", marks="0.5")
    assert grade(out).totals["b"].marks == 7.5
    decide(out, "2,500", marks="", read_as="2.5")
    assert grade(out).totals["b"].marks == 7.5


def test_a_decision_reaches_only_the_papers_that_it_fits(tmp_path):
    exam = exam_file(tmp_path, "ridge-one-feature", "ridge-or-lasso")
    out = build(exam, tmp_path / "out", roster=roster(tmp_path, "abc"), seed="x").folder
    typed = {"ridge-one-feature.slope": "3,213", "ridge-or-lasso.scenario": "the ridge one"}
    grade(out, table(tmp_path / "a.csv", [{"student_id": "a"} | typed]))
    decide(out, "3,213", marks="2")
    decide(out, "the ridge one", read_as="A")
    graded = grade(out, table(tmp_path / "late.csv", [{"student_id": each} | typed for each in "bc"]))
    assert [(total.marks >= 2, total.status) for total in graded.totals.values()] == [
        (True, "marked"),
        (False, "provisional"),
        (False, "provisional"),
    ]
    assert graded.to_review == 3
    sheet = rows(out / "staff/review.csv")
    table(out / "staff/review.csv", [row | {"marks": "2"} if row["students"] == "b, c" else row for row in sheet])
    with pytest.raises(RegquizError, match="different keys"):
        grade(out)


def test_the_exams_own_files_are_never_taken_for_submissions(out, tmp_path):
    grade(out, answers_file(out, tmp_path / "b.json", "b"))
    assert [total.marks for total in grade(out, tmp_path, replace=True).totals.values()] == [None, 10, None, None, None]


def test_a_huge_answer_blocks_nobody_and_a_failed_amendment_is_not_stored(out, tmp_path):
    grade(out, answers_file(out, tmp_path / "b.json", "b", why="x" * 1_100_000))
    decide(out, "x" * 30_000, marks="99")
    with pytest.raises(RegquizError, match="row 2"):
        amend(out, "drop", "fixed.best", reason="Because")
    assert len(log(out)) == 1


def test_two_doubtful_statements_combine(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b", zeros="x1, x2")]))
    amend(out, "accept", "fixed.zeros", option="x2", reason="Near a knot")
    assert amend(out, "accept", "fixed.zeros", option="x3", reason="Near a knot").totals["b"].marks == 10


def test_answers_under_a_question_that_was_not_given_are_reported(tmp_path):
    pool = 'pick = 1\nfrom = ["ridge-one-feature", "ridge-or-lasso"]\nmarks = 4'
    out = build(exam_file(tmp_path, pool), tmp_path / "out", variants=1).folder
    both = {"student_id": "A", "ridge-one-feature.slope": "1", "ridge-or-lasso.scenario": "A"}
    assert any("not on their paper" in each.message for each in grade(out, table(tmp_path / "r.csv", [both])).notices)


def test_staff_are_shown_an_accepted_mistakes_title(out, capsys):
    amend(out, "accept", "1a", mistake="no_penalty", reason="Unclear")
    assert main(["amend", str(out)]) == 0
    assert "Also accepted: the mistake “Left out the penalty” (Unclear)." in capsys.readouterr().out
