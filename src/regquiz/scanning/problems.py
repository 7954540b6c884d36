"""What is amiss with the scanned pages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from regquiz.grading.answers import count_answers
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat
from regquiz.scanning.lookup import layouts_of, page_numbers
from regquiz.scanning.records import FiledPage


class UnnamedScript(NamedTuple):
    """The pages of a spare, or of one copy of an unnamed version. `key` is what `name_script` takes."""

    key: str
    paper: str
    pages: list[FiledPage]


class ScriptProblems(NamedTuple):
    """One student's share of the PageProblems."""

    missing: Sequence[int] = ()
    repeated: Sequence[list[FiledPage]] = ()
    is_unscanned: bool = False
    is_empty: bool = False


class PageProblems(NamedTuple):
    missing: dict[str, list[int]]  # page numbers by student, until their boxes are scanned or typed
    repeated: list[list[FiledPage]]  # the scans of each page that has several, until all but one are set aside
    unreadable: list[FiledPage]
    foreign: list[FiledPage]  # their code is not one that this exam printed
    unnamed: list[UnnamedScript]
    unscanned: list[str]  # students with no page, and no answers from elsewhere
    empty: list[str]  # students on whose pages nothing is written

    @property
    def need_a_person(self) -> bool:
        return bool(self.missing or self.repeated or self.unreadable or self.foreign or self.unnamed)


def page_problems(
    sitting: Sitting, pages: Sequence[FiledPage], known: Mapping[str, ScriptProblems] | None = None
) -> PageProblems:
    """`pages` are all the exam's. `known` has the students whose scripts the caller has checked already."""
    known = known or {}
    scripts = {
        seat.student.id: known.get(seat.student.id) or script_problems(sitting, seat, own)
        for seat, own in (pages_by_seat(sitting, pages) if pages else [])
    }
    return PageProblems(
        missing={student: list(each.missing) for student, each in scripts.items() if each.missing},
        repeated=[scans for each in scripts.values() for scans in each.repeated],
        unreadable=[page for page in pages if page.fault == "unreadable"],
        foreign=[page for page in pages if page.fault == "foreign"],
        unnamed=unnamed_scripts(sitting, pages),
        unscanned=[student for student, each in scripts.items() if each.is_unscanned],
        empty=[student for student, each in scripts.items() if each.is_empty],
    )


def pages_by_seat(sitting: Sitting, pages: Sequence[FiledPage]) -> list[tuple[Seat, list[FiledPage]]]:
    """Every student and free spare, with those of the pages that count for them."""
    counting = defaultdict(list)
    for page in pages:
        if not page.fault:
            counting[page.student, page.paper].append(page)
    return [
        (seat, [page for name in sitting.filing_names(seat) for page in counting[name, seat.paper]])
        for seat in sitting.seats()
    ]


def unnamed_scripts(sitting: Sitting, pages: Sequence[FiledPage]) -> list[UnnamedScript]:
    spares = {seat.paper: own for seat, own in pages_by_seat(sitting, pages) if seat.is_spare and own}
    copies = defaultdict(list)
    for page in pages:
        if page.script and not (page.student or page.fault):
            copies[page.script].append(page)
    return [UnnamedScript(key, own[0].paper, own) for key, own in (spares | copies).items()]


def script_problems(sitting: Sitting, seat: Seat, pages: Sequence[FiledPage]) -> ScriptProblems:
    """`pages` are those that count for the student."""
    file = sitting.file(seat)
    if not pages:
        return ScriptProblems(is_unscanned=not (seat.unnamed or file.has_answers))
    scans = defaultdict(list)
    for page in pages:
        assert page.code
        scans[page.code.layout, page.code.page].append(page)
    answers = count_answers(sitting.copy(seat), file)
    *_, layout = layouts_of(sitting.folder, pages).values()
    awaited = {number for box, numbers in page_numbers(layout).items() if box in answers.unsure for number in numbers}
    return ScriptProblems(
        missing=sorted(number for number in awaited if (layout.id, number) not in scans),
        repeated=[same for same in scans.values() if len(same) > 1],
        is_empty=not (answers.unsure or any(answers.texts.values())),
    )
