"""The exam file: a TOML description of an exam."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from regquiz.authoring.conventions import ConventionSetting
from regquiz.errors import RegquizError
from regquiz.files.settings import read_settings
from regquiz.frozen import Frozen
from regquiz.model.exam import Settings
from regquiz.resources import OWN_QUESTIONS

Marks = Annotated[float, msgspec.Meta(gt=0, le=1000)]
Absolute = Annotated[float, msgspec.Meta(ge=0, le=1e12)]
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]
MOST_QUESTIONS = 200


class Overrides(Frozen, frozen=True, kw_only=True):
    """Either tolerance replaces the question's own; give both to allow the larger."""

    marks: Marks | None = None
    abs_tol: Absolute | None = None
    rel_tol: Share | None = None


class QuestionTable(Overrides, frozen=True, kw_only=True):
    """One `[[questions]]` table: a question by `id`, or `pick` of those listed in `from`."""

    id: str = ""
    pick: Annotated[int, msgspec.Meta(ge=1)] = 1
    among: tuple[str, ...] = msgspec.field(default=(), name="from")
    parts: dict[str, Overrides] = {}  # noqa: RUF012 - msgspec copies the default
    data: str = ""
    target: str = ""
    features: tuple[str, ...] = ()

    @property
    def ids(self) -> tuple[str, ...]:
        return self.among or (self.id,)


class ExamFile(Settings, frozen=True, kw_only=True):
    questions: Annotated[tuple[QuestionTable, ...], msgspec.Meta(min_length=1, max_length=MOST_QUESTIONS)]
    shuffle: bool = False
    convention: ConventionSetting | None = None
    banks: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()

    @property
    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.__struct_fields__})


def read_exam_file(path: Path) -> ExamFile:
    """Paths in the result are absolute; in the file they are relative to it.

    Its `banks` start with any folder called questions, here or beside the file, since `show` and `check` use that.
    """
    exam = read_settings(path, ExamFile, {"questions": QuestionTable})
    for number, entry in enumerate(exam.questions, 1):
        if problem := _problem(entry):
            raise RegquizError(f"{path}, question {number}: {problem}")

    def beside(name: str) -> str:
        return str((path.parent / Path(name).expanduser()).resolve())

    for name in (*exam.banks, *exam.templates):
        if not Path(beside(name)).is_dir():
            raise RegquizError(f"{path}: there is no folder {name!r} beside it. Create it, or correct the name.")
    own = [str(each.resolve()) for each in (OWN_QUESTIONS, path.parent / OWN_QUESTIONS) if each.is_dir()]
    named = [beside(name) for name in exam.banks]
    return replace(
        exam,
        questions=tuple(replace(entry, data=beside(entry.data)) if entry.data else entry for entry in exam.questions),
        banks=(*dict.fromkeys(folder for folder in own if folder not in named), *named),
        templates=tuple(map(beside, exam.templates)),
    )


def _problem(entry: QuestionTable) -> str:
    if bool(entry.id) == bool(entry.among):
        return 'give either id = "…", or pick = 2 with from = ["…", "…", "…"].'
    if entry.pick > len(entry.ids) or len(set(entry.ids)) < len(entry.ids):
        return f"`from` must list at least {entry.pick} questions, each once."
    if bool(entry.data) != bool(entry.target):
        return "`data` (a CSV file) and `target` (the column to predict) go together. Give both."
    return ""
