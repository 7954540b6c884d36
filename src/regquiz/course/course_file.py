"""The course file: `course.toml`, which names the staff and says how the course grade is made up."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec

from regquiz.authoring.conventions import COURSE_FILE as COURSE_FILE
from regquiz.authoring.conventions import ConventionSetting, convention_in
from regquiz.errors import RegquizError
from regquiz.files.settings import read_settings
from regquiz.frozen import Frozen

Name = Annotated[str, msgspec.Meta(pattern=r"\S", max_length=200)]


class Component(Frozen, frozen=True, kw_only=True):
    """A share of the course grade. Its `exams`, named by their folders, count equally."""

    name: str = ""
    exams: Annotated[tuple[Name, ...], msgspec.Meta(min_length=1)]
    weight: Annotated[float, msgspec.Meta(gt=0, le=1e6)]
    drop_lowest: Annotated[int, msgspec.Meta(ge=0)] = 0
    resit: str = ""
    resit_cap: Annotated[float, msgspec.Meta(ge=0, le=100)] = 100  # per cent

    @property
    def title(self) -> str:
        return self.name or ", ".join(self.exams)


class CourseFile(Frozen, frozen=True, kw_only=True):
    title: str = ""
    roster: str = ""
    roster_columns: dict[str, str] = {}  # noqa: RUF012 - headings by role, as for --column; msgspec copies the default
    roster_encoding: str | None = None
    timezone: str = ""
    address: str = ""  # by which students reach the site
    instructors: Annotated[tuple[Name, ...], msgspec.Meta(min_length=1)] = ("Instructor",)
    markers: tuple[Name, ...] = ()
    convention: ConventionSetting | None = None
    practice: bool = True
    practice_banks: tuple[str, ...] = ()  # only on request, since a bank may hold questions for an exam to come
    components: tuple[Component, ...] = ()
    excused: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 - student ids by exam; msgspec copies the default


def read_course_file(path: Path) -> CourseFile:
    """A course needs no file: every setting has a default."""
    if not path.exists():
        return CourseFile()
    settings = read_settings(path, CourseFile, {"components": Component})
    if problem := _problem(settings):
        raise RegquizError(f"{path}: {problem}")
    convention_in(path, settings.convention)  # refuses a faulty one
    return settings


def is_zone(name: str) -> bool:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True


def address_problem(address: str) -> str:
    if re.fullmatch(r"https?://([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:\d{1,5})?/?", address):
        return ""
    return f'{address!r} is not the address of a whole site. Write it as "https://quiz.example.edu", with no path.'


def _problem(settings: CourseFile) -> str:
    if settings.timezone and not is_zone(settings.timezone):
        return f'there is no time zone {settings.timezone!r}. Write one such as "Europe/London" or "UTC".'
    if settings.address and (problem := address_problem(settings.address)):
        return problem
    if name := _repeated([*settings.instructors, *settings.markers]):
        return f"{name!r} is among the staff twice. Give each person one role, under a name of their own."
    for component in settings.components:
        if component.drop_lowest >= len(component.exams):
            return f"{component.title} would drop all its exams. Lower drop_lowest."
        if component.resit and len(component.exams) > 1:
            return f"{component.title} has a resit, so it must have one exam. Give that exam a component of its own."
    counted = [exam for each in settings.components for exam in (*each.exams, each.resit) if exam]
    if name := _repeated(counted):
        return f"the exam {name!r} would count twice. List it once."
    if name := next((exam for exam in settings.excused if exam not in counted), ""):
        return f"[excused] names {name!r}, which is in no component. Spell it as the component does."
    return ""


def _repeated(names: list[str]) -> str:
    return next((name for name, times in Counter(names).items() if times > 1), "")
