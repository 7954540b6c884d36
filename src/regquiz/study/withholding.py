"""Keeping an instructor's own questions out of revision while an exam of the course uses them."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.conventions import COURSE_FILE
from regquiz.errors import RegquizError
from regquiz.exams.exam_file import read_exam_file
from regquiz.files.reading import MEGABYTE, decode, read_bytes
from regquiz.resources import QUESTION_BANK
from regquiz.store.folder import ExamFolder, exam_folders


def is_withheld(family: Family, in_exams: Collection[str]) -> bool:
    """The bundled questions are public anyway, so one is withheld only if its front matter asks."""
    return family.id in in_exams and (family.root != QUESTION_BANK or family.about.withhold)


def for_revision(bank: Bank, families: Iterable[Family]) -> list[Family]:
    """Those of the bank's `families` that students may see. It is an error if that leaves none of them."""
    families, in_exams = list(families), in_exams_near(bank)
    offered = [family for family in families if not is_withheld(family, in_exams)]
    if families and not offered:
        raise RegquizError(
            f"an exam of this course uses {', '.join(family.id for family in families)}, so revision would"
            " give it away. Add a topic, or take them out of the exam."
        )
    return offered


def in_exams_near(bank: Bank) -> set[str]:
    """The families used by the course that holds the instructor's folders, or in which the command was run."""
    places = {Path.cwd(), *(folder.parent for folder in bank.folders)}
    return set().union(*map(in_exams_of, {course for place in places if (course := _course_of(place))}))


def in_exams_of(course: Path) -> set[str]:
    """The families of its built exams, and of its exam files, since revision may be made before the exam is."""
    keys = [ExamFolder(folder).key_file for folder in exam_folders(course)]
    return _used_by([*keys, *course.glob("*.toml"), *course.glob("*/*.toml")])


def _used_by(paths: Iterable[Path]) -> set[str]:
    used: set[str] = set()
    for path in paths:
        with suppress(OSError, RegquizError):  # The file may have gone, or be too large to be an exam's.
            found = path.stat()
            used |= _families_in(path, found.st_mtime_ns, found.st_size)
    return used


def _course_of(place: Path) -> Path | None:
    """A course needs no course file: a folder with an exam file in it will do."""
    course = next((folder for folder in (place, *place.parents) if (folder / COURSE_FILE).is_file()), None)
    return course or (place if _used_by(place.glob("*.toml")) else None)


@lru_cache(maxsize=256)
def _families_in(path: Path, *stamp: int) -> frozenset[str]:
    """Practice asks at each request. `stamp` changes with the file, which is then read again."""
    if path.suffix == ".toml":
        return _families_in_toml(path)
    columns = ExamFolder(path.parent.parent).read_exam().columns
    return frozenset(re.sub(r"_\d+$", "", column.label) for column in columns)  # a repeat's label ends in _2, _3, …


def _families_in_toml(path: Path) -> frozenset[str]:
    """An exam file with a mistake in it still guards its questions: any word of it may then be a family's id."""
    try:
        return frozenset(family_id for entry in read_exam_file(path).questions for family_id in entry.ids)
    except RegquizError:
        text = decode(read_bytes(path, MEGABYTE), str(path))
        is_exam_file = re.search(r"\[\[\s*questions|^\s*questions\s*=", text, re.MULTILINE)
        return frozenset(re.findall(r"[\w-]+", text) if is_exam_file else ())
