"""A course's folder: its settings, its built exams and its people, as they are at this moment."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from regquiz.collect.identity import fold
from regquiz.collect.roster import read_roster
from regquiz.course.accounts import Accounts, Person
from regquiz.course.assessment import Assessment
from regquiz.course.course_file import COURSE_FILE, CourseFile, read_course_file
from regquiz.errors import RegquizError
from regquiz.files.writing import explaining_write_errors
from regquiz.model.exam import Student
from regquiz.store.folder import ExamFolder, exam_folders

T = TypeVar("T")
USUAL_PORT = 8643
_Stamp = tuple[int, int, int] | None
log = logging.getLogger("regquiz")


def _stamp(path: Path) -> _Stamp:
    """Differs once the file has been changed or replaced."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size


class _Watched(Generic[T]):
    """What a file says. A slip made while editing it must not stop an exam, so its last good reading stands."""

    def __init__(self, path: Path, read: Callable[[Path], T]) -> None:
        self._read, self._seen, self.problem = read, (path, _stamp(path)), ""
        self._value = read(path)

    def value(self, path: Path) -> T:
        if (seen := (path, _stamp(path))) != self._seen:
            try:
                self._value, self.problem = self._read(path), ""
            except RegquizError as error:
                log.error("error: %s", error)
                self.problem = str(error)
            self._seen = seen
        return self._value


class Course:
    """Any thread may use it. Files that change while it is open are read again."""

    def __init__(self, root: str | Path) -> None:
        given = Path(root)
        self.root = (given.parent if given.name == COURSE_FILE else given).resolve()
        if not self.root.is_dir():
            raise RegquizError(f"there is no folder {root}. Give a course's folder, or start one with `regquiz init`.")
        self.resources = ExitStack()  # closed with the course
        self._lock = threading.RLock()
        self._open: dict[str, tuple[_Stamp, Assessment]] = {}  # by slug
        self._listed: dict[str, Assessment] = {}  # by slug, as at the last search
        self._left_out: list[str] = []  # why, for each exam that is not listed
        self._settings = _Watched(self.root / COURSE_FILE, read_course_file)
        self._roster = _Watched(self.roster_file, self._read_roster)
        if not ((self.root / COURSE_FILE).exists() or self.roster_file.exists() or any(exam_folders(self.root))):
            raise RegquizError(
                f"{root} is not a course: it has no {COURSE_FILE}, roster.csv or built exam. Give a course's folder,"
                " or start one with `regquiz init`."
            )

    def close(self) -> None:
        """Leaves each ledger as one file, safe to copy."""
        with self._lock:
            for _, assessment in self._open.values():
                assessment.close()
        self.resources.close()

    def close_own_connections(self) -> None:
        """This thread's. A server's threads would otherwise hold two open files each for every exam."""
        for _, assessment in list(self._open.values()):
            assessment.sitting.ledger.close()

    @cached_property
    def private_folder(self) -> Path:
        """For the site's own files, which hold secrets. It is made on first use."""
        folder = self.root / "classroom"
        with explaining_write_errors(folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    @cached_property
    def accounts(self) -> Accounts:
        return self.resources.enter_context(closing(Accounts(self.private_folder)))

    @property
    def settings(self) -> CourseFile:
        return self._settings.value(self.root / COURSE_FILE)

    @property
    def title(self) -> str:
        return self.settings.title or self.root.name

    @property
    def zone(self) -> str:
        from tzlocal import get_localzone_name

        with suppress(LookupError, ValueError):  # the computer's own setting may be missing or contradictory
            return self.settings.timezone or get_localzone_name() or "UTC"
        return "UTC"

    @property
    def address(self) -> str:
        """By which students reach the site, with no slash at the end."""
        return (self.settings.address or self.accounts.last_address() or f"http://127.0.0.1:{USUAL_PORT}").rstrip("/")

    @property
    def roster_file(self) -> Path:
        return self.root / Path(self.settings.roster or "roster.csv").expanduser()

    def problems(self) -> list[str]:
        """What could not be read, for the instructor to put right."""
        self.students()
        return [each for each in (self._settings.problem, self._roster.problem, *self._left_out) if each]

    def assessments(self) -> list[Assessment]:
        opened, left_out = [], []
        for path in exam_folders(self.root):
            name = path.relative_to(self.root).as_posix() if path != self.root else self.root.name
            try:
                opened.append(self._opened(name, ExamFolder(path)))
            except RegquizError as error:
                left_out.append(str(error))
        named, listed = {each.name: each for each in opened}, {}
        for each in opened:
            # A backup of a published exam would otherwise offer students a second sitting.
            if (original := named.get(each.schedule.folder)) and each.is_copy_of(original):
                left_out.append(f"{each.name} is a copy of {original.name}, so the site leaves it out.")
            else:
                listed[each.slug] = each
        self._listed, self._left_out = listed, left_out
        return list(listed.values())

    def assessment(self, slug: str) -> Assessment | None:
        known = self._listed.get(slug)
        if known and self._open[slug] == (_stamp(known.folder.key_file), known):
            return known
        return next((each for each in self.assessments() if each.slug == slug), None)

    def students(self) -> list[Student]:
        """Those on the roster, then anyone else who has a paper."""
        return list(self._students().values())

    def student(self, student_id: str) -> Student | None:
        return self._students().get(fold(student_id))

    def staff(self) -> list[Person]:
        settings = self.settings
        markers = [*settings.markers, *(name for name in self.accounts.markers() if name not in settings.instructors)]
        instructors = [Person("instructor", name) for name in settings.instructors]
        return instructors + [Person("marker", name) for name in dict.fromkeys(markers)]

    def _students(self) -> dict[str, Student]:
        students = dict(self._roster.value(self.roster_file))
        for assessment in self.assessments():
            students |= {key: each for key, each in assessment.students().items() if key not in students}
        return students

    def _read_roster(self, path: Path) -> dict[str, Student]:
        listed = read_roster(path).students if path.exists() or self.settings.roster else []
        return {fold(each.id): each for each in listed}

    def _opened(self, name: str, folder: ExamFolder) -> Assessment:
        """An exam that was built again, or replaced, is opened afresh."""
        with self._lock:
            stamp = _stamp(folder.key_file)
            seen, known = self._open.get(Assessment.slug_of(name), (None, None))
            if known and known.folder != folder and known.folder.key_file.exists():
                raise RegquizError(f"{folder.root} would have the same address as {known.folder.root}. Rename one.")
            if known and seen == stamp:
                return known
            if known:
                known.close()
            assessment = Assessment(name, folder)
            assessment.students()  # a damaged ledger shows itself here, and not on everyone's first page
            self._open[assessment.slug] = stamp, assessment
            return assessment
