"""What is amiss with the scanned pages, and what a person can do about it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.errors import RegquizError
from regquiz.grading.answers import count_answers
from regquiz.grading.assigning import make_assignment
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat
from regquiz.model.layout import Layout, PageCode
from regquiz.scanning.extra import require_extra
from regquiz.scanning.filing import all_pages, file_pages, layouts_of, page_numbers, pages_of
from regquiz.scanning.pictures import open_image
from regquiz.scanning.records import ScannedPage
from regquiz.store.layouts import all_layouts


class UnnamedScript(NamedTuple):
    """The pages of a spare, or of one copy of an unnamed version. `key` is what `name_script` takes."""

    key: str
    paper: str
    pages: list[ScannedPage]


class PageProblems(NamedTuple):
    missing: dict[str, list[int]]  # page numbers by student, until their boxes are scanned or typed
    repeated: list[list[ScannedPage]]  # the scans of each page that has several, until all but one are set aside
    unreadable: list[ScannedPage]
    foreign: list[ScannedPage]  # their code is not one that this exam printed
    unnamed: list[UnnamedScript]
    unscanned: list[str]  # students with no page, and no answers from elsewhere
    empty: list[str]  # students on whose pages nothing is written

    @property
    def need_a_person(self) -> bool:
        return bool(self.missing or self.repeated or self.unreadable or self.foreign or self.unnamed)


def page_problems(sitting: Sitting) -> PageProblems:
    pages = all_pages(sitting.ledger)
    faulty = {fault: [page for page in pages if page.fault == fault] for fault in ("unreadable", "foreign")}
    problems = PageProblems({}, [], faulty["unreadable"], faulty["foreign"], [], [], [])
    by_paper = defaultdict(list)
    for page in pages:
        by_paper[page.paper].append(page)
    for seat in sitting.seats() if pages else ():
        own = [page for page in by_paper[seat.paper] if page.counts_for(seat)]
        if own:
            _check_script(sitting, seat, own, problems)
        elif not (seat.unnamed or sitting.file(seat).has_answers):
            problems.unscanned.append(seat.student.id)
    scripts = defaultdict(list)
    for page in pages:
        if page.script and not (page.student or page.fault):
            scripts[page.script].append(page)
    problems.unnamed.extend(UnnamedScript(key, own[0].paper, own) for key, own in scripts.items())
    return problems


def _check_script(sitting: Sitting, seat: Seat, pages: list[ScannedPage], problems: PageProblems) -> None:
    if seat.is_spare:
        problems.unnamed.append(UnnamedScript(seat.paper, seat.paper, pages))
    scans = defaultdict(list)
    for page in pages:
        scans[page.code and (page.code.layout, page.code.page)].append(page)
    problems.repeated.extend(same for same in scans.values() if len(same) > 1)

    answers = count_answers(sitting.copy(seat), sitting.file(seat))
    *_, layout = layouts_of(sitting.folder, pages).values()
    if missing := {
        number
        for box, numbers in page_numbers(layout).items()
        if box in answers.unsure
        for number in numbers
        if (layout.id, number) not in scans
    }:
        problems.missing[seat.student.id] = sorted(missing)
    elif not (answers.unsure or any(answers.texts.values())):
        problems.empty.append(seat.student.id)


def find_page(sitting: Sitting, page_id: str) -> ScannedPage:
    page = next((page for page in all_pages(sitting.ledger) if page.id == page_id), None)
    if not page:
        raise RegquizError(f"no scanned page is called {page_id!r}. Its scan may have been undone.")
    return page


def set_aside(sitting: Sitting, page_id: str, author: str = "") -> None:
    """The page no longer counts. Its image is kept, and it can be placed again."""
    with sitting.ledger.writing("staff", "a page set aside", author) as batch:
        page = find_page(sitting, page_id)
        if page.fault != "set aside":
            file_pages(sitting, batch, [replace(page, fault="set aside", cells=())])


def place_page(sitting: Sitting, page_id: str, student_id: str, number: int, author: str = "") -> ScannedPage:
    """Read a scan as that page of that student's paper. It needs the `scan` extra."""
    require_extra()
    from regquiz.scanning.reader import PageReader

    page, seat = find_page(sitting, page_id), sitting.find(student_id)
    if seat.unnamed and not seat.is_spare:
        raise RegquizError(f"{student_id} is a version, not a student. Give the id of the student who sat it.")
    layout = _layout_for(sitting, seat, page)
    if not 1 <= number <= len(layout.pages):
        raise RegquizError(f"the paper of {seat.student.id} has pages 1 to {len(layout.pages)}, and no page {number}.")
    if page.code and page.paper and not page.by_hand and (page.paper, page.code.page) != (seat.paper, number):
        raise RegquizError(
            f"the code on {page.source} says that it is page {page.code.page} of paper {page.paper}. If"
            f" {seat.student.id} sat that paper, say so with `regquiz assign`."
        )
    code = PageCode(layout.id, page.code.copy if page.code else 0, number)
    read = PageReader(sitting.folder, sitting.exam).place(page, open_image(sitting.folder, page), layout, code)
    student = next((each.student for each in pages_of(sitting.ledger, seat)), seat.student.id)
    placed = replace(read, student=student, paper=seat.paper, by_hand=page.by_hand or not page.paper)
    with sitting.ledger.writing("staff", "a page placed by hand", author) as batch:
        file_pages(sitting, batch, [placed])
    return placed


def _layout_for(sitting: Sitting, seat: Seat, page: ScannedPage) -> Layout:
    """A paper may have been printed more than once. The student's other pages say which printing they had."""
    known = [*([page] if page.paper == seat.paper else []), *pages_of(sitting.ledger, seat)]
    if layouts := layouts_of(sitting.folder, known):
        return next(iter(layouts.values()))
    printed = [layout for layout in all_layouts(sitting.folder) if layout.paper == seat.paper]
    if not printed:
        raise RegquizError(f"the paper of {seat.student.id} was never printed by `regquiz print`.")
    return ([layout for layout in printed if layout.seat == seat.student.id] or printed)[-1]


def name_script(sitting: Sitting, key: str, student_id: str, author: str = "") -> None:
    """Say who wrote an unnamed script. For a version, naming it again corrects a mistake."""
    with sitting.ledger.writing("staff", "a scanned script named", author) as batch:
        pages = [page for page in all_pages(sitting.ledger) if key in (page.script, page.student) and not page.fault]
        if not (key and pages and sitting.paper_seat(pages[0].paper).unnamed):
            raise RegquizError(f"there is no unnamed script {key!r}. Its scan may have been undone.")
        assignment = make_assignment(sitting, student_id, pages[0].paper)
        if sitting.paper_seat(assignment.paper).is_spare:
            batch.add(assignment)
            return
        if (seat := sitting.seat(assignment.student)) and seat.paper != assignment.paper:
            raise RegquizError(f"{seat.student.id} has another paper, {seat.paper}. Check the id on the script.")
        others = [page for page in pages_of(sitting.ledger, seat) if page.script != key] if seat else []
        if _numbers(others) & _numbers(pages):
            raise RegquizError(
                f"{assignment.student} already has those pages, from {others[0].source}. Check the id on both scripts."
            )
        if moved := [replace(page, student=assignment.student) for page in pages if page.student != assignment.student]:
            file_pages(sitting, batch, moved)


def _numbers(pages: Sequence[ScannedPage]) -> set[int]:
    return {page.code.page for page in pages if page.code}


def with_owners(sitting: Sitting, pages: Sequence[ScannedPage]) -> list[ScannedPage]:
    """Newly read pages, each with its student or else its script, as far as its code says."""
    versions = {seat.student.id for seat in sitting.exam.seats if seat.unnamed and not seat.is_spare}
    layouts = layouts_of(sitting.folder, pages)
    named = {page.script: page.student for page in all_pages(sitting.ledger) if page.script and not page.fault}
    owned: list[ScannedPage] = []
    run: list[ScannedPage] = []
    for page in pages:
        if code := page.code:
            layout = layouts[code.layout]
            page = replace(page, paper=layout.paper)
            if not page.fault and layout.seat not in versions:
                page = replace(page, student=layout.seat)
            elif not page.fault:
                run = [*run, page] if _continues(run, page) else [page]
                script = f"{code.layout}-{code.copy or run[0].id}"
                page = replace(page, script=script, student=named.get(script, ""))
        owned.append(page)
    return owned


def _continues(run: Sequence[ScannedPage], page: ScannedPage) -> bool:
    """Photocopies all bear one code, so a script is a run of rising page numbers."""
    last, code = run[-1].code if run else None, page.code
    return bool(last and code and (last.layout, last.copy) == (code.layout, code.copy) and last.page < code.page)
