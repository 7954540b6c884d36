"""The files that go to the printer: each room's papers and sign-in list, the spares, and the markers' keys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import astuple

from regquiz.errors import RegquizError
from regquiz.exports.printing.merging import merge_pdfs
from regquiz.exports.printing.plan import Contents, PlannedFile, plan_pack
from regquiz.exports.printing.publishing import check_replaceable, print_folder, publish
from regquiz.files.tables import write_csv
from regquiz.files.writing import staging, write_staged
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Copy, Exam, Seat
from regquiz.model.layout import MOST_COPIES
from regquiz.model.paper import Paper
from regquiz.parallel import run_all
from regquiz.render import pdf
from regquiz.render.paper_pdf import typeset_paper
from regquiz.render.typst_engine import require_fonts
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import keep_layout, read_layout

LAYOUT_TABLE = "layout.csv"
_LAYOUT_COLUMNS = ("file", "page", "student_id", "box", "kind", "option", "entry", "x", "y", "width", "height")


@dataclass(frozen=True)
class PrintFile:
    path: Path
    contents: Contents
    count: int  # of papers, keys, or students to sign in
    pages: int
    scannable: bool = False


class _Document(NamedTuple):
    """One paper, key or list. Each goes to a file of its own, so that memory does not grow with the class."""

    contents: Contents
    copies: Sequence[tuple[Seat, int]]
    path: Path


def print_pack(
    exam: str | Path, *, copies: int | None = None, workers: int | None = None, force: bool = False
) -> list[PrintFile]:
    """Write the built exam's papers, sign-in lists and marker's keys into staff/print/, replacing any earlier pack.

    `copies` asks for that many numbered copies of each version of an exam that was built with no roster.
    """
    folder = ExamFolder(Path(exam))
    with folder.locked() as built:
        with Sitting(folder) as sitting:
            seats = sitting.seats()
        _check_copies(copies, seats)
        require_fonts(text for seat in seats for text in (seat.student.name, seat.student.id, seat.student.room))
        plan = plan_pack(seats, copies)
        names = [*(file.name for file in plan), LAYOUT_TABLE]
        if not force:
            check_replaceable(folder, names)
        with staging(folder.staff / ".printing") as scratch:
            documents = {file.name: _documents(file, scratch / str(at)) for at, file in enumerate(plan)}
            everything = [each for listed in documents.values() for each in listed]
            made = run_all(_Typesetter(folder, built), everything, "Typesetting", workers=workers)
            layout_ids = dict(zip((each.path for each in everything), made, strict=True))
            pages = [merge_pdfs((each.path for each in listed), scratch / name) for name, listed in documents.items()]
            write_csv(scratch / LAYOUT_TABLE, _layout_rows(folder, documents, layout_ids))
            publish(folder, scratch, names)
    # An instructor's own template may have left out the page codes.
    layouts = (read_layout(folder, each) for each in layout_ids.values() if each)
    coded = any(layout and layout.codes for layout in layouts)
    return [
        PrintFile(print_folder(folder) / name, contents, len(listed), count, coded and contents in ("papers", "spares"))
        for (name, contents, listed), count in zip(plan, pages, strict=True)
    ]


def _check_copies(copies: int | None, seats: Sequence[Seat]) -> None:
    if copies is None:
        return
    if not 1 <= copies <= MOST_COPIES:
        raise RegquizError(f"--copies must be from 1 to {MOST_COPIES:,}.")
    if not any(seat.unnamed and seat.version for seat in seats):
        raise RegquizError(
            "--copies is for versions built with no roster, and this exam's students have papers of their own."
            " For extra papers, build again with --spares N."
        )


def _documents(file: PlannedFile, scratch: Path) -> list[_Document]:
    groups = [file.copies] if file.contents == "sign-in" else [[each] for each in file.copies]
    return [_Document(file.contents, group, scratch / str(at)) for at, group in enumerate(groups)]


@dataclass(frozen=True)
class _Typesetter:
    folder: ExamFolder
    exam: Exam

    def __call__(self, document: _Document) -> str | None:
        """Write the document. For a paper, return the id of its layout."""
        (seat, number), templates, layout_id = document.copies[0], self.exam.templates, None
        if document.contents == "sign-in":
            listed = [(Copy(self.exam.settings, seat, Paper(())), number) for seat, number in document.copies]
            data = pdf.render("pdf/sign_in.typ", templates, settings=self.exam.settings, copies=listed)
        elif document.contents == "keys":
            copy = self.folder.read_copy(self.exam, seat)
            data = pdf.render("pdf/key.typ", templates, copy=copy)
        else:
            data, layout_id = self._paper(self.folder.read_copy(self.exam, seat), number)
        write_staged(document.path, data)
        return layout_id

    def _paper(self, copy: Copy, number: int) -> tuple[bytes, str]:
        typeset = partial(typeset_paper, copy, self.exam.templates, large_print=copy.seat.student.large_print)
        paper = typeset()
        if len(paper.layout.pages) % 2:
            paper = typeset(padded=True)
        if len(paper.layout.pages) % 2:
            raise RegquizError(
                "your pdf/paper.typ adds no blank page when `padded` is true, so two papers would share a sheet."
                " End it as the bundled template ends."
            )
        data = paper.pdf(number)
        if number <= 1:  # later copies differ only in their codes
            keep_layout(self.folder, paper.layout, data)
        return data, paper.layout.id


def _layout_rows(
    folder: ExamFolder, documents: dict[str, list[_Document]], layout_ids: dict[Path, str | None]
) -> Iterator[Sequence[object]]:
    yield _LAYOUT_COLUMNS
    for name, listed in documents.items():
        layouts = (read_layout(folder, layout_id) for each in listed if (layout_id := layout_ids[each.path]))
        pages = ((layout.seat, page) for layout in layouts if layout for page in layout.pages)
        for number, (seat, page) in enumerate(pages, 1):
            for area in page.answer_areas:
                yield name, number, seat, area.box, area.kind, area.option, area.entry, *astuple(area.rect)
