"""Marking one part across the class, an answer at a time, with names hidden."""

import re
import time
from collections import Counter
from fractions import Fraction

from flask import Blueprint, abort, redirect, request, send_file, url_for
from werkzeug import Response

from regquiz.course.assessment import Assessment, Standing
from regquiz.errors import RegquizError
from regquiz.render.html import render
from regquiz.store.entries import Decision
from regquiz.web.classroom.access import course, for_anyone, for_instructors, for_staff, person
from regquiz.web.classroom.marking import deciding, scans
from regquiz.web.classroom.marking.answers import AnswerToMark
from regquiz.web.classroom.marking.desk import Desk, Sharing, desk_of
from regquiz.web.classroom.marking.piles import Pile
from regquiz.web.classroom.marking.results import BoxResult, box_results
from regquiz.web.classroom.pages import done, page
from regquiz.web.pages import from_script

pages = Blueprint("marking", __name__)
_HERE = "/staff/exams/<exam>/marking"
_GONE = "That answer no longer needs a marker: the student or an amendment may have changed it. Go back to Marking."


@pages.get("/marking.js")
@for_anyone
def script() -> Response:
    return Response(render("classroom/marking/marking.js"), mimetype="text/javascript")


@pages.get(_HERE)
@for_staff
def questions(exam: Assessment) -> str:
    desk = desk_of(exam)
    desk.hold(person().id, None)
    sharing = desk.sharing()
    named = [
        *(each.id for each in course().staff()),
        person().id,
        *(name for each in sharing.values() for name in each),
    ]
    return page(
        "marking/questions",
        exam=exam,
        desk=desk,
        piles=desk.piles(),
        sharing=sharing,
        staff=list(dict.fromkeys(named)),
        first=_next_pile(desk),
    )


@pages.post(f"{_HERE}/share")
@for_instructors
def share(exam: Assessment) -> Response:
    desk = desk_of(exam)
    shown = [part for part in request.form.getlist("part") if part in exam.sitting.exam.part_ids]
    with exam.writing("staff", "shared out the marking", person().id) as batch:
        before = desk.sharing()
        after = before | {part: tuple(request.form.getlist(f"markers of {part}")) for part in shown}
        if after != before:
            batch.add(Sharing(after))
    return done("The questions are shared out.", ".questions", exam=exam.slug)


@pages.get(f"{_HERE}/list")
@for_staff
def listing(exam: Assessment) -> str | Response:
    desk = desk_of(exam)
    desk.hold(person().id, None)
    pile = desk.pile(request.args.get("part", ""))
    if not pile:
        return _nothing_there(exam)
    rows = [(group[0], _result(exam, group[0]), len(group)) for group in pile.groups]
    counts: Counter[str] = Counter()
    totals: dict[str, Fraction] = {}
    for answer, result, size in rows:
        if answer.state == "marked":
            counts[answer.marker] += size
            totals[answer.marker] = totals.get(answer.marker, 0) + size * result.marks
    markers = [(name, count, totals[name] / count) for name, count in counts.most_common()]
    return page("marking/list", exam=exam, pile=pile, rows=rows, markers=markers)


@pages.get(f"{_HERE}/next")
@for_staff
def next_answer(exam: Assessment) -> str | Response:
    """`saved` is the answer that was just decided."""
    desk = desk_of(exam)
    pile = desk.pile(request.args.get("part", ""))
    if not pile:
        return _nothing_there(exam)
    saved, _ = desk.find(request.args.get("saved", "")) or (None, None)
    if answer := desk.deal(pile, person().id, saved):
        return _answer_panel(desk, answer, pile, saved)
    held = desk.held_by_others(person().id)
    holders = sorted({held[first.meaning] for first, *_ in pile.groups if first.meaning in held})
    return _panel("finished", desk, pile, saved, holders=holders, onward=_next_pile(desk, but=pile))


@pages.get(f"{_HERE}/answer")
@for_staff
def show(exam: Assessment) -> str:
    desk = desk_of(exam)
    answer, pile = _asked_for(desk)
    desk.hold(person().id, answer)
    return _answer_panel(desk, answer, pile, None)


@pages.post(f"{_HERE}/answer")
@for_staff
def decide(exam: Assessment) -> Response:
    """The form's `seen` lists the identical answers that the page stood for, each with its last decision."""
    desk, form = desk_of(exam), request.form
    answer, _ = _asked_for(desk)
    seen = {token: int(known) for token, known in re.findall(r"(\w+):([0-9]{1,15})\b", form.get("seen", ""))}
    if answer.token not in seen:
        abort(400, "Not saved: the form is incomplete. Reload the page.")
    others = [] if "alone" in form else desk.answers(token for token in seen if token != answer.token)
    group = [answer, *(each for each in others if each.meaning == answer.meaning)]
    decision = _decision(exam, answer)
    if decision.credit and len({each.key for each in group}) > 1:
        abort(422, "Not saved: their keys differ, so one mark cannot fit them all. Give a reading, or “Only this one”.")
    deciding.store(exam, decision, seen, group, person().id)
    desk.catch_up()
    as_they_stand = desk.answers(each.token for each in group)
    if unsettled := next((each for each in as_they_stand if each.state != "marked"), None):
        return redirect(url_for(".show", exam=exam.slug, a=unsettled.token, appeal=_appeal()), 303)
    if _appeal():
        return done("The decision is saved. Now reply.", "appeals.show", exam=exam.slug, n=_appeal())
    return redirect(url_for(".next_answer", exam=exam.slug, part=answer.part, saved=answer.token), 303)


@pages.get(f"{_HERE}/page")
@for_staff
def whole_page(exam: Assessment) -> Response:
    answer, _ = _asked_for(desk_of(exam))
    images = scans.whole_pages(exam, _standing(exam, answer).seat, answer.box)
    at = request.args.get("n", 0, type=int)
    if not (0 <= at < len(images) and images[at].is_file()):
        abort(404, "There is no image of that page.")
    return send_file(images[at], "image/jpeg", download_name="page.jpg")


def _asked_for(desk: Desk) -> tuple[AnswerToMark, Pile]:
    return desk.find(request.args.get("a", "")) or abort(404, _GONE)


def _appeal() -> int | None:
    """The appeal for which one student's answer is being marked again, if that is why."""
    return request.args.get("appeal", type=int)


def _nothing_there(exam: Assessment) -> Response:
    return done("Nothing in that part needs a marker now.", ".questions", exam=exam.slug)


def _decision(exam: Assessment, answer: AnswerToMark) -> Decision:
    """The earlier decision that the marker chose to keep, or else the one that they entered."""
    for record in deciding.decisions_on(exam.sitting.ledger, answer):
        if str(record.id) == request.form.get("keep"):
            return record.entry
    part, decimal = _result(exam, answer).part, exam.sitting.exam.settings.decimal
    try:
        return deciding.read_decision(request.form, answer, part, decimal)
    except RegquizError as error:
        abort(422, str(error).replace("read_as", "“Read as”"))  # the review sheet's column, and the form's label


def _standing(exam: Assessment, answer: AnswerToMark) -> Standing:
    return exam.standing(answer.student, time.time()) or abort(404, "That student no longer has a paper.")


def _result(exam: Assessment, answer: AnswerToMark) -> BoxResult:
    return exam.summary(box_results, _standing(exam, answer)).get(answer.box) or abort(404, _GONE)


def _next_pile(desk: Desk, but: Pile | None = None) -> Pile | None:
    """One of this marker's own, or else one that is nobody's."""
    sharing, marker = desk.sharing(), person().id
    held = desk.held_by_others(marker)
    unfinished = [each for each in desk.piles() if each is not but and each.next_waiting(None, held)]
    own = [each for each in unfinished if marker in sharing.get(each.part, ())]
    return next(iter(own or [each for each in unfinished if not sharing.get(each.part)]), None)


def _answer_panel(desk: Desk, answer: AnswerToMark, pile: Pile, saved: AnswerToMark | None) -> str:
    exam, marker = desk.exam, person().id
    standing, held = _standing(exam, answer), desk.held_by_others(marker)
    script, seat = exam.script(standing), standing.seat
    marked = script.parts[answer.part]
    question = marked.question
    history = deciding.decisions_on(exam.sitting.ledger, answer)
    precedent, appeal = pile.precedent(answer), _appeal()
    return _panel(
        "answer",
        desk,
        pile,
        saved,
        answer=answer,
        marked=marked,
        position=question.boxes(marked.part).index(answer.box),
        result=_result(exam, answer),
        group=[answer] if appeal else pile.groups[pile.position(answer)],
        appeal=appeal,
        siblings=[script.parts[question.part_id(part)] for part in question.parts],
        decision=answer.decision or precedent,
        is_precedent=bool(precedent),
        clashing=[each for each in history if any(each.entry == other for other in answer.clashing)],
        history=history,
        comments=pile.comments(answer.variant),
        holder=held.get(answer.meaning, ""),
        before=pile.neighbour(answer, -1, marker, held),
        after=pile.neighbour(answer, 1, marker, held),
        pictures=scans.pictures(exam, seat, [answer.part]).get(answer.part, []),
        page_count=len(scans.whole_pages(exam, seat, answer.box)),
        most_characters=deciding.MOST_COMMENT_CHARACTERS,
    )


def _panel(name: str, desk: Desk, pile: Pile, saved: AnswerToMark | None, **context: object) -> str:
    """The page's script gets just the panel, and a browser without it the whole page."""
    template = f"marking/{name}" if from_script() else "marking/desk"
    saved_result = saved and _result(desk.exam, saved)
    return page(template, panel=name, exam=desk.exam, pile=pile, saved=saved, saved_result=saved_result, **context)
