"""How often planted copiers, and honest classes, are flagged."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from harness import Row, build

from regquiz.course.simulation import simulated_answers
from regquiz.grading.answers import Answers, StudentFile
from regquiz.grading.script import mark_script
from regquiz.grading.summary import Result, summarise
from regquiz.model.exam import Copy
from regquiz.reports.copying import find_copying
from regquiz.store.folder import ExamFolder

CLASS_SIZE, BUILDS, SITTINGS, COPIERS = 300, 5, 20, 5


def _result(copy: Copy, answers: dict[str, str]) -> Result:
    return summarise(copy.seat, mark_script(copy, StudentFile(copy.seat), 0, Answers(answers)))


def measure(folder: Path) -> Iterator[Row]:
    """A copier takes whole questions from another simulated student's script, errors included."""
    rng, alarms = Random(0), 0
    caught: dict[int, list[bool]] = {count: [] for count in (2, 3, 4, 5)}
    for _ in range(BUILDS):
        home = ExamFolder(build(folder, "exam", CLASS_SIZE)[0])
        exam = home.read_exam()
        copies = [home.read_copy(exam, seat) for seat in exam.seats]
        for _ in range(SITTINGS):
            scripts = [simulated_answers(copy.paper, rng) for copy in copies]
            results = list(map(_result, copies, scripts))
            alarms += bool(find_copying(results))
            chosen = iter(rng.sample(range(CLASS_SIZE), 2 * COPIERS * len(caught)))
            planted = [(count, next(chosen), next(chosen)) for count in caught for _ in range(COPIERS)]
            for count, copier, source in planted:
                boxes = [box for column in rng.sample(exam.columns, count) for box in column.boxes]
                results[copier] = _result(
                    copies[copier], scripts[copier] | {box: scripts[source][box] for box in boxes}
                )
            flagged = {(flag.student_id, flag.paper) for flag in find_copying(results)}
            for count, copier, source in planted:
                caught[count].append((exam.seats[copier].student.id, exam.seats[source].paper) in flagged)
    classes = BUILDS * SITTINGS
    yield Row(
        "Honest classes of 300 with any flag", f"{alarms} of {classes}", "at most 1 in 20", alarms <= classes / 20
    )
    for count, found in caught.items():
        yield Row(f"Copiers of {count} of the 5 questions who are flagged", f"{sum(found)} of {len(found)}", "")
