"""The screen that shows one box at a time: to confirm it, to audit it, or to type it in from the paper."""

from typing import get_args

from flask import Blueprint, abort, request
from werkzeug import Response

from regquiz.course.assessment import Assessment, Standing
from regquiz.render.html import render
from regquiz.web.classroom.access import for_staff, named_standing, person
from regquiz.web.classroom.confirming.cards import as_cells, as_text, cards_of
from regquiz.web.classroom.confirming.dealing import CardId, audit_sample, deal
from regquiz.web.classroom.confirming.naming import as_shown, known_students
from regquiz.web.classroom.confirming.saving import Task, save_box
from regquiz.web.classroom.pages import done, page
from regquiz.web.pages import from_script
from regquiz.web.reading import decoded, is_readable, parts_by_box, readings

pages = Blueprint("boxes", __name__)
_MOST_CHARACTERS = 2000
_UNCLEAR = (
    "That cannot be read as an answer, and was not saved. Correct it, or keep it as written for a marker to judge."
)


@pages.get("/confirm")
@for_staff
def confirm(exam: Assessment) -> str:
    cards, left = deal(exam, person().id, ())
    return page("confirming/screen", exam=exam, task="confirm", cards=cards, left=left)


@pages.post("/more")
@for_staff
def more(exam: Assessment) -> dict[str, object]:
    """The request lists the cards that the screen has yet to save."""
    cards, left = deal(exam, person().id, decoded(set[CardId]))
    return {"html": page("confirming/cards", exam=exam, task="confirm", cards=cards), "left": left}


@pages.get("/audit")
@for_staff
def audit(exam: Assessment) -> str:
    cards = audit_sample(exam)
    return page("confirming/screen", exam=exam, task="audit", cards=cards, left=len(cards))


@pages.get("/type")
@for_staff
def type_in(exam: Assessment) -> str:
    """Only the boxes still to do, unless there are none or `all` are asked for."""
    standing = _on_paper(exam)
    every = list(cards_of(exam, standing))
    cards = every if "all" in request.args else [card for card in every if not card.is_done] or every
    shown = {"cards": cards, "left": len(cards), "passed_over": len(every) - len(cards), "seat": standing.seat}
    return page("confirming/screen", exam=exam, task="type", students=known_students(exam), as_shown=as_shown, **shown)


@pages.post("/read")
@for_staff
def read(exam: Assessment) -> dict[str, dict[str, object]]:
    copy = exam.copy(named_standing(exam).seat)
    return readings(copy.paper.questions, copy.settings.decimal)


@pages.post("/save")
@for_staff
def save(exam: Assessment) -> dict[str, object] | Response:
    standing, form = _on_paper(exam), request.form
    copy, number = exam.copy(standing.seat), form.get("box")
    parts = parts_by_box(copy.paper.questions)
    box = next((name for name in parts if copy.numbers[name] == number), None) or abort(404, "There is no such box.")
    task: Task = next((each for each in get_args(Task) if each == form.get("task")), "type")
    key, cells = parts[box].key, [" ".join(cell.split()) for cell in form.getlist("cell")]
    if form.get("code") != standing.seat.code or len(cells) not in (1, len(as_cells(key, ""))):
        abort(409, f"{standing.student} now has another paper. Reload the page.")
    text = as_text(key, cells)
    if len(text) > _MOST_CHARACTERS:
        abort(413)

    reply: dict[str, object] = {"problem": _UNCLEAR}
    if "keep" in form or is_readable(parts[box], text, copy.settings.decimal):
        saved = save_box(exam, standing.seat, box, text, form.get("seen", 0, type=int), task, person().id)
        reply = {"seen": saved.seen, "text": saved.text}
        if saved.set_meanwhile_by is not None:
            who = f"{saved.set_meanwhile_by or 'A scan or an undo'} has just set it"
            reply["cells"] = as_cells(key, saved.text)
            reply["problem"] = (
                f"Your {_quoted(text)} for {number} was not saved. {who} to {_quoted(saved.text)}."
                " Accept that, or type yours again."
            )
    if from_script():
        return reply
    back = {"confirm": ".confirm", "audit": ".audit", "type": ".type_in"}[task]
    return done(str(reply.get("problem", f"Saved {number}.")), back, exam=exam.slug, id=standing.student)


@pages.get("/screen-script")
@for_staff
def script(exam: Assessment) -> Response:
    return Response(render("classroom/confirming/screen.js"), mimetype="text/javascript")


def _on_paper(exam: Assessment) -> Standing:
    """The student whom the request names, if this person may change their answers."""
    standing = named_standing(exam)
    if standing.work.progress.started and person().role != "instructor":
        abort(403, f"{standing.student} answered on the site, so only an instructor may change their answers.")
    return standing


def _quoted(text: str) -> str:
    return f"“{text}”" if text else "blank"
