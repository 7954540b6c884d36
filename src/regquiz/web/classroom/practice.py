"""Practice within the class site, under the same identity."""

import threading
import time

from flask import Flask, abort, g

from regquiz.authoring.conventions import COURSE_FILE, convention_in
from regquiz.course.folder import Course
from regquiz.study.withholding import in_exams_of
from regquiz.web.classroom.access import for_members, person
from regquiz.web.practice.app import mount
from regquiz.web.practice.history import History
from regquiz.web.practice.library import Library

MOST_AT_ONCE = 20  # requests, so that the server always has threads left for an exam's saves


def add_practice(app: Flask, course: Course) -> None:
    banks = [course.root / folder for folder in course.settings.practice_banks]
    library = Library(banks, convention_in(course.root / COURSE_FILE, course.settings.convention))
    history, turns = History(course.private_folder / "practice.sqlite"), threading.Semaphore(MOST_AT_ONCE)
    course.resources.callback(history.close)

    def learner() -> str:
        if not course.settings.practice:
            abort(404, "This course has no practice pages.")
        if person().role == "student" and _is_against_the_clock(course, person().id):
            abort(409, "Practice is paused while you sit a timed assessment. It opens again when you have handed in.")
        if not turns.acquire(blocking=False):
            abort(503, "Practice is busy. Try again in a moment.")
        g.has_practice_turn = True
        return person().account

    @app.teardown_request
    def end_turn(_: BaseException | None) -> None:
        if g.pop("has_practice_turn", False):
            turns.release()

    mount(app, library, history, prefix="/practice", learner=learner, withheld=lambda: in_exams_of(course.root))
    for endpoint, view in app.view_functions.items():
        if endpoint.startswith("practice."):
            for_members(view)


def _is_against_the_clock(course: Course, student: str) -> bool:
    standings = (exam.standing(student, time.time()) for exam in course.assessments())
    return any(each and each.stage == "sitting" and each.timing.minutes for each in standings)
