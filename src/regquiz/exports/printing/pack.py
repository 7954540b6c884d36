"""The files that go to the printer: each room's papers and sign-in list, the spares, and the markers' keys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import astuple

from regquiz.errors import RegquizError
from regquiz.exports.printing.merging import merge_pdfs
from regquiz.exports.printing.plan import Contents, PlannedFile, plan_pack
from regquiz.exports.printing.publishing import check_replaceable, print_folder, publish
from regquiz.exports.printing.typesetting import PrintJob, Typesetter
from regquiz.files.tables import write_csv
from regquiz.files.writing import staging
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat
from regquiz.model.layout import MOST_COPIES
from regquiz.parallel import run_all
from regquiz.render.typst_engine import require_fonts
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import read_layout

LAYOUT_TABLE = "layout.csv"
_LAYOUT_COLUMNS = ("file", "page", "student_id", "box", "kind", "option", "entry", "x", "y", "width", "height")


@dataclass(frozen=True)
class PrintFile:
    path: Path
    contents: Contents
    count: int  # of papers, keys, or students to sign in
    pages: int
    scannable: bool = False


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
            made = run_all(Typesetter(folder, built), everything, "Typesetting", workers=workers)
            layout_ids = dict(zip((each.path for each in everything), made, strict=True))
            pages = [merge_pdfs((each.path for each in listed), scratch / name) for name, listed in documents.items()]
            write_csv(scratch / LAYOUT_TABLE, _layout_rows(folder, documents, layout_ids))
            publish(folder, scratch, names)
    # An instructor's own template may have left out the page codes.
    layouts = (read_layout(folder, each) for each in layout_ids.values() if each)
    has_codes = any(layout and layout.codes for layout in layouts)
    return [
        PrintFile(
            print_folder(folder) / file.name,
            file.contents,
            len(file.printouts),
            page_count,
            scannable=has_codes and file.contents in ("papers", "spares"),
        )
        for file, page_count in zip(plan, pages, strict=True)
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


def _documents(file: PlannedFile, scratch: Path) -> list[PrintJob]:
    groups = [file.printouts] if file.contents == "sign-in" else [[each] for each in file.printouts]
    return [PrintJob(file.contents, group, scratch / str(at)) for at, group in enumerate(groups)]


def _layout_rows(
    folder: ExamFolder, documents: dict[str, list[PrintJob]], layout_ids: dict[Path, str | None]
) -> Iterator[Sequence[object]]:
    yield _LAYOUT_COLUMNS
    for name, listed in documents.items():
        layouts = (read_layout(folder, layout_id) for each in listed if (layout_id := layout_ids[each.path]))
        pages = ((layout.seat, page) for layout in layouts if layout for page in layout.pages)
        for number, (seat, page) in enumerate(pages, 1):
            for area in page.answer_areas:
                yield name, number, seat, area.box, area.kind, area.option, area.entry, *astuple(area.rect)
