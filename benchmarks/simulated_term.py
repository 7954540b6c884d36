"""A course in the middle of its term, for `pages.py`. It has four assessments.

- `homework` has been sat on the site and released. Its written answers wait for a marker, and there are appeals.
- `test` is being sat on the site by half of the class.
- `midterm` was sat on paper. One booklet is really scanned, and each student is given a copy of its pages.
- `quiz` has versions that have yet to be dealt.
"""

import os
import random
import sys
import time
from contextlib import closing
from pathlib import Path

from harness import EXAMS, regquiz, roster
from msgspec.structs import replace
from scanning import simulated_answer

from regquiz.course import releasing
from regquiz.course.assessment import Assessment
from regquiz.course.entries import Appeal, Release
from regquiz.course.folder import Course
from regquiz.course.simulation import simulated_answers
from regquiz.course.work import saving, site_response
from regquiz.grading.amendments import Amendment
from regquiz.grading.deadlines import HandedIn, LateAnswers, Schedule, Started
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat
from regquiz.model.marking import right_answers
from regquiz.scanning.filing import file_pages
from regquiz.scanning.lookup import all_pages, with_readings
from regquiz.scanning.pictures import image_file
from regquiz.store.entries import Response
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Entry
from regquiz.web.practice import steps
from regquiz.web.practice.history import History
from regquiz.web.practice.library import Library
from regquiz.web.practice.records import Attempt

sys.path.append(str(Path(__file__).parents[1] / "tests"))

WRITTEN, NUMBER = "explain-fit.answer", "ridge-one-feature.slope"
PRACTISED = ("ridge-one-feature", "soft-threshold", "pick-lambda", "ridge-or-lasso", "standardise")
_SAVES = 5  # by each student who sits on the site
_COURSE_FILE = """markers = ["Marker"]
[[components]]
exams = ["homework", "test"]
weight = 40
[[components]]
exams = ["midterm"]
weight = 60
"""


def make_course(root: Path, size: int) -> None:
    """The last student on the roster has handed nothing in, and the first has answers that arrived late."""
    root.mkdir(parents=True)
    students = roster(root, size).rename(root / "roster.csv")
    (root / "course.toml").write_text(_COURSE_FILE)
    exam_file = root / "exam.toml"
    exam_file.write_text((EXAMS / "exam.toml").read_text() + '\n[[questions]]\nid = "explain-fit"\n')
    regquiz("build", exam_file, "--roster", students, "--spares", 1, "--out", root / "homework")
    regquiz("build", EXAMS / "exam-on-paper.toml", "--roster", students, "--out", root / "test")
    regquiz("build", exam_file, "--variants", 1, "--seed", 1, "--out", root / "midterm")
    regquiz("build", EXAMS / "exam.toml", "--variants", 3, "--out", root / "quiz")
    with closing(Course(root)) as course:
        exams = {each.name: each for each in course.assessments()}
        _sit_homework(exams["homework"])
        _begin_test(exams["test"])
        _scan_midterm(ExamFolder(root / "midterm"), [each.id for each in course.students()[:-1]])


def _attempt(exam: Assessment, seat: Seat, now: float) -> list[Entry]:
    """Everybody's written answer is different."""
    answers = simulated_answers(exam.copy(seat).paper, random.Random())
    if WRITTEN in answers:
        answers[WRITTEN] = f"{random.random()} " + "Some words. " * 40
    entries: list[Entry] = [Started(now, student=seat.student.id), site_response(seat, {})]
    for save in range(_SAVES):
        some = dict(list(answers.items())[save::_SAVES])
        entries += saving(seat, some, dict.fromkeys(some, now), now)
    return entries


def _sit_homework(exam: Assessment) -> None:
    seats, now = exam.seats()[:-1], time.time()
    with exam.writing("student", "benchmark", "benchmark") as batch:
        batch.add(Schedule(published=True))
        for seat in seats:
            batch.add(*_attempt(exam, seat, now), HandedIn(now, student=seat.student.id))
        batch.add(LateAnswers(now, {NUMBER: "1"}, {NUMBER: now}, student=seats[0].student.id))
        batch.add(*(Appeal(NUMBER, "Please look again.", student=seat.student.id) for seat in seats[1::20]))
    # Scripts in doubt: a file that disagrees with what was typed on the site, and a spare paper with no name.
    with exam.writing("file", "benchmark", "benchmark") as batch:
        for seat in [*seats[2::50], *(each for each in exam.sitting.exam.seats if each.is_spare)]:
            batch.add(Response({WRITTEN: "Other words."}, "a file", "a file", whole=True, student=seat.student.id))
    releasing.release(exam, Release(marks=True), "benchmark", now)


def _begin_test(exam: Assessment) -> None:
    seats = exam.seats()
    with exam.writing("student", "benchmark", "benchmark") as batch:
        batch.add(Schedule(published=True))
        for seat in seats[len(seats) // 2 :]:
            batch.add(*_attempt(exam, seat, time.time()))


def _scan_midterm(folder: ExamFolder, students: list[str]) -> None:
    """The booklet itself is left with no name. Its written answer, and one that is crossed out, need a person."""
    import handwritten

    regquiz("print", folder.root)
    (layout,), scans = handwritten.layouts(folder.root).values(), folder.root.parent / "scans.pdf"
    booklet, rng = handwritten.Booklet(folder, layout), random.Random(0)
    exam = folder.read_exam()
    for question in folder.read_paper(exam, layout.paper).questions:
        for box, key in right_answers(question).items():
            areas = [area for _, area in booklet.areas(box)]
            if text := "123 456" if box == WRITTEN else simulated_answer(key, areas, rng):
                booklet.answer(box, text)
    number, area = booklet.areas(NUMBER)[0]
    booklet.write(number, area.rect, handwritten.struck_out(booklet.hand.strokes("345")))
    handwritten.save_pdf(scans, (handwritten.copier(page, rng) for page in booklet.pages.values()))
    regquiz("scan", folder.root, scans)

    with Sitting(folder) as sitting, sitting.ledger.writing("scan", "benchmark") as batch:
        copies = []
        for page in with_readings(sitting.ledger, all_pages(sitting.ledger)):
            for student in students:
                copies.append(replace(page, id=f"{page.id}{student}", student=student, script=student))
                os.link(image_file(folder, page), image_file(folder, copies[-1]))
        file_pages(sitting, batch, copies)


def end_term(root: Path) -> None:
    """Make the course grades final, as a gradebook needs: the test closes, and nothing waits for a marker."""
    with closing(Course(root)) as course:
        for exam in course.assessments():
            with exam.writing("staff", "benchmark", "benchmark") as batch:
                batch.add(Schedule(published=True, closes=time.time() - 60))
                if exam.name == "homework":
                    batch.add(Amendment("credit", WRITTEN, "The term is over"))
    (root / "course.toml").write_text('[[components]]\nexams = ["homework", "test"]\nweight = 1')


def fill_history(path: Path, learner: str, size: int) -> None:
    """The `learner` has finished `size` questions, and as many classmates have finished one each."""
    library, now = Library(), time.time()
    exercises = [library.draw(family, "benchmark") for family in PRACTISED]
    with closing(History(path)) as history:
        for number in range(size):
            fresh = Attempt.fresh(replace(exercises[number % len(exercises)], seed=str(number)))
            when = now - 3600 * (size - number)
            finished = steps.with_outcome(fresh, steps.give_up(fresh, range(len(fresh.work))), when)
            for owner in (learner, f"classmate {number}"):
                with history.of(owner) as diary:
                    diary.begin(fresh.exercise, when)
                    diary.save(finished, when)
