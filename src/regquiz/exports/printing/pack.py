"""The files that go to the printer: each room's papers, and the markers' keys."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from regquiz.errors import RegquizError
from regquiz.exports.printing.binding import bind, count_pages
from regquiz.files.names import safe_name
from regquiz.files.writing import explaining_write_errors, open_atomic, staging, write_staged
from regquiz.model.exam import Exam, Seat
from regquiz.parallel import run_all
from regquiz.render import pdf
from regquiz.render.typst_engine import require_fonts
from regquiz.store.folder import ExamFolder

Contents = Literal["papers", "keys"]


@dataclass(frozen=True)
class PrintFile:
    path: Path
    contents: Contents
    count: int  # of papers or keys
    pages: int


class _Item(NamedTuple):
    contents: Contents
    seat: Seat
    path: Path


def print_pack(exam: str | Path, *, workers: int | None = None) -> list[PrintFile]:
    """Write the built exam's papers and marker's keys into staff/print/, replacing any earlier pack."""
    folder = ExamFolder(Path(exam))
    with folder.locked() as built:
        require_fonts(text for seat in built.seats for text in (seat.student.name, seat.student.id, seat.student.room))
        target = folder.staff / "print"
        with staging(folder.staff / ".printing") as scratch:
            plan = _plan(built.seats, scratch)
            everything = [item for items in plan.values() for item in items]
            for _ in run_all(_Typesetter(folder, built), everything, "Typesetting", workers=workers):
                pass
            pages = list(run_all(_bind, [(scratch / name, items) for name, items in plan.items()], "Binding"))
            _publish(list(plan), scratch, target)
    return [
        PrintFile(target / name, items[0].contents, len(items), count)
        for (name, items), count in zip(plan.items(), pages, strict=True)
    ]


def _plan(seats: Sequence[Seat], scratch: Path) -> dict[str, list[_Item]]:
    """Each file's contents, in the roster's order. A version has one key; otherwise keys go by room, like papers."""
    papers, keys = defaultdict(list), defaultdict(list)
    endings: dict[str, str] = {}
    for at, seat in enumerate(seats):
        room = "-".join(seat.student.room.split())
        # "Hall A" and "hall a" are one room, and on many disks would be one file.
        ending = endings.setdefault(room.casefold(), f"-{safe_name(room)}.pdf" if room else ".pdf")
        papers[f"papers{ending}"].append(_Item("papers", seat, scratch / f"{at}.paper"))
        name = f"key-{seat.version}.pdf" if seat.version else f"keys{ending}"
        if not (seat.version and name in keys):
            keys[name].append(_Item("keys", seat, scratch / f"{at}.key"))
    return dict(sorted(papers.items()) + sorted(keys.items()))


@dataclass(frozen=True)
class _Typesetter:
    """Each document goes to its own file, so that memory does not grow with the class."""

    folder: ExamFolder
    exam: Exam

    def __call__(self, item: _Item) -> None:
        copy, templates = self.folder.read_copy(self.exam, item.seat), self.exam.templates
        if item.contents == "keys":
            document = pdf.render("pdf/key.typ", templates, copy=copy)
        else:
            context = {"copy": copy, "large_print": item.seat.student.large_print}
            document = pdf.render("pdf/paper.typ", templates, **context)
            if count_pages(document) % 2:
                document = pdf.render("pdf/paper.typ", templates, **context, padded=True)
            if count_pages(document) % 2:
                raise RegquizError(
                    "your pdf/paper.typ adds no blank page when `padded` is true, so two papers would share a sheet."
                    " End it as the bundled template ends."
                )
        write_staged(item.path, document)


def _bind(file: tuple[Path, list[_Item]]) -> int:
    path, items = file
    with open_atomic(path) as stream:
        return bind((item.path.read_bytes() for item in items), stream)


def _publish(names: Sequence[str], scratch: Path, target: Path) -> None:
    with explaining_write_errors(target):
        target.mkdir(exist_ok=True)
        # A file left from before a change of rooms would print some students twice.
        for pattern in ("papers.pdf", "papers-*.pdf", "keys.pdf", "keys-*.pdf"):
            for old in list(target.glob(pattern)):
                if old.name not in names:
                    old.unlink()
        for name in names:
            (scratch / name).replace(target / name)
