"""The class report, as one self-contained page."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from statistics import fmean, median, pstdev

from regquiz.grading.summary import Result
from regquiz.model.exam import Exam
from regquiz.model.paper import Paper, Question, question_label_of
from regquiz.render import html
from regquiz.render.markup import FIGURE
from regquiz.reports import copying, statistics
from regquiz.reports.statistics import Figures, Marks, Shared
from regquiz.store.folder import ExamFolder

MOST_LISTED, MOST_FLAGS = 15, 200
_MOST_TO_RETEACH, _WEAK_BELOW = 3, 0.7
_MOST_VERSIONS_NAMED = 4


@dataclass(frozen=True)
class _Part:
    letter: str
    prompt: str  # Markdown, as on one student's paper
    figures: Figures


@dataclass(frozen=True)
class _Question:
    """`number` is empty where papers number it differently. `by_version` then says how, if versions are few."""

    example: Question
    number: str
    by_version: str
    figures: Figures
    parts: dict[str, _Part]
    mistakes: list[Shared]

    @property
    def name(self) -> str:
        return f"{self.number}. {self.example.title}" if self.number else self.example.title

    @property
    def weakest(self) -> _Part | None:
        marked = (part for part in self.parts.values() if part.figures.facility is not None)
        return min(marked, key=lambda part: part.figures.facility or 0, default=None)


@dataclass(frozen=True)
class _Suspicion:
    """`numbers` are those on the first student's paper."""

    flag: copying.Flag
    student: Result
    other: Result | None
    numbers: list[str]


def class_report(folder: ExamFolder, exam: Exam, results: Sequence[Result]) -> str:
    sat = [result for result in results if result.parts]
    shares, marks = [statistics.share_of(result) for result in sat], Marks(sat)
    paper = cache(partial(folder.read_paper, exam))
    mistakes = [replace(each, text=FIGURE.sub("", each.text)) for each in statistics.misconceptions(sat, marks)]
    questions = {each.example.label: each for each in _questions(exam, sat, marks, mistakes, paper)}
    weak = [each for each in questions.values() if each.figures.students and (each.figures.facility or 0) < _WEAK_BELOW]
    versions, versions_chance = statistics.versions(sat)
    flags = copying.remembered_copying(results, folder.staff / ".copying")

    def title(mistake: Shared) -> str:
        asked = paper(mistake.paper).questions
        part = next(part for question in asked for part in question.parts if question.part_id(part) == mistake.part)
        return part.mistake_title(mistake.name)

    return html.render(
        "html/report.html",
        exam.templates,
        settings=exam.settings,
        statuses=Counter(result.total.status for result in results),
        summary=_summary(shares) if shares else {},
        histogram=statistics.histogram(shares),
        reliability=marks.reliability(),
        questions=questions,
        to_reteach=sorted(weak, key=lambda each: each.figures.facility or 0)[:_MOST_TO_RETEACH],
        weak_below=_WEAK_BELOW,
        mistake_title=title,
        misconceptions=mistakes[:MOST_LISTED],
        unexpected=statistics.unexpected(sat, marks)[:MOST_LISTED],
        versions=versions,
        versions_chance=versions_chance,
        dealt=any(result.version for result in results),
        scripts=len(sat),
        flags=flags,
        suspicions=list(_suspicions(flags[:MOST_FLAGS], results)),
        too_small=copying.is_too_small(results),
        false_alarms=copying.FALSE_ALARMS,
    )


def _summary(shares: Sequence[float]) -> dict[str, float]:
    middle = {"Mean": fmean(shares), "Median": median(shares), "Standard deviation": pstdev(shares)}
    return middle | {"Lowest": min(shares), "Highest": max(shares)}


def _questions(
    exam: Exam, sat: Sequence[Result], marks: Marks, mistakes: Sequence[Shared], paper: Callable[[str], Paper]
) -> Iterator[_Question]:
    """In the order of their numbers, or of the exam file where papers differ."""
    printed: dict[str, dict[str, str]] = defaultdict(dict)  # each question's number, by paper
    for name, result in {result.paper: result for result in sat}.items():
        for part in result.parts:
            if part.number.endswith("a"):  # a question's first part, such as 9a
                printed[question_label_of(part.id)][name] = part.number[:-1]
    labels = [column.label for column in exam.columns if column.label in printed]
    is_shuffled = any(len(set(numbers.values())) > 1 for numbers in printed.values())
    names_versions = is_shuffled and 0 < len({result.version for result in sat} - {""}) <= _MOST_VERSIONS_NAMED
    if not is_shuffled:
        labels.sort(key=lambda label: int(next(iter(printed[label].values()))))
    for label in labels:
        name, number = next(iter(printed[label].items()))
        example = next(each for each in paper(name).questions if each.label == label)
        parts = {
            part_id: _Part(example.letter(part.name), FIGURE.sub("", part.prompt), marks.of_part(part_id))
            for part_id, part in zip(map(example.part_id, example.parts), example.parts, strict=True)
        }
        by_version = sorted(printed[label].items()) if names_versions else []
        yield _Question(
            example,
            "" if is_shuffled else number,
            ", ".join(f"{own} on {version}" for version, own in by_version),
            marks.of_question(label),
            parts,
            [each for each in mistakes if each.part in parts],
        )


def _suspicions(flags: Sequence[copying.Flag], results: Sequence[Result]) -> Iterator[_Suspicion]:
    students = {result.total.student.id: result for result in results}
    owners = {result.paper: result for result in results if not result.version}
    for flag in flags:
        student = students[flag.student_id]
        other = students[flag.classmate] if flag.classmate else owners.get(flag.paper)
        yield _Suspicion(flag, student, other, [part.number for part in student.parts if part.id in flag.parts])
