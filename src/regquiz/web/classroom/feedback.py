"""A student's feedback, and asking for a part to be looked at again."""

import time

from flask import Blueprint, abort, request
from werkzeug import Response

from regquiz.course import releasing
from regquiz.course.assessment import Assessment, Standing
from regquiz.errors import RegquizError
from regquiz.scanning.handwriting import handwriting
from regquiz.scanning.lookup import pages_of
from regquiz.web.classroom.access import for_instructors, for_students, named_standing, own_standing, person
from regquiz.web.classroom.pages import done, page

pages = Blueprint("feedback", __name__)


@pages.get("/exams/<exam>/feedback")
@for_students
def show(exam: Assessment) -> str:
    return _feedback(exam, _marked(exam))


@pages.get("/staff/exams/<exam>/student/script")
@for_instructors
def for_instructor(exam: Assessment) -> str:
    return _feedback(exam, named_standing(exam))


@pages.post("/exams/<exam>/appeal")
@for_students
def appeal(exam: Assessment) -> Response | tuple[str, int]:
    standing = _marked(exam)
    number, reason = request.form.get("part", ""), request.form.get("reason", "").replace("\r\n", "\n").strip()
    script = exam.script(standing)
    part = next((each for each in script.parts if script.numbers[each] == number), None)
    if part is None:
        abort(404, "Your paper has no such part.")
    try:
        releasing.appeal(exam, standing.student, part, reason, standing.now)
    except RegquizError as error:
        return _feedback(exam, standing, problem=str(error), draft=reason), 422
    return done(
        f"You have asked for {number} to be looked at again. Any reply will appear there.", ".show", exam=exam.slug
    )


def _marked(exam: Assessment) -> Standing:
    standing = own_standing(exam, time.time())
    if not releasing.visible_total(exam, standing):
        abort(403, "There is no feedback for you to see yet.")
    return standing


def _feedback(exam: Assessment, standing: Standing, problem: str = "", draft: str = "") -> str:
    copy, is_own = exam.copy(standing.seat), person().role == "student"
    return page(
        "feedback",
        exam=exam,
        standing=standing,
        copy=copy,
        script=exam.script(standing),
        handwriting=handwriting(exam.folder, copy.paper, pages_of(exam.sitting, standing.seat)),
        is_own=is_own,
        solutions=not is_own or releasing.sees_solutions(exam, standing),
        may_appeal=is_own and releasing.may_appeal(exam, standing),
        most_characters=releasing.MOST_APPEAL_CHARACTERS,
        problem=problem,
        draft=draft,
    )
