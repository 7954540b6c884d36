"""Making the demo's folder a course in mid-term, with work for its staff to do on the class site."""

import json
import time
import tomllib
from contextlib import closing
from pathlib import Path
from random import Random
from string import Template

from regquiz.course import releasing
from regquiz.course.assessment import Assessment
from regquiz.course.course_file import COURSE_FILE
from regquiz.course.entries import Release
from regquiz.course.simulation import simulated_answers
from regquiz.course.work import saving, site_response
from regquiz.exams.building import build
from regquiz.files.writing import write_new
from regquiz.grading.deadlines import HandedIn, Schedule, Started
from regquiz.resources import TEMPLATES
from regquiz.store.folder import ExamFolder

_HOMEWORK = "demo-homework"
_WRITTEN_BOX, _NUMBER_BOX = "why-a-penalty.why", "ridge-one-feature.slope"
_YET_TO_START = 4  # the first on the roster, so that a visitor can sit the homework as one of them
_GIVING_UP = 0.25  # the share of students who make no real attempt at the written answer


def add_course(root: Path, roster: Path, workers: int | None) -> None:
    """`root` holds the sample exam, already graded. Whatever has been done on the site since an earlier run stays."""
    name, exam_file = root.resolve().name, root / f"{_HOMEWORK}.toml"
    files = {
        exam_file: _template("homework.toml"),
        root / "demo-questions" / "demo" / "why_a_penalty.md": _template("why_a_penalty.md"),
        root / COURSE_FILE: Template(_template("course.toml")).substitute(exam=json.dumps(name, ensure_ascii=False)),
    }
    write_new({path: text for path, text in files.items() if not path.exists()})
    build(exam_file, root / _HOMEWORK, roster=roster, seed="demo", workers=workers)
    with closing(Assessment(_HOMEWORK, ExamFolder(root / _HOMEWORK))) as homework:
        if homework.schedule == Schedule():
            _sit(homework)
    with closing(Assessment(name, ExamFolder(root))) as exam:
        if exam.schedule == Schedule():
            _release_and_appeal(exam)


def _template(name: str) -> str:
    return (TEMPLATES / "course" / "demo" / name).read_text(encoding="utf-8")


def _sit(homework: Assessment) -> None:
    rng, now, phrases = Random(0), time.time(), tomllib.loads(_template("answers.toml"))
    with homework.writing("command", "demo", "Instructor") as batch:
        batch.add(Schedule(published=True))
        for seat in homework.seats()[_YET_TO_START:]:
            student, answers = seat.student.id, simulated_answers(homework.copy(seat).paper, rng)
            essay = " ".join(filter(None, map(rng.choice, phrases["sentences"])))
            answers[_WRITTEN_BOX] = rng.choice(phrases["giving_up"]) if rng.random() < _GIVING_UP else essay
            if phrases["unreadable"]:
                answers[_NUMBER_BOX] = phrases["unreadable"].pop()
            batch.add(Started(now, student=student), site_response(seat, {}))
            batch.add(*saving(seat, answers, dict.fromkeys(answers, now), now), HandedIn(now, student=student))


def _release_and_appeal(exam: Assessment) -> None:
    now = time.time()
    releasing.release(exam, Release(marks=True, solutions="shown"), "Instructor", now)
    for standing in exam.standings(now):
        if standing.has_finished and (part := exam.script(standing).parts[_NUMBER_BOX]).mark.mistake:
            reason = "I think my method is right, and I only used another form of the penalty. Could you look again?"
            releasing.appeal(exam, standing.student, part.id, reason, now)
            return
