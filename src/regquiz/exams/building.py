"""Building an exam, or adding late students to one.

Everything is first written to a staging folder. Papers appear under students/ only after their key is safely stored,
so an interrupted build can never leave a paper that cannot be marked.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from regquiz.collect.roster import read_roster
from regquiz.errors import RegquizError
from regquiz.exams.composer import Composer
from regquiz.exams.exam_file import read_exam_file
from regquiz.exams.press import Press, Pressed
from regquiz.exams.resit import EarlierSittings
from regquiz.exams.seating import paper_code, seat_everyone
from regquiz.files.reading import read_bytes
from regquiz.files.tables import find_header, heading_key, read_table, write_csv
from regquiz.files.writing import folder_lock, move_into, staging, sweep_temporaries, write_atomic
from regquiz.model.exam import Exam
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


def build(
    exam: str | Path,
    out: str | Path,
    *,
    roster: str | Path | None = None,
    variants: int | None = None,
    formats: str | Sequence[str] = ("html",),
    seed: str | int | None = None,
    resit_of: str | Path | Sequence[str | Path] = (),
    workers: int | None = None,
) -> Built:
    """Write each student's paper, worked solutions and key into `out`."""
    path, folder, chosen = Path(exam), ExamFolder(Path(out)), page_suffixes(formats)
    if roster is None and variants is None:
        raise RegquizError("say who the papers are for: give --roster FILE, --variants N, or both.")
    for parent in (folder.root.resolve(), *folder.root.resolve().parents):
        if parent.name == "students" and ExamFolder(parent.parent).key_file.exists():
            raise RegquizError(f"{parent} is handed out, and must not hold another exam's key. Choose another --out.")
    exam_file = read_exam_file(path)
    listed = None if roster is None else read_roster(Path(roster))
    if listed and ".pdf" in chosen:
        require_fonts(text for student in listed.students for text in (student.id, student.name, student.room))
    composer = Composer(exam_file, path)
    sittings = [str(Path(each).resolve()) for each in ([resit_of] if isinstance(resit_of, str | Path) else resit_of)]
    # More unnamed versions can be added later, like late students; a deal cannot change its number of versions.
    dealing = "versions with no roster" if listed is None else f"{variants} versions" if variants else "a paper each"
    fresh = Exam(exam_file.settings, composer.recipe | {"papers": dealing}, composer.columns, (), {})

    with folder_lock(folder.root):
        built, secret = _open(folder, fresh, None if seed is None else str(seed))
        built = replace(built, resit_of=tuple(dict.fromkeys([*built.resit_of, *sittings])))
        earlier = EarlierSittings([Path(each) for each in built.resit_of])
        seats, notes = seat_everyone(built.seats, listed.students if listed else None, variants)
        sweep_temporaries(folder.staff)
        with staging(folder.staff / ".incoming") as scratch:
            staged = ExamFolder(scratch)
            press = Press(exam_file, path, built, secret, chosen, folder, staged, earlier, composer)
            pressed = list(run_batches(press, seats, "Building papers", workers=workers))
            finished = replace(
                built,
                settings=exam_file.settings,
                seats=tuple(replace(seat, code=each.code) for seat, each in zip(seats, pressed, strict=True)),
                checksums={seat.paper: each.checksum for seat, each in zip(seats, pressed, strict=True)},
                templates=exam_file.templates,
            )
            _commit(finished, secret, pressed, staged, folder)
    ids = [seat.student.id for seat in seats]
    return Built(
        folder.root, ids, ids[len(built.seats) :], [*(listed.notes if listed else ()), *composer.notes, *notes]
    )


def _open(folder: ExamFolder, fresh: Exam, seed: str | None) -> tuple[Exam, str]:
    """The exam so far and its secret. Refuses to mix two different exams in one folder."""
    if seed is not None and not seed.strip():
        raise RegquizError("the seed is empty. Give some text, or leave --seed out for a random secret.")
    if not folder.key_file.exists():
        if folder.students.exists() and any(folder.students.iterdir()):
            raise RegquizError(
                f"{folder.students} already holds files, but {folder.key_file} is missing. Restore the key from a"
                " backup, or build into a new folder."
            )
        return fresh, seed or secrets.token_hex(16)
    built = folder.read_exam()
    secret = read_bytes(folder.secret_file).decode(errors="replace").removesuffix("\n")
    first = built.seats[0]
    if paper_code(secret, first.paper, built.checksums[first.paper]) != first.code:
        raise RegquizError(f"{folder.secret_file} is damaged: it is not this exam's secret. Restore it from a backup.")
    differences = _differences(built.recipe, fresh.recipe)
    if seed is not None and seed != secret:
        differences.append("the seed: leave out --seed to use the one in staff/secret.txt")
    if not differences and built.columns != fresh.columns:
        differences.append("the questions' answer boxes or marks")
    if differences:
        lines = "".join(f"\n  - {line}" for line in differences)
        raise RegquizError(
            f"{folder.root} holds an exam that differs from this one in:{lines}\n"
            "Nothing was changed. Undo those changes to add students, or build into a new folder."
        )
    return built, secret


def _differences(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return [
        f"{name}: edited since the build" if name.startswith("files of") else f"{name}: was {was!r}, now {new[name]!r}"
        for name, was in old.items()
        if new.get(name, was) != was
    ]


def _commit(exam: Exam, secret: str, pressed: Sequence[Pressed], staged: ExamFolder, folder: ExamFolder) -> None:
    header = ["student_id", *exam.boxes]
    answers = ([seat.student.id, *each.answers] for seat, each in zip(exam.seats, pressed, strict=True))
    write_csv(staged.staff / "answers.csv", [header, *answers])
    if rows := _responses(folder.staff / "responses.csv", header, [seat.student.id for seat in exam.seats]):
        write_csv(staged.staff / "responses.csv", rows, durable=True)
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
