"""Making sure that papers added to a built exam are drawn from the same exam as the rest."""

import secrets
from collections.abc import Mapping

from msgspec.structs import replace

from regquiz.errors import RegquizError
from regquiz.exams.composer import Composer
from regquiz.exams.resit import EarlierSittings
from regquiz.exams.seating import paper_code
from regquiz.files.reading import read_bytes
from regquiz.model.exam import Exam
from regquiz.model.paper import Paper
from regquiz.store.folder import ExamFolder

_REDRAWN = 24  # papers


def open_build(folder: ExamFolder, fresh: Exam, seed: str | None) -> tuple[Exam, str]:
    """The exam so far and its secret. Refuses to mix two different exams in one folder."""
    if seed is not None and not seed.strip():
        raise RegquizError("the seed is empty. Give some text, or leave --seed out for a random secret.")
    if not folder.key_file.exists():
        if folder.students.exists() and any(folder.students.iterdir()):
            raise RegquizError(
                f"{folder.students} already holds files, but {folder.key_file} is missing. Restore the key from a"
                " backup, or build into a new folder."
            )
        # A build that was cut short stores its secret before anything else, so these would be somebody's own.
        for path in (folder.answers_file, folder.responses_file, folder.ledger_file):
            if path.exists() and not folder.secret_file.exists():
                raise RegquizError(f"{path} already exists, and was left as it is. Build into a new folder.")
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
        raise _refusal(folder, built, differences)
    return built, secret


def require_same_draws(folder: ExamFolder, built: Exam, secret: str, composer: Composer) -> None:
    """Some of the papers are drawn again. That shows what no list of files can, such as an upgrade to a library."""
    earlier = EarlierSittings(built.resit_of)
    seats = list({seat.paper: seat for seat in reversed(built.seats)}.values())[:_REDRAWN]
    redrawn = composer.papers(secret, {seat.paper: earlier.seen_by(seat) for seat in seats})
    changed: dict[str, None] = {}
    for name, paper in redrawn.items():
        stored = _without_figures(folder.read_paper(built, name))
        changed |= {label: None for label, question in _without_figures(paper).items() if question != stored.get(label)}
    if changed:
        why = "it now comes out differently, after an upgrade or an edit to a file that it uses"
        raise _refusal(folder, built, [f"{label}: {why}" for label in changed])


def _without_figures(paper: Paper) -> dict[str, object]:
    """Another version of the plotting code draws the same figure in other bytes."""
    return {question.label: replace(question, figures={}) for question in paper.questions}


def _differences(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return [
        f"{name}: edited or upgraded since the build"
        if name.startswith("files of")
        else f"{name}: was {was!r}, now {new[name]!r}"
        for name, was in old.items()
        if new.get(name, was) != was
    ]


def _refusal(folder: ExamFolder, built: Exam, differences: list[str]) -> RegquizError:
    spares = [seat.paper for seat in built.seats if seat.is_spare]
    paper = (spares or [built.seats[0].paper])[0]
    lines = "".join(f"\n  - {line}" for line in differences)
    return RegquizError(
        f"{folder.root} holds an exam that differs from this one in:{lines}\n"
        "Nothing was changed. Undo those changes, or build into a new folder. Or give a late student"
        f" {'a spare' if spares else 'a copy of a paper that exists'}:\n"
        f"  regquiz assign {folder.root} STUDENT {paper} --roster FILE"
    )
