"""The course grade: weighted components, with the lowest dropped, absences excused and resits capped."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from regquiz.collect.identity import fold
from regquiz.course.assessment import Assessment, Standing
from regquiz.course.course_file import COURSE_FILE, Component, CourseFile
from regquiz.course.folder import Course
from regquiz.decimals import exact
from regquiz.errors import RegquizError
from regquiz.model.exam import Student
from regquiz.store.totals import Status, Total

HUNDRED = Fraction(100)
TotalOf = Callable[[Assessment, Standing], Total]


class Score(NamedTuple):
    """One exam's part in a student's grade. `percent` is after any late penalty.

    A score is "to come" while the student may yet sit the exam, or nobody has. One that is "absent" counts as zero.
    """

    exam: str
    status: Literal["marked", "provisional", "to come", "absent", "excused"]
    percent: Fraction | None = None
    penalised: bool = False
    dropped: bool = False

    @property
    def remarks(self) -> list[str]:
        remarks: list[str] = [] if self.status == "marked" else [self.status]
        if self.penalised:
            remarks.append("late penalty")
        if self.dropped:
            remarks.append("dropped")
        return remarks


@dataclass(frozen=True)
class ComponentGrade:
    """`percent` is None if every exam was excused or is still to come. `resit` has the raw mark, before its cap."""

    component: Component
    scores: Sequence[Score]
    resit: Score | None
    percent: Fraction | None
    capped: bool = False

    @property
    def all_scores(self) -> list[Score]:
        return [*self.scores, *([self.resit] if self.resit else [])]


@dataclass(frozen=True)
class CourseGrade:
    student: Student
    components: Sequence[ComponentGrade]

    @property
    def percent(self) -> Fraction | None:
        """A component with no percentage leaves its weight to the others."""
        counted = [(exact(each.component.weight), each.percent) for each in self.components if each.percent is not None]
        if not counted:
            return None
        return Fraction(sum(weight * percent for weight, percent in counted)) / sum(weight for weight, _ in counted)

    @property
    def status(self) -> Status:
        statuses = {score.status for each in self.components for score in each.all_scores}
        if statuses & {"provisional", "to come"}:
            return "provisional"
        return "marked" if "marked" in statuses else "absent"

    @property
    def total(self) -> Total:
        return Total(self.student, self.status, None if self.status == "absent" else self.percent, HUNDRED)


def component_grade(component: Component, scores: Sequence[Score], resit: Score | None = None) -> ComponentGrade:
    """The better of an exam and its capped resit counts. After an excused absence, the resit is not capped."""
    lowest_first = sorted((score.percent, at) for at, score in enumerate(scores) if score.percent is not None)
    dropping = min(component.drop_lowest, max(len(lowest_first) - 1, 0))
    dropped, kept = {at for _, at in lowest_first[:dropping]}, [percent for percent, _ in lowest_first[dropping:]]
    percent = sum(kept, Fraction(0)) / len(kept) if kept else None
    capped = False
    if resit and resit.percent is not None:
        cap = HUNDRED if scores[0].status == "excused" else exact(component.resit_cap)
        capped = resit.percent > cap
        percent = max(percent or Fraction(0), min(resit.percent, cap))
    shown = [score._replace(dropped=at in dropped) for at, score in enumerate(scores)]
    return ComponentGrade(component, shown, resit, percent, capped)


def course_grades(
    course: Course, now: float, students: Iterable[Student] | None = None, total_of: TotalOf = Assessment.total
) -> list[CourseGrade]:
    """Everyone's, unless some `students` are given. `total_of` gives one student's total in one exam."""
    settings = course.settings
    if not settings.components:
        raise RegquizError(
            f"{course.root / COURSE_FILE} does not say how the course grade is made up. Add a [[components]] table"
            ' with exams = ["FOLDER"] and a weight; or give one exam\'s folder.'
        )
    for exam, excused in settings.excused.items():
        enrolled = {fold(each.id) for each in course.students()} if excused else set()
        if unknown := next((each for each in excused if fold(each) not in enrolled), ""):
            raise RegquizError(f"{COURSE_FILE} excuses {unknown!r} from {exam}, but nobody has that id. Correct it.")
    scorer = _Scorer(settings, {each.name: each for each in course.assessments()}, now, total_of)
    return [
        CourseGrade(student, [scorer.component(each, student.id) for each in settings.components])
        for student in (course.students() if students is None else students)
    ]


def released_grade(course: Course, student: Student, now: float) -> CourseGrade | None:
    """What a student may see: nothing until the grade is final, and every mark in it has been released."""
    released = {each.name for each in course.assessments() if each.schedule.published and each.release.marks}
    components = course.settings.components
    if not components or not all(released.issuperset(each.exams) for each in components):
        return None
    try:
        (grade,) = course_grades(course, now, [student])
    except RegquizError:  # the instructor's page says what is wrong
        return None
    resits = {each.resit.exam for each in grade.components if each.resit}
    return grade if grade.status == "marked" and resits <= released else None


def unbuilt_exams(course: Course) -> list[str]:
    """Those that count towards the grade and have no folder yet. A resit need never be built."""
    built = {each.name for each in course.assessments()}
    return [exam for each in course.settings.components for exam in each.exams if exam not in built]


class _Scorer:
    """Gives each student's scores, having found once who is excused and which exams anybody has sat."""

    def __init__(self, settings: CourseFile, exams: Mapping[str, Assessment], now: float, total_of: TotalOf) -> None:
        self._exams, self._now, self._total_of = exams, now, total_of
        self._excused = {(exam, fold(each)) for exam, students in settings.excused.items() for each in students}
        self._sat = {name for name, exam in exams.items() if any(each.has_finished for each in exam.standings(now))}

    def component(self, component: Component, student: str) -> ComponentGrade:
        resit = None
        # A resit concerns only those who were given a paper for it, and one that was not sat costs nothing.
        if (exam := self._exams.get(component.resit)) and exam.standing(student, self._now):
            resit = self._score(component.resit, student)
            resit = None if resit.status in ("absent", "excused") else resit
        return component_grade(component, [self._score(name, student) for name in component.exams], resit)

    def _score(self, name: str, student: str) -> Score:
        if (name, fold(student)) in self._excused:
            return Score(name, "excused")
        if name not in self._exams:
            return Score(name, "to come")
        exam = self._exams[name]
        standing = exam.standing(student, self._now)
        stage = standing.stage if standing else None
        if standing and (standing.has_finished or stage == "sitting"):
            total = self._total_of(exam, standing)
            if total.marks is not None:
                if not total.out_of:  # every part was dropped
                    return Score(name, "excused")
                status: Literal["marked", "provisional"] = "marked" if total.status == "marked" else "provisional"
                return Score(name, status, HUNDRED * total.marks / total.out_of, bool(total.penalty))
        offered = exam.schedule.published and stage in ("not open", "open")
        if offered or (name not in self._sat and stage != "missed"):
            return Score(name, "to come")
        return Score(name, "absent", Fraction(0))
