"""A student's assessments: starting one, saving answers, handing in, and the receipt."""

import hashlib
import math
import time

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from regquiz.course import attempts
from regquiz.course.assessment import Assessment, Standing
from regquiz.course.grades import released_grade
from regquiz.course.releasing import visible_total
from regquiz.course.work import saving
from regquiz.grading.deadlines import HandedIn, LateAnswers
from regquiz.model.exam import Student
from regquiz.web.classroom.access import course, for_students, own_standing, person
from regquiz.web.classroom.limits import MOST_SAVED_CHARACTERS, spend
from regquiz.web.classroom.pages import page
from regquiz.web.form import AnswerForm, Edit
from regquiz.web.reading import readings

pages = Blueprint("students", __name__, url_prefix="/exams/<exam>")


def home() -> str:
    now, rows = time.time(), []
    for exam in course().assessments():
        if exam.schedule.published and (standing := exam.standing(person().id, now)):
            rows.append((exam, standing, visible_total(exam, standing)))
    rows.sort(key=lambda row: (not row[1].may_yet_work, row[1].timing.due or math.inf))
    return page("student_home", rows=rows, grade=released_grade(course(), Student(person().id), now))


@pages.get("")
@for_students
def show(exam: Assessment) -> str:
    """The cover, the paper or the receipt, as the student's attempt stands."""
    standing = own_standing(exam, time.time())
    context = {"exam": exam, "standing": standing, "copy": exam.copy(standing.seat), "now": standing.now}
    total = visible_total(exam, standing)
    if not standing.work.progress.started:
        return page("cover", total=total, **context)
    form = _form(exam, standing)
    if standing.stage == "sitting":
        return page("paper", form=form, **context)
    return page("receipt", form=form, total=total, code=attempts.receipt_code(standing), **context)


@pages.post("/start")
@for_students
def start(exam: Assessment) -> Response:
    standing = own_standing(exam, time.time())
    exam.copy(standing.seat)  # the clock must not start on a paper that cannot be read
    attempts.start(exam, standing.student, request.form.get("attempt", 1, type=int), standing.now)
    return redirect(url_for(".show", exam=exam.slug), 303)


@pages.post("/save")
@for_students
def save(exam: Assessment) -> Response:
    now = time.time()  # before any wait for the ledger, which must not make an answer late
    spend("saved characters", person().account, MOST_SAVED_CHARACTERS, request.content_length or 0)
    with exam.writing("student", "answered on the class site", person().id) as batch:
        standing = _begun(exam, now)
        form, student = _form(exam, standing), standing.student
        posted = form.receive(now)
        if standing.stage == "sitting" and standing.work.progress.late:
            # The student has been given more time, and sees these answers in their boxes.
            batch.add(*attempts.accepting(standing.seat, standing.work.progress.late))
        if posted.edits:
            batch.add(*saving(standing.seat, *_texts_and_times(posted.edits), now))
        if posted.late:
            batch.add(LateAnswers(now, *_texts_and_times(posted.late), student=student))
        if posted.hand_in:
            batch.add(HandedIn(now, student=student))
    return form.reply(posted, now)


@pages.post("/read")
@for_students
def read(exam: Assessment) -> dict[str, dict[str, object]]:
    copy = exam.copy(_begun(exam, time.time()).seat)
    return readings(copy.paper.questions, copy.settings.decimal)


def _begun(exam: Assessment, now: float) -> Standing:
    """The exam need not be published, so that hiding it loses no answer that is being typed."""
    standing = exam.standing(person().id, now)
    if not (standing and standing.work.progress.started):
        own_standing(exam, now)  # an exam that is not published gets a 404, so as not to reveal that it exists
        abort(409, "You have not started this assessment. Reload the page.")
    return standing


def _form(exam: Assessment, standing: Standing) -> AnswerForm:
    work, copy = standing.work, exam.copy(standing.seat)
    saved = {box: Edit(text, work.typed[box]) for box, text in work.answers.items()}
    # Late answers are shown as saved, so that the browser does not send them again. So are declined ones, unless
    # the student can work again and would then expect them to count.
    declined = {} if standing.stage == "sitting" else work.progress.declined
    for box, late in {**declined, **work.progress.late}.items():
        if box not in saved or late.typed > saved[box].at:
            saved[box] = Edit(late.text, late.typed)
    identity = f"{standing.student}\0{standing.seat.code}\0{work.progress.attempts}"
    page_url = url_for("students.show", exam=exam.slug)
    return AnswerForm(
        id=hashlib.sha256(identity.encode()).hexdigest()[:24],
        questions=copy.paper.questions,
        saved=saved,
        page_url=page_url,
        save_url=f"{page_url}/save",
        read_url=f"{page_url}/read",
        deadline=standing.timing.deadline,
        handed_in=work.progress.handed_in.at if work.progress.handed_in else None,
        decimal=copy.settings.decimal,
    )


def _texts_and_times(edits: dict[str, Edit]) -> tuple[dict[str, str], dict[str, float]]:
    return {box: edit.text for box, edit in edits.items()}, {box: edit.at for box, edit in edits.items()}
