"""Saying which of a student's submissions counts, when no rule can be trusted to."""

import time
from fractions import Fraction
from typing import NamedTuple

from flask import Blueprint, abort, request
from werkzeug import Response as Reply

from regquiz.course.assessment import Assessment, Standing
from regquiz.errors import RegquizError
from regquiz.grading.answers import Answers, unretracted
from regquiz.grading.assigning import make_assignment
from regquiz.grading.script import Script, mark_script
from regquiz.grading.submissions import Submission
from regquiz.model.exam import Seat
from regquiz.scanning.owners import add_assignment
from regquiz.store.entries import Pick, Response
from regquiz.web.classroom.access import course, for_instructors, named_standing, person
from regquiz.web.classroom.marking.desk import desk_of
from regquiz.web.classroom.pages import done, page

pages = Blueprint("doubts", __name__, url_prefix="/staff/exams/<exam>/marking/doubts")


class Doubtful(NamedTuple):
    """`earned` is what each submission would get, and `differing` has the boxes in which they disagree."""

    standing: Standing
    script: Script
    earned: list[tuple[Submission, Fraction | None]]
    differing: list[str]
    other_papers: list[Seat]
    seen: int  # the id of the student's last response or pick


@pages.get("")
@for_instructors
def doubts(exam: Assessment) -> str:
    desk = desk_of(exam)
    standings = (exam.standing(student, time.time()) for student in desk.in_doubt)
    doubtful = [_doubtful(exam, each) for each in standings if each]
    return page("marking/doubts", exam=exam, doubtful=doubtful, unclaimed=desk.unclaimed())


@pages.post("/spare")
@for_instructors
def assign(exam: Assessment) -> Reply:
    """Only to somebody on the roster who has no answers yet, so that a slip in the id takes nobody's marks away."""
    student = course().student(request.form.get("student", "").strip())
    if student is None:
        abort(422, "Nobody in the course has that id. Go back and check it, or add them to the roster.")
    paper, own = request.form.get("paper", ""), exam.sitting.seat(student.id)
    if own and own.paper != paper and exam.sitting.file(own).has_answers:
        abort(422, f"{student.id} already has answers. If they did sit {paper}, say so with `regquiz assign`.")
    try:
        with exam.writing("staff", f"assign {student.id}", person().id) as batch:
            add_assignment(exam.sitting, batch, make_assignment(exam.sitting, student.id, paper, student))
    except RegquizError as error:
        abort(422, str(error))
    return done(f"{student.name or student.id} has {paper}.", ".doubts", exam=exam.slug)


@pages.post("")
@for_instructors
def settle(exam: Assessment) -> Reply:
    standing = named_standing(exam)
    student, doubtful, paper = standing.student, _doubtful(exam, standing), request.form.get("paper", "")
    picked, offered = request.form.get("pick", type=int), [each.id for each, _ in doubtful.earned]
    leaves_as_is = picked == 0 and len(offered) < 2  # offered only where there is nothing to choose between
    if not (paper or picked in offered or leaves_as_is):
        abort(422, "Choose one of the submissions.")
    try:
        with exam.writing("staff", f"said what counts for {student}", person().id) as batch:
            # A pick settles all that has come in, so it must not cover what its author never saw.
            if request.form.get("seen") == str(_latest(exam, student)):
                if paper:
                    add_assignment(exam.sitting, batch, make_assignment(exam.sitting, student, paper))
                else:
                    batch.add(Pick(picked or 0, student=student))
    except RegquizError as error:
        abort(422, str(error))
    news = f"Settled for {student}." if batch.entries else f"What is on record for {student} had changed. Look again."
    return done(news, ".doubts", exam=exam.slug)


def _doubtful(exam: Assessment, standing: Standing) -> Doubtful:
    seen = _latest(exam, standing.student)
    script, copy, file = exam.script(standing), exam.copy(standing.seat), exam.sitting.file(standing.seat)
    submissions = [*script.answers.submissions, *script.answers.program_results]
    earned = [
        (each, mark_script(copy, file, standing.now, Answers(each.entry.answers)).total.raw) for each in submissions
    ]
    differing = [
        box for box in script.numbers if len({each.entry.answers.get(box, "").strip() for each in submissions}) > 1
    ]
    is_misfiled = any(doubt.kind == "wrong_paper" for doubt in script.doubts)
    codes = dict.fromkeys(each.entry.code for each in unretracted(file.entries)) if is_misfiled else {}
    other_papers = [file.other_papers[code] for code in codes if code in file.other_papers]
    return Doubtful(standing, script, earned, differing, other_papers, seen)


def _latest(exam: Assessment, student: str) -> int:
    return max((each.id for each in exam.sitting.ledger.read(Response, Pick, student=student)), default=0)
