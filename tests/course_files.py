"""Small exams and banks for tests to build."""

import csv
from pathlib import Path

# Slope 3/7 for everybody, so that tests can state the right marks outright.
FIXED_PY = """
from fractions import Fraction
from regquiz import Choice, Formula, Number, Selection, Table, Variant, carry

def draw(rng):
    slope = Number(Fraction(3, 7), marks=2, mistakes={"no_penalty": 0.6}, credit={"no_penalty": 0.25})
    errors = Table([4, 2, 9], rows=["0.1", "1", "10"], columns=["MSE"], marks=3)
    return Variant(
        values={"serial": int(rng.integers(10**9))},
        parts={
            "slope": slope,
            "prediction": Number(slope.answer * 70),
            "errors": errors,
            "best": Choice(carry.position_of_least(errors.answer), options=[0.1, 1, 10]),
            "zeros": Selection(["x1", "x3"], options=["x1", "x2", "x3", "x4", "x5"], marks=2),
            "formula": Formula("Sxy/(Sxx+lam)", symbols=["Sxy", "Sxx", "lam"], positive=["Sxx", "lam"]),
        },
    )
"""
FIXED_MD = """+++
title = "Fixed"
+++
Paper << serial >>.
## slope
Slope?
### solution
It is $<< slope >>$.
### mistake no_penalty: Left out the penalty
You left out the penalty.
## prediction
Prediction?
## errors
Errors?
## best
Best?
## zeros
Zeros?
## formula
Formula?
## why
Why?
### rubric
- [1] Variance falls.
- [2] Bias rises.
### solution
A trade.
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def family(folder, name, markdown, python=None):
    write(Path(folder) / "topic" / f"{name}.md", markdown)
    if python:
        write(Path(folder) / "topic" / f"{name}.py", python)
    return folder


def exam_file(folder, *questions, top="", name="exam.toml"):
    """Each question is an id, or the lines of its table."""
    tables = "".join(f"\n[[questions]]\n{q if '=' in q else f'id = {q!r}'}\n" for q in questions)
    return write(folder / name, f'title = "Test"\n{top}\n{tables}')


def fixed_exam(folder, top=""):
    family(folder / "bank", "fixed", FIXED_MD, FIXED_PY)
    return exam_file(folder, "fixed", top=f'banks = ["bank"]\n{top}')


def table(path, rows):
    """Write dictionaries as CSV."""
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list({heading: None for row in rows for heading in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


def roster(folder, ids, name="roster.csv"):
    return table(folder / name, [{"student_id": each} for each in ids])


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def by_id(path):
    return {row["student_id"]: row for row in rows(path)}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
