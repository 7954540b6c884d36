"""Whose each scanned page is, as far as its code and the record of who sat which paper can say."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from regquiz.grading.sitting import Sitting
from regquiz.model.layout import Layout
from regquiz.scanning.filing import file_pages
from regquiz.scanning.lookup import all_pages, layouts_of, with_readings
from regquiz.scanning.records import ScannedPage
from regquiz.store.entries import Assignment
from regquiz.store.layouts import all_layouts
from regquiz.store.ledger import Batch


def with_owners(sitting: Sitting, pages: Sequence[ScannedPage]) -> list[ScannedPage]:
    """Newly read pages, each with its student or else its script."""
    versions = {seat.student.id for seat in sitting.exam.seats if seat.unnamed and not seat.is_spare}
    layouts, sitters = layouts_of(sitting.folder, pages), _Sitters(sitting)
    named = {page.script: page.student for page in all_pages(sitting.ledger) if page.script and not page.fault}
    owned: list[ScannedPage] = []
    run: list[ScannedPage] = []
    for page in pages:
        if code := page.code:
            layout = layouts[code.layout]
            page = replace(page, paper=layout.paper)
            if not page.fault and layout.seat not in versions:
                page = replace(page, student=sitters.who_sat(layout))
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


def add_assignment(sitting: Sitting, batch: Batch, assignment: Assignment) -> None:
    """Add it to an intake that is being written. Scans of a sheet that it shows to be another student's go to them."""
    batch.add(assignment)
    seat = sitting.seat(assignment.student)
    papers = {assignment.paper, seat.paper} if seat else {assignment.paper}
    own_papers = {paper for paper in papers if _is_one_students(sitting, paper)}
    pages = [page for page in all_pages(sitting.ledger) if page.paper in own_papers and not page.fault]
    layouts, sitters = layouts_of(sitting.folder, pages), _Sitters(sitting, assignment)
    moved = [
        replace(page, student=owner)
        for page in with_readings(sitting.ledger, pages)
        if page.code and not page.by_hand and (owner := sitters.who_sat(layouts[page.code.layout])) != page.student
    ]
    file_pages(sitting, batch, moved)


def _is_one_students(sitting: Sitting, paper: str) -> bool:
    """Whether it was drawn for one named student, and so is neither a spare nor a version."""
    seat = sitting.paper_seat(paper)
    return not (seat.unnamed or seat.version)


class _Sitters:
    """Who has each paper. `pending` is an assignment that is not yet stored."""

    def __init__(self, sitting: Sitting, pending: Assignment | None = None) -> None:
        self._sitting, self._pending = sitting, pending

    def who_sat(self, layout: Layout) -> str:
        """The student that the sheet names, unless their paper has been assigned to just one other.

        If both have that paper, and it was printed for each of them, then each sat their own sheet.
        """
        named = layout.seat
        if named != layout.paper or not _is_one_students(self._sitting, layout.paper):
            return named
        holders = self._holders[layout.paper]
        if len(holders - {named}) != 1:
            return named
        (other,) = holders - {named}
        return named if named in holders and (other, layout.paper) in self._printings else other

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        papers = {seat.student.id: seat.paper for seat in self._sitting.seats()}
        if self._pending:
            papers[self._pending.student] = self._pending.paper
        holders = defaultdict(set)
        for student, paper in papers.items():
            holders[paper].add(student)
        return holders

    @cached_property
    def _printings(self) -> set[tuple[str, str]]:
        return {(layout.seat, layout.paper) for layout in all_layouts(self._sitting.folder)}
