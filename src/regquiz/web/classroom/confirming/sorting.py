"""Getting every script to its student: what is still to do, pages placed by hand, and papers with no name."""

import time

from flask import Blueprint, abort, flash, redirect, request, send_file, url_for
from werkzeug import Response

from regquiz.course.assessment import Assessment
from regquiz.errors import RegquizError
from regquiz.grading.assigning import make_assignment
from regquiz.scanning.lookup import all_pages
from regquiz.scanning.owners import add_assignment
from regquiz.scanning.problems import UnnamedScript, page_problems, unnamed_scripts
from regquiz.scanning.records import FiledPage
from regquiz.scanning.sorting import name_script, place_page, set_aside
from regquiz.web.classroom.access import for_staff, person
from regquiz.web.classroom.confirming import boxes
from regquiz.web.classroom.confirming.cuttings import Cutting, Scissors
from regquiz.web.classroom.confirming.naming import as_shown, identify, known_students, misgiving
from regquiz.web.classroom.confirming.progress import class_progress
from regquiz.web.classroom.pages import done, page

pages = Blueprint("confirming", __name__, url_prefix="/staff/exams/<exam>/scripts")
pages.register_blueprint(boxes.pages)
_MATCHED_AT_ONCE = 20
_NOT_DONE = "That was not done: {}"


@pages.get("")
@for_staff
def overview(exam: Assessment, problem: str = "", asks_if_sure: bool = False) -> str:
    scanned, rows = all_pages(exam.sitting.ledger), class_progress(exam)
    return page(
        "confirming/overview",
        exam=exam,
        scanned=scanned,
        found=page_problems(exam.sitting, scanned, {standing.student: own.problems for standing, own in rows}),
        waiting=sum(len(own.to_confirm) for _, own in rows),
        audited=sum(own.audited for _, own in rows),
        corrected=sum(own.corrected for _, own in rows),
        rows=rows,
        students=known_students(exam),
        as_shown=as_shown,
        fields=request.form,
        problem=problem,
        asks_if_sure=asks_if_sure,
    )


@pages.post("/begin")
@for_staff
def begin_typing(exam: Assessment) -> Response | tuple[str, int]:
    """A paper is given for a student who sat a spare, an unnamed version or somebody else's."""
    typed, paper = request.form.get("student", "").strip(), request.form.get("paper", "").strip()
    student = identify(known_students(exam), typed)
    student_id, sitting = student.id if student else typed, exam.sitting
    if paper:
        try:
            assignment, seat = make_assignment(sitting, student_id, paper, student), sitting.seat(student_id)
            if not (seat and seat.paper == assignment.paper):
                if "sure" not in request.form and (why := misgiving(exam, typed, student)):
                    return overview(exam, why, asks_if_sure=True), 422
                with sitting.ledger.writing("staff", "said who sat a paper", person().id) as batch:
                    # It is checked again under the lock, since somebody else may have just taken that spare.
                    add_assignment(sitting, batch, make_assignment(sitting, student_id, paper, student))
        except RegquizError as error:
            return overview(exam, _NOT_DONE.format(error)), 422
        student_id = assignment.student
    elif not exam.standing(student_id, time.time()):
        return overview(exam, f"Nobody with the id {typed} has a paper. Check it, or give the paper's code too."), 422
    return redirect(url_for(".boxes.type_in", exam=exam.slug, id=student_id), 303)


@pages.get("/image")
@for_staff
def image(exam: Assessment) -> Response:
    from regquiz.scanning.pictures import image_file  # Pillow is slow to load

    # Looking among one student's pages is far quicker than among all.
    records = exam.sitting.ledger.read(FiledPage, student=request.args.get("id", ""))
    found = [each.entry for each in records if each.entry.id == request.args.get("page")]
    if not (found and image_file(exam.folder, found[-1]).is_file()):
        abort(404, "There is no image of that page.")
    return send_file(image_file(exam.folder, found[-1]), "image/jpeg")


@pages.get("/page")
@for_staff
def one_page(exam: Assessment, problem: str = "") -> str:
    scan = _named_page(exam)
    fields = request.form or {"student": scan.student, "number": scan.code.page if scan.code and scan.paper else ""}
    rows = class_progress(exam) if scan.fault else []
    missing = {standing.student: own.problems.missing for standing, own in rows if own.problems.missing}
    shown = {"scan": scan, "missing": missing, "fields": fields, "problem": problem}
    return page("confirming/page", exam=exam, students=known_students(exam), as_shown=as_shown, **shown)


@pages.post("/page")
@for_staff
def place(exam: Assessment) -> Response | tuple[str, int]:
    scan, number = _named_page(exam), request.form.get("number", 0, type=int)
    typed = request.form.get("student", "").strip()
    if not (student := identify([seat.student for seat in exam.sitting.seats()], typed)):
        return one_page(exam, f"Nobody with the id {typed} has a paper. Check it."), 422
    try:
        placed = place_page(exam.sitting, scan.id, student.id, number, person().id)
    except RegquizError as error:
        return one_page(exam, _NOT_DONE.format(error)), 422
    return _on_to_the_next(exam, f"{scan.source} is now page {number} of {placed.student}.")


@pages.post("/aside")
@for_staff
def put_aside(exam: Assessment) -> Response:
    scan = _named_page(exam)
    set_aside(exam.sitting, scan.id, person().id)
    news = f"{scan.source} is set aside. Its image is kept."
    return _on_to_the_next(exam, news) if scan.fault else done(news, ".overview", exam=exam.slug)


@pages.get("/match")
@for_staff
def unnamed(exam: Assessment, problems: dict[str, str] | None = None) -> str:
    """`problems` is by script."""
    scripts, scissors = _unnamed_scripts(exam), Scissors(exam.folder)
    return page(
        "confirming/match",
        exam=exam,
        left=len(scripts),
        scripts=[(each, _identities(scissors, each.pages)) for each in scripts[:_MATCHED_AT_ONCE]],
        students=known_students(exam),
        fields=request.form,
        problems=problems or {},
    )


@pages.post("/match")
@for_staff
def match(exam: Assessment) -> Response | tuple[str, int]:
    problems, matched, students = {}, [], known_students(exam)
    waiting = {each.key for each in _unnamed_scripts(exam)}
    for key in request.form.getlist("script"):
        if not (typed := request.form.get(f"student-{key}", "").strip()):
            continue
        student = identify(students, typed)
        if key not in waiting:
            flash(f"The script that you gave to {typed} had been matched already, and was left as it is.")
        elif f"sure-{key}" not in request.form and (why := misgiving(exam, typed, student)):
            problems[key] = why
        else:
            try:
                name_script(exam.sitting, key, student.id if student else typed, person().id)
                matched.append(f"{student.name} ({student.id})" if student and student.name else typed)
            except RegquizError as error:
                problems[key] = _NOT_DONE.format(error)
    if matched:
        flash(f"Matched: {', '.join(matched)}.")
    if problems:
        return unnamed(exam, problems), 422
    return redirect(url_for(".unnamed" if len(waiting) > len(matched) else ".overview", exam=exam.slug), 303)


def _unnamed_scripts(exam: Assessment) -> list[UnnamedScript]:
    return unnamed_scripts(exam.sitting, all_pages(exam.sitting.ledger))


def _identities(scissors: Scissors, scans: list[FiledPage]) -> list[Cutting]:
    """Where the student said who they are. Every page has its own, so a stray page shows up."""
    cuttings = (
        scissors.cut(scan, [area.rect for area in scissors.areas(scan) if area.kind == "identity"], (10, 8))
        for scan in sorted(scans, key=lambda scan: scan.code.page if scan.code else 0)
    )
    return [each for each in cuttings if each]


def _named_page(exam: Assessment) -> FiledPage:
    found = (each for each in all_pages(exam.sitting.ledger) if each.id == request.args.get("page"))
    return next(found, None) or abort(404, "There is no such page. Its scan may have been undone.")


def _on_to_the_next(exam: Assessment, news: str) -> Response:
    unplaced = (each for each in all_pages(exam.sitting.ledger) if each.is_unplaced)
    if following := next(unplaced, None):
        return done(news, ".one_page", exam=exam.slug, page=following.id)
    return done(news, ".overview", exam=exam.slug)
