"""The whole job once through, on a simulated class."""

from pathlib import Path

from regquiz.course.demo_course import add_course
from regquiz.course.simulation import simulate_class
from regquiz.exams.building import build
from regquiz.exams.grade import grade
from regquiz.files.tables import csv_bytes
from regquiz.files.writing import write_new
from regquiz.resources import TEMPLATES
from regquiz.store.folder import ExamFolder
from regquiz.study.sheets import sheet

CLASS_SIZE = 30


def demo(folder: str | Path = "regquiz-demo", *, workers: int | None = None) -> dict[str, Path]:
    """Build a sample exam, grade simulated answers and write a revision sheet. Returns what to open.

    The folder is also a course for `classroom`, with homework to mark and an appeal to answer.
    """
    home = ExamFolder(Path(folder))
    exam, roster, responses = (home.root / name for name in ("demo.toml", "demo-roster.csv", "demo-responses.csv"))
    students = [[f"s{number:03}", f"Sample Student {number}"] for number in range(1, CLASS_SIZE + 1)]
    exam_text = (TEMPLATES / "course" / "demo.toml").read_text(encoding="utf-8")
    write_new({exam: exam_text, roster: csv_bytes([["student_id", "name"], *students]).decode()})
    build(exam, home.root, roster=roster, seed="demo", workers=workers)
    simulate_class(home.root, responses)
    graded = grade(home.root, responses, workers=workers)
    sheet(home.root / "revision-sheet.html", count=6, seed="demo")
    add_course(home.root, roster, workers)
    first = next(student_id for student_id, total in graded.totals.items() if total.status != "absent")
    return {
        "A student's paper": home.student_folder(first) / "paper.html",
        "Its worked solutions": home.solutions_file(first, ".html"),
        "That student's feedback": home.results / "feedback" / f"{first}.html",
        "The class's marks": home.results / "grades.csv",
        "The class report": home.results / "report.html",
        "A revision sheet": home.root / "revision-sheet.html",
    }
