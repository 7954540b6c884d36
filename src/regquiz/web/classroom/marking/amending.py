"""Amending the marking, or withdrawing an amendment, after seeing whose marks would change."""

import re
from fractions import Fraction

from flask import Blueprint, abort, request
from msgspec.structs import replace
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from regquiz.course.assessment import Assessment
from regquiz.errors import RegquizError
from regquiz.grading.amending import make_amendment, required_reason
from regquiz.grading.amendments import Amendment, Withdrawal, amendments_so_far
from regquiz.parsing import Unreadable, read_number
from regquiz.web.classroom.access import for_instructors, person
from regquiz.web.classroom.marking.preview import changes, last_amended
from regquiz.web.classroom.marking.targets import Target, tally, targets
from regquiz.web.classroom.pages import done, page

pages = Blueprint("amending", __name__, url_prefix="/staff/exams/<exam>/amendments")
MOST_REASON_CHARACTERS = 500
# The checks are shared with `regquiz amend`, so their messages name its options.
_FIELD_LABELS = {
    "answer": "“An answer”",
    "mistake": "“A known mistake”",
    "option": "“An option”",
    "point": "“Point”",
    "marks": "“Marks”",
    "abs-tol": "“Within this much”",
    "rel-tol": "“Within this per cent”",
    "version": "“Only this version”",
    "student": "“Only this student”",
    "reason": "reason",
}


@pages.get("")
@for_instructors
def amendments(exam: Assessment) -> str:
    return page("marking/amendments", exam=exam, made=amendments_so_far(exam.sitting.ledger), targets=targets(exam))


@pages.get("/new")
@for_instructors
def compose(exam: Assessment, problem: str = "") -> str:
    target, fields = _target(exam), request.values
    versions = sorted({seat.version for seat in exam.sitting.exam.seats} - {""})
    amended = (each.entry for each, withdrawn in amendments_so_far(exam.sitting.ledger) if not withdrawn)
    amended_points = {
        each.point: each.marks
        for each in amended
        if each.action == "rubric" and each.part == target.name and not (each.student or each.version)
    }
    return page(
        "marking/amend",
        exam=exam,
        target=target,
        points=target.points | amended_points,
        tally=tally(exam, target),
        fields=fields,
        versions=versions,
        most_characters=MOST_REASON_CHARACTERS,
        problem=problem,
    )


@pages.post("/new")
@for_instructors
def amend(exam: Assessment) -> str | Response | tuple[str, int]:
    if request.form.get("do") == "edit":
        return compose(exam)
    target = _target(exam)
    try:
        amendment = _read_amendment(exam, target, request.form)
    except RegquizError as error:
        return compose(exam, in_site_words(error)), 422
    return _preview_or_store(exam, amendment, amendment, target.label)


@pages.post("/withdraw")
@for_instructors
def withdraw(exam: Assessment) -> str | Response:
    made = {each.id: (each.entry, gone) for each, gone in amendments_so_far(exam.sitting.ledger)}
    entry_id = request.form.get("amendment", 0, type=int)
    amendment, gone = made.get(entry_id) or abort(404, "There is no such amendment.")
    if gone or request.form.get("do") == "edit":
        return done("That amendment is withdrawn." if gone else "Nothing was changed.", ".amendments", exam=exam.slug)
    try:
        withdrawal = Withdrawal(entry_id, required_reason(_reason(request.form)), student=amendment.student)
    except RegquizError as error:
        abort(422, in_site_words(error))
    target = targets(exam).get(amendment.part)
    return _preview_or_store(exam, withdrawal, amendment, target.label if target else amendment.part)


def in_site_words(error: RegquizError) -> str:
    """The message, with the form's labels in place of the command's options."""
    text = re.sub(r"--([a-z-]+)", lambda found: _FIELD_LABELS.get(found[1], found[0]), str(error))
    return f"Nothing was changed: {text}"


def number_in(form: MultiDict[str, str], name: str, what: str) -> Fraction | None:
    """None if the field is empty."""
    if not (text := form.get(name, "").strip()):
        return None
    try:
        value = read_number(text).value[-1]
    except Unreadable:
        raise RegquizError(f"{what} must be a number, such as 1.5.") from None
    if not 0 <= value < 10**9:
        raise RegquizError(f"{what} cannot be negative, or so large.")
    return value


def _target(exam: Assessment) -> Target:
    return targets(exam).get(request.values.get("part", "")) or abort(404, "This exam has no such part.")


def _reason(form: MultiDict[str, str]) -> str:
    reason = " ".join(form.get("reason", "").split())
    if len(reason) > MOST_REASON_CHARACTERS:
        raise RegquizError(f"a reason can have at most {MOST_REASON_CHARACTERS} characters.")
    return reason


def _read_amendment(exam: Assessment, target: Target, form: MultiDict[str, str]) -> Amendment:
    action = next((each for each in target.actions if each == form.get("action")), None)
    if action is None:
        raise RegquizError("choose what to do.")
    # Each action has fields of its own, so that what was typed for another is left out.
    prefix = f"{action}."
    own = MultiDict((name.removeprefix(prefix), text) for name, text in form.items() if name.startswith(prefix))
    per_cent = number_in(own, "rel_tol", "the per cent")
    if per_cent and per_cent >= 100:
        raise RegquizError("the per cent must be below 100.")
    return make_amendment(
        exam.sitting,
        action,
        target.name,
        reason=_reason(form),
        version=form.get("version", ""),
        student=form.get("student", "").strip(),
        answer=own.get("answer", "").strip(),
        mistake=own.get("mistake"),
        option=own.get("option"),
        point=own.get("point"),
        abs_tol=number_in(own, "abs_tol", "the tolerance"),
        rel_tol=None if per_cent is None else per_cent / 100,
        marks=number_in(own, "marks", "the marks"),
        by=person().id,
    )


def _preview_or_store(
    exam: Assessment, entry: Amendment | Withdrawal, amendment: Amendment, label: str
) -> str | Response:
    """It is stored only when confirmed, and only if nobody has amended anything since the preview."""
    is_confirmed, is_withdrawal = request.form.get("do") == "confirm", entry is not amendment
    source = f"amend {'withdraw' if is_withdrawal else amendment.action} {amendment.part}"
    with exam.writing("staff", source, person().id) as batch:
        last = last_amended(exam.sitting.ledger)
        seen = last.id if last else 0
        if is_confirmed and request.form.get("seen") == str(seen):
            batch.add(entry)
    was_sent_twice = last and isinstance(last.entry, Amendment) and replace(last.entry, when=amendment.when) == entry
    if is_confirmed and (batch.entries or was_sent_twice):
        news = "The amendment is withdrawn." if is_withdrawal else "The amendment is made."
        if back := request.form.get("back"):
            return done(news, "marking.show", exam=exam.slug, a=back)
        return done(news, ".amendments", exam=exam.slug)
    return page(
        "marking/preview",
        exam=exam,
        amendment=amendment,
        label=label,
        is_withdrawal=is_withdrawal,
        changes=changes(exam, entry, amendment),
        fields={name: text for name, text in request.form.items() if name not in ("do", "seen")},
        seen=seen,
        problem="Nothing was changed: another amendment came first. Look again, then confirm." if is_confirmed else "",
    )
