"""The instructor's pages for one exam: who has sat it, its schedule, extensions, and releasing its marks."""

import math
import time
from collections import Counter
from functools import cache
from typing import get_args
from zoneinfo import available_timezones

from flask import Blueprint, abort, request
from msgspec.structs import replace
from werkzeug import Response

from regquiz.collect.identity import fold
from regquiz.course import attempts, releasing
from regquiz.course.assessment import Assessment
from regquiz.course.entries import Release, Solutions
from regquiz.errors import RegquizError
from regquiz.grading.deadlines import Reopened, Schedule
from regquiz.web.classroom import schedule_forms as forms
from regquiz.web.classroom.access import course, for_instructors, named_standing, person
from regquiz.web.classroom.pages import done, page

pages = Blueprint("staff", __name__, url_prefix="/staff/exams/<exam>")


def home() -> str:
    now = time.time()
    rows = [(exam, list(exam.standings(now))) for exam in course().assessments()]
    rows.sort(key=lambda row: row[0].schedule.closes or math.inf)
    return page("staff_home", rows=rows, problems=course().problems() if person().role == "instructor" else [])


@pages.get("")
@for_instructors
def overview(exam: Assessment) -> str:
    standings = list(exam.standings(time.time()))
    seated = exam.students()
    return page(
        "overview",
        exam=exam,
        standings=standings,
        stages=Counter(each.stage for each in standings),
        unseated=[each for each in course().students() if fold(each.id) not in seated],
        has_versions=bool(attempts.versions(exam)),
    )


@pages.post("/deal")
@for_instructors
def deal(exam: Assessment) -> Response:
    if not attempts.versions(exam):
        abort(409, "Each student has a paper of their own in this exam. Build it again with the new roster.")
    attempts.deal_versions(exam, course().students(), person().id)
    return done("Everyone in the course now has a version.", ".overview", exam=exam.slug)


@pages.get("/schedule")
@for_instructors
def schedule(exam: Assessment, problem: str = "") -> str:
    current = exam.schedule
    if current == Schedule():
        current = Schedule(zone=course().zone, minutes=exam.sitting.exam.settings.duration)
    fields = request.form if problem else forms.schedule_fields(current)
    return page("schedule", exam=exam, fields=fields, zones=_zones(), problem=problem)


@pages.post("/schedule")
@for_instructors
def set_schedule(exam: Assessment) -> Response | tuple[str, int]:
    publishing = request.form.get("do") == "publish"
    try:
        chosen = forms.read_schedule(request.form, published=publishing)
    except RegquizError as error:
        return schedule(exam, str(error)), 422
    with exam.writing("staff", "published" if publishing else "changed the schedule", person().id) as batch:
        chosen = replace(chosen, published=publishing or exam.schedule.published, folder=exam.name)
        if chosen != exam.schedule:
            batch.add(chosen)
    news = "Published. Students can see it now." if publishing else "The schedule is saved."
    return done(news, ".overview", exam=exam.slug)


@pages.post("/hide")
@for_instructors
def hide(exam: Assessment) -> Response:
    with exam.writing("staff", "hid the exam", person().id) as batch:
        if exam.schedule.published:
            batch.add(replace(exam.schedule, published=False))
    return done("Hidden from students. Their answers are kept.", ".overview", exam=exam.slug)


@pages.get("/student")
@for_instructors
def student(exam: Assessment, problem: str = "") -> str:
    standing = named_standing(exam)
    extension = forms.extension_fields(standing.work.progress.extension, standing.timing.schedule.zone)
    return page(
        "student",
        exam=exam,
        standing=standing,
        copy=exam.copy(standing.seat),
        total=exam.total(standing),
        code=attempts.receipt_code(standing),
        fields=request.form if "closes" in request.form else extension,
        problem=problem,
    )


@pages.post("/student/extend")
@for_instructors
def extend(exam: Assessment) -> Response | tuple[str, int]:
    standing = named_standing(exam)
    try:
        extension = forms.read_extension(request.form, standing.timing.schedule, standing.student)
    except RegquizError as error:
        return student(exam, str(error)), 422
    with exam.writing("staff", "changed a student's times", person().id) as batch:
        batch.add(extension)
    return done("This student's times are saved.", ".student", exam=exam.slug, id=standing.student)


@pages.post("/student/reopen")
@for_instructors
def reopen(exam: Assessment) -> Response | tuple[str, int]:
    standing = named_standing(exam)
    if not standing.work.progress.started:
        return student(exam, "This student has not started. Give them their own times instead."), 422
    try:
        minutes = forms.whole_number(request.form, "for", "The time to reopen for", 1, forms.MOST_MINUTES)
    except RegquizError as error:
        return student(exam, str(error)), 422
    if minutes is None:
        return student(exam, "Say for how many minutes to reopen it."), 422
    with exam.writing("staff", "reopened an attempt", person().id) as batch:
        batch.add(Reopened(standing.now + 60 * minutes, student=standing.student))
    return done(
        "Reopened. The student can reload their page and go on.", ".student", exam=exam.slug, id=standing.student
    )


@pages.post("/student/late")
@for_instructors
def rule_on_late(exam: Assessment) -> Response:
    standing, accept = named_standing(exam), request.form.get("do") == "accept"
    seen = request.form.get("seen", 0.0, type=float)
    if attempts.rule_on_late(exam, standing.student, seen, person().id, standing.now, accept=accept):
        news = "The late answers now count." if accept else "The late answers do not count. They stay on record."
    else:
        news = "Those answers had already been dealt with."
    return done(news, ".student", exam=exam.slug, id=standing.student)


@pages.get("/results")
@for_instructors
def results(exam: Assessment) -> str:
    rows = [(each, exam.total(each)) for each in exam.standings(time.time())]
    statuses = Counter(total.status for _, total in rows)
    waiting = [each.student for each, _ in rows if each.may_yet_work]
    return page("results", exam=exam, rows=rows, statuses=statuses, waiting=waiting)


@pages.post("/release")
@for_instructors
def release(exam: Assessment) -> Response:
    chosen = request.form.get("solutions")
    solutions: Solutions = next((each for each in get_args(Solutions) if each == chosen), "held")
    marks = request.form.get("do") == "release"
    releasing.release(exam, Release(marks, solutions, "appeals" in request.form), person().id, time.time())
    news = "Released. Students who have finished can see their marks." if marks else "The marks are hidden again."
    return done(news, ".results", exam=exam.slug)


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())
