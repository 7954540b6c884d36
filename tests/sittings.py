"""Sitting the fixed exam. It is out of 13: slope 2, prediction 1, errors 3, best 1, zeros 2, formula 1, why 3."""

import json

from course_files import by_id, rows, table, write

from regquiz.store.folder import ExamFolder

RIGHT = {
    "slope": "3/7",
    "prediction": "30",
    "errors.r1c1": "4",
    "errors.r2c1": "2",
    "errors.r3c1": "9",
    "best": "1",
    "zeros": "x1 and x3",
    "formula": "Sxy/(λ+Sxx)",
}


def script(student_id, **changes):
    """A row that earns 10, unless it is changed."""
    return cells(student_id, **RIGHT | changes)


def cells(student_id, **answers):
    return {"student_id": student_id} | {f"fixed.{box}": text for box, text in answers.items()}


def answers_file(out, path, student_id, code=None, saved_at="", **changes):
    codes = {seat.student.id: seat.code for seat in ExamFolder(out).read_exam().seats}
    answers = script(student_id, **changes)
    saved = {"format": "regquiz-answers", "version": 1, "student_id": answers.pop("student_id"), "answers": answers}
    return write(path, json.dumps(saved | {"paper_code": code or codes[student_id], "saved_at": saved_at}))


def decide(out, typed, sheet=None, **written):
    sheet = sheet or out / "staff/review.csv"
    listed = rows(sheet)
    (row,) = [row for row in listed if row["typed"].lstrip("'") == typed]
    row.update(written)
    return table(sheet, listed)


def standing(out):
    grades = by_id(out / "results/grades.csv")
    return {key: f"{row['total']}/{row['out_of']} {row['status']}" for key, row in grades.items()}


def marks(graded):
    """Of those who are present. A provisional total is given as text, with a question mark."""
    return {
        key: total.marks if total.status == "marked" else f"{float(total.marks):g}?"
        for key, total in graded.totals.items()
        if total.status != "absent"
    }
