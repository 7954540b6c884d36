"""Answering students' requests for a part to be looked at again."""

import time
from typing import NamedTuple

from flask import Blueprint, abort, request
from werkzeug import Response

from regquiz.course.assessment import Assessment, Standing
from regquiz.course.entries import AppealAnswer
from regquiz.course.releasing import MOST_APPEAL_CHARACTERS
from regquiz.course.work import AppealThread
from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.grading.amending import make_amendment
from regquiz.grading.amendments import Amendment
from regquiz.web.classroom.access import for_instructors, person
from regquiz.web.classroom.marking import scans
from regquiz.web.classroom.marking.amending import in_site_words, number_in
from regquiz.web.classroom.marking.answers import token_of
from regquiz.web.classroom.marking.events import events
from regquiz.web.classroom.pages import done, page

pages = Blueprint("appeals", __name__, url_prefix="/staff/exams/<exam>/appeals")


class Case(NamedTuple):
    id: int  # of the appeal's entry
    standing: Standing
    thread: AppealThread


@pages.get("")
@for_instructors
def appeals(exam: Assessment) -> str:
    cases = _cases(exam)
    return page("marking/appeals", exam=exam, rows=[(each, exam.script(each.standing)) for each in cases])


@pages.get("/one")
@for_instructors
def show(exam: Assessment, problem: str = "") -> str:
    case = _asked_for(exam)
    seat, script = case.standing.seat, exam.script(case.standing)
    marked = script.parts.get(case.thread.part)  # None if the student has since been given another paper
    questions = exam.copy(seat).paper.questions
    sat = next((each for each in questions if marked and each.label == marked.question.label), None)
    boxes = marked.question.boxes(marked.part) if marked else []
    query = next((each for each in (*script.queries, *script.settled) if each.box in boxes), None)
    return page(
        "marking/appeal",
        exam=exam,
        case=case,
        script=script,
        marked=marked,
        sat=sat,
        pictures=scans.pictures(exam, seat, [sat.part_id(part) for part in sat.parts] if sat else []),
        events=events(exam, seat, case.thread.part, boxes),
        to_remark=query and marked and not marked.dropped and token_of(seat, query),
        seen=_last_reply(exam, case),
        fields=request.form if problem else {"reply": case.thread.reply or ""},
        most_characters=MOST_APPEAL_CHARACTERS,
        problem=problem,
    )


@pages.post("/one")
@for_instructors
def answer(exam: Assessment) -> Response | tuple[str, int]:
    case, reply = _asked_for(exam), request.form.get("reply", "").replace("\r\n", "\n").strip()
    try:
        if not 0 < len(reply) <= MOST_APPEAL_CHARACTERS:
            raise RegquizError(f"write a reply of at most {MOST_APPEAL_CHARACTERS:,} characters.")
        new_marks = _new_marks(exam, case)
    except RegquizError as error:
        return show(exam, in_site_words(error)), 422
    with exam.writing("staff", "answered an appeal", person().id) as batch:
        if request.form.get("seen") == str(_last_reply(exam, case)):
            batch.add(*new_marks, AppealAnswer(case.id, reply, student=case.standing.student))
    was_sent_twice = not new_marks and _asked_for(exam).thread.reply == reply
    if not (batch.entries or was_sent_twice):
        return show(exam, "Nothing was changed: this appeal was answered meanwhile. Send again to replace that."), 409
    if waiting := next((each for each in _cases(exam) if each.thread.reply is None), None):
        return done("The reply is sent. This is the next appeal.", ".show", exam=exam.slug, n=waiting.id)
    return done("The reply is sent. No appeal is waiting.", ".appeals", exam=exam.slug)


def _cases(exam: Assessment) -> list[Case]:
    """Those that wait come first, part by part."""
    standings = exam.standings(time.time())
    cases = (Case(at, each, thread) for each in standings for at, thread in each.work.appeals.items())
    return sorted(cases, key=lambda case: (case.thread.reply is not None, case.thread.part, case.id))


def _asked_for(exam: Assessment) -> Case:
    wanted = request.args.get("n", type=int)
    return next((each for each in _cases(exam) if each.id == wanted), None) or abort(404, "There is no such appeal.")


def _last_reply(exam: Assessment, case: Case) -> int:
    """Its entry's id, or 0. The form sends it back, so that a reply never replaces one that its author has not seen."""
    replies = exam.sitting.ledger.read(AppealAnswer, student=case.standing.student)
    return max((each.id for each in replies if each.entry.appeal == case.id), default=0)


def _new_marks(exam: Assessment, case: Case) -> list[Amendment]:
    """An override, or nothing if the marks were left as they are, so that later amendments still reach them."""
    marks, part = number_in(request.form, "marks", "the marks"), case.thread.part
    marked = exam.script(case.standing).parts.get(part)
    if marks is None or (marked and marked.mark.verdict != "review" and marks_text(marks) == marks_text(marked.marks)):
        return []
    if marked and marked.dropped:
        raise RegquizError("this part is dropped, so it has no marks to change.")
    if marked and marks_text(marks) == marks_text(marked.out_of):
        marks = marked.out_of  # full marks, which the page shows rounded
    student, by = case.standing.student, person().id
    return [
        make_amendment(exam.sitting, "override", part, reason="After an appeal", student=student, marks=marks, by=by)
    ]
