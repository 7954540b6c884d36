"""What a person can do with scanned pages: set one aside, place one by hand, or say whose a script is."""

from collections.abc import Sequence

from msgspec.structs import replace

from regquiz.errors import RegquizError
from regquiz.grading.assigning import make_assignment
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat
from regquiz.model.layout import Layout, PageCode
from regquiz.scanning.extra import require_extra
from regquiz.scanning.filing import file_pages
from regquiz.scanning.lookup import all_pages, find_page, layouts_of, pages_of, with_readings
from regquiz.scanning.owners import add_assignment
from regquiz.scanning.pictures import open_image
from regquiz.scanning.records import FiledPage, ScannedPage
from regquiz.store.layouts import all_layouts


def set_aside(sitting: Sitting, page_id: str, author: str = "") -> None:
    """The page no longer counts. Its image is kept, and it can be placed again."""
    with sitting.ledger.writing("staff", "a page set aside", author) as batch:
        page = find_page(sitting.ledger, page_id)
        if page.fault != "set aside":
            file_pages(sitting, batch, [each.set_aside() for each in with_readings(sitting.ledger, [page])])


def place_page(sitting: Sitting, page_id: str, student_id: str, number: int, author: str = "") -> ScannedPage:
    """Read a scan as that page of that student's paper. It needs the `scan` extra."""
    require_extra()
    from regquiz.scanning.reader import PageReader

    page, seat = find_page(sitting.ledger, page_id), sitting.find(student_id)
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
    # The other pages of a spare are filed under the spare's name, and this one must join them.
    student = next((each.student for each in pages_of(sitting, seat)), seat.student.id)
    placed = replace(read, student=student, paper=seat.paper, by_hand=page.by_hand or not page.paper)
    with sitting.ledger.writing("staff", "a page placed by hand", author) as batch:
        file_pages(sitting, batch, [placed])
    return placed


def _layout_for(sitting: Sitting, seat: Seat, page: FiledPage) -> Layout:
    """A paper may have been printed more than once. The student's other pages say which printing they had."""
    known = [*([page] if page.paper == seat.paper else []), *pages_of(sitting, seat)]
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
            add_assignment(sitting, batch, assignment)
            return
        if (seat := sitting.seat(assignment.student)) and seat.paper != assignment.paper:
            raise RegquizError(f"{seat.student.id} has another paper, {seat.paper}. Check the id on the script.")
        others = [page for page in pages_of(sitting, seat) if page.script != key] if seat else []
        if _numbers(others) & _numbers(pages):
            raise RegquizError(
                f"{assignment.student} already has those pages, from {others[0].source}. Check the id on both scripts."
            )
        moved = with_readings(sitting.ledger, [page for page in pages if page.student != assignment.student])
        file_pages(sitting, batch, [replace(page, student=assignment.student) for page in moved])


def _numbers(pages: Sequence[FiledPage]) -> set[int]:
    return {page.code.page for page in pages if page.code}
