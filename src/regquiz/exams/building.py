"""Building an exam, or adding late students to one.

Everything is first written to a staging folder. Papers appear under students/ only after their key is safely stored,
so an interrupted build can never leave a paper that cannot be marked.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from regquiz.collect.roster import Roster, read_roster
from regquiz.errors import RegquizError
from regquiz.exams.composer import Composer
from regquiz.exams.exam_file import read_exam_file
from regquiz.exams.producing import Produced, Producer
from regquiz.exams.rebuilding import open_build, require_same_draws
from regquiz.exams.resit import EarlierSittings
from regquiz.exams.seating import seat_everyone, version_index
from regquiz.files.tables import find_header, heading_key, read_table, write_csv
from regquiz.files.writing import folder_lock, move_into, staging, sweep_temporaries, write_atomic
from regquiz.model.exam import Exam, Seat
from regquiz.parallel import run_batches
from regquiz.render.documents import page_suffixes
from regquiz.render.typst_engine import require_fonts
from regquiz.store.folder import KEY, ExamFolder


@dataclass(frozen=True)
class Built:
    folder: Path
    students: list[str]  # every id that has a paper
    added: list[str]  # those that this build added
    notes: list[str]
    spares: list[str]  # the names of the papers that are nobody's yet


def build(
    exam: str | Path,
    out: str | Path,
    *,
    roster: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    variants: int | None = None,
    spares: int = 0,
    formats: str | Sequence[str] = ("html",),
    seed: str | int | None = None,
    resit_of: str | Path | Sequence[str | Path] = (),
    workers: int | None = None,
) -> Built:
    """Write each student's paper, worked solutions and key into `out`.

    `columns` names the roster's columns, as in {"id": "Matrikel"}. `encoding` is for a roster that is not Unicode.
    """
    path, folder, chosen = Path(exam), ExamFolder(Path(out)), page_suffixes(formats)
    if roster is None and variants is None:
        raise RegquizError("say who the papers are for: give --roster FILE, --variants N, or both.")
    for parent in (folder.root.resolve(), *folder.root.resolve().parents):
        if parent.name == "students" and ExamFolder(parent.parent).key_file.exists():
            raise RegquizError(f"{parent} is handed out, and must not hold another exam's key. Choose another --out.")
    exam_file = read_exam_file(path)
    listed = None if roster is None else read_roster(Path(roster), columns, encoding)
    if listed and ".pdf" in chosen:
        require_fonts(text for student in listed.students for text in (student.id, student.name, student.room))
    composer = Composer(exam_file, path)
    sittings = [str(Path(each).resolve()) for each in ([resit_of] if isinstance(resit_of, str | Path) else resit_of)]

    with folder_lock(folder.root):
        variants, dealing = _dealing(listed, variants, folder)
        fresh = Exam(exam_file.settings, composer.recipe | {"papers": dealing}, composer.columns, (), {})
        built, secret = open_build(folder, fresh, None if seed is None else str(seed))
        seats, notes = seat_everyone(built.seats, listed, variants, spares, _seats_now(folder))
        if built.seats and any(seat.paper not in built.checksums for seat in seats):
            require_same_draws(folder, built, secret, composer)
        built = replace(built, resit_of=tuple(dict.fromkeys([*built.resit_of, *sittings])))
        earlier = EarlierSittings(built.resit_of)
        sweep_temporaries(folder.staff, deep=False)
        with staging(folder.staff / ".incoming") as scratch:
            staged = ExamFolder(scratch)
            producer = Producer(exam_file, path, built, secret, chosen, folder, staged, earlier, composer)
            produced = list(run_batches(producer, seats, "Building papers", workers=workers))
            finished = replace(
                built,
                settings=exam_file.settings,
                seats=tuple(replace(seat, code=each.code) for seat, each in zip(seats, produced, strict=True)),
                checksums={seat.paper: each.checksum for seat, each in zip(seats, produced, strict=True)},
                templates=exam_file.templates,
                first_seats=built.first_seats or (len(built.seats) if len(seats) > len(built.seats) else 0),
            )
            _commit(finished, secret, produced, staged, folder)
    ids = [seat.student.id for seat in seats if not seat.is_spare]
    added = [seat.student.id for seat in seats[len(built.seats) :] if not seat.is_spare]
    notes = [*(listed.notes if listed else ()), *composer.notes, *notes]
    return Built(folder.root, ids, added, notes, [seat.paper for seat in seats if seat.is_spare])


def _dealing(roster: Roster | None, variants: int | None, folder: ExamFolder) -> tuple[int | None, str]:
    """How many versions there are, and the words for that in the exam's recipe.

    More unnamed versions can be added later, like late students; a deal cannot change its number of versions.
    """
    if roster is None:
        return variants, "versions with no roster"
    if roster.versions and variants is None:
        if folder.key_file.exists():
            earlier = folder.read_exam().recipe["papers"].partition(" ")[0]
            variants = int(earlier) if earlier.isdigit() else None
        else:
            variants = 1 + max(map(version_index, roster.versions.values()))
    return variants, f"{variants} versions" if variants else "a paper each"


def _seats_now(folder: ExamFolder) -> list[Seat]:
    if not folder.key_file.exists():
        return []
    from regquiz.grading.sitting import Sitting  # a first build needs no ledger

    with Sitting.open(folder, dry_run=True) as sitting:
        return sitting.seats()


def _commit(exam: Exam, secret: str, produced: Sequence[Produced], staged: ExamFolder, folder: ExamFolder) -> None:
    header = ["student_id", *exam.boxes]
    answers = ([seat.student.id, *each.answers] for seat, each in zip(exam.seats, produced, strict=True))
    write_csv(staged.answers_file, [header, *answers])
    if rows := _responses(folder.responses_file, header, [seat.student.id for seat in exam.seats if not seat.is_spare]):
        write_csv(staged.responses_file, rows, durable=True)
    write_atomic(folder.secret_file, secret + "\n", durable=True)
    move_into(staged.staff, folder.staff)
    KEY.write(folder.key_file, exam)
    move_into(staged.students, folder.students)


def _responses(path: Path, header: list[str], ids: Sequence[str]) -> list[list[str]]:
    """The blank responses sheet, or the existing one with rows for late students. Empty if it needs no change."""
    if not (path.exists() and (path.parent / "key.json").exists()):
        return [header, *([student_id] + [""] * (len(header) - 1) for student_id in ids)]
    wanted = heading_key("student_id")
    found = find_header(read_table(path), lambda row: wanted in map(heading_key, row.cells))
    if found is None:
        raise RegquizError(f"{path} has no student_id column, so late students cannot be added to it. Move it away.")
    headings, body = found[0].cells, [row.cells for row in found[1]]
    column = [heading_key(cell) for cell in headings].index(wanted)
    # A spreadsheet may have dropped the ids' leading zeros.
    present = {cells[column].strip().lstrip("0") for cells in body if len(cells) > column}
    late = [each for each in ids if each.lstrip("0") not in present]
    blank = [[each if at == column else "" for at in range(len(headings))] for each in late]
    return [headings, *body, *blank] if late else []
