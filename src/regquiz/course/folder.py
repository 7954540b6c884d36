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
from regquiz.course.accounts import Accounts, Person, as_person
from regquiz.course.assessment import Assessment
from regquiz.course.course_file import COURSE_FILE, CourseFile, read_course_file
from regquiz.errors import RegquizError
from regquiz.files.writing import explaining_write_errors
from regquiz.model.exam import Student
from regquiz.store.folder import ExamFolder, exam_folders

T = TypeVar("T")
USUAL_PORT = 8643
_ROSTER_SETTINGS = (
    f'For a course, the options are settings in {COURSE_FILE}: --column is roster_columns = {{id = "HEADING"}},'
    ' and --encoding is roster_encoding = "NAME".'
)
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
    """What a file says. A slip made while editing it must not stop an exam, so its last good reading stands.

    It is read again whenever `version` gives something new.
    """

    def __init__(self, read: Callable[[], T], version: Callable[[], object]) -> None:
        self._read, self._version = read, version
        self._seen = version()
        self._value, self.problem = read(), ""

    def value(self) -> T:
        if (seen := self._version()) != self._seen:
            try:
                self._value, self.problem = self._read(), ""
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
        course_file = self.root / COURSE_FILE
        self._settings = _Watched(lambda: read_course_file(course_file), lambda: _stamp(course_file))
        # The settings say which file the roster is, and how to read it.
        self._roster = _Watched(self._read_roster, lambda: (self.settings, _stamp(self.roster_file)))
        if not (course_file.exists() or self.roster_file.exists() or any(exam_folders(self.root))):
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
        """Close this thread's connections. Each of a server's threads would otherwise hold every ledger open."""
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
        return self._settings.value()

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
        self.students()  # reads whatever has changed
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
        """The course's folders are searched only if the exam is new, or has been built again or removed."""
        known = self._listed.get(slug)
        if known and self._open[slug] == (_stamp(known.folder.key_file), known):
            return known
        return next((each for each in self.assessments() if each.slug == slug), None)

    def students(self) -> list[Student]:
        """Those on the roster, then anyone else who has a paper."""
        return list(self._students().values())

    def student(self, student_id: str) -> Student | None:
        return self._students().get(fold(student_id))

    def people(self) -> list[Person]:
        return [*self.staff(), *map(as_person, self.students())]

    def staff(self) -> list[Person]:
        settings = self.settings
        markers = [*settings.markers, *(name for name in self.accounts.markers() if name not in settings.instructors)]
        instructors = [Person("instructor", name) for name in settings.instructors]
        return instructors + [Person("marker", name) for name in dict.fromkeys(markers)]

    def _students(self) -> dict[str, Student]:
        students = dict(self._roster.value())
        for assessment in self.assessments():
            students |= {key: each for key, each in assessment.students().items() if key not in students}
        return students

    def _read_roster(self) -> dict[str, Student]:
        """A course needs no roster, unless its course file names one."""
        path, settings = self.roster_file, self.settings
        if not (settings.roster or path.exists()):
            return {}
        try:
            roster = read_roster(path, settings.roster_columns, settings.roster_encoding)
        except RegquizError as error:
            raise RegquizError(f"{error} {_ROSTER_SETTINGS}") from None
        return {fold(each.id): each for each in roster.students}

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
