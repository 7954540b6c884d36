"""How often planted copiers, and honest classes, are flagged."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from harness import Row, build
from msgspec.structs import replace

from regquiz.course.simulation import simulated_answers
from regquiz.grading.answers import Answers, StudentFile
from regquiz.grading.script import mark_script
from regquiz.grading.summary import Result, summarise
from regquiz.model.exam import Copy, Student
from regquiz.reports.copying import FALSE_ALARMS, find_copying
from regquiz.reports.likeness import Scripts
from regquiz.store.folder import ExamFolder

CLASS_SIZE, SMALL_CLASS, BUILDS, SITTINGS, COPIERS = 300, 30, 2, 25, 5
DESIGNS = {"a paper each": (), "3 versions": ("--variants", 3)}
LARGE_CLASSES = (2_500, 10_000)

Tally = dict[str, list[bool]]


def _result(copy: Copy, answers: dict[str, str]) -> Result:
    return summarise(copy.seat, mark_script(copy, StudentFile(copy.seat), 0, Answers(answers)))


def measure(folder: Path) -> Iterator[Row]:
    rng = Random(0)
    for design, options in DESIGNS.items():
        alarms: Tally = defaultdict(list)
        caught: Tally = defaultdict(list)
        for _ in range(BUILDS):
            home = ExamFolder(build(folder, "exam", CLASS_SIZE, *options)[0])
            exam = home.read_exam()
            copies = [home.read_copy(exam, seat) for seat in exam.seats]
            for _ in range(SITTINGS):
                _sit(copies, [column.boxes for column in exam.columns], rng, alarms, caught)
        for name, found in alarms.items():
            yield Row(
                f"{name}, {design}", f"{sum(found)} of {len(found)}", "at most 1 in 20", 20 * sum(found) <= len(found)
            )
        for name, found in caught.items():
            yield Row(f"{name}, {design}", f"{sum(found)} of {len(found)}", "")
        yield from _large_classes(copies, design, rng)


def _sit(copies: Sequence[Copy], questions: Sequence[Sequence[str]], rng: Random, alarms: Tally, caught: Tally) -> None:
    """A copier takes whole questions from another simulated student's script, errors included."""
    scripts = [simulated_answers(copy.paper, rng) for copy in copies]
    results = list(map(_result, copies, scripts))
    alarms[f"Honest classes of {CLASS_SIZE} with any flag"].append(bool(find_copying(results)))
    for start in range(0, CLASS_SIZE, SMALL_CLASS):
        alarms[f"Honest classes of {SMALL_CLASS} with any flag"].append(
            bool(find_copying(results[start : start + SMALL_CLASS]))
        )

    for size in (SMALL_CLASS, CLASS_SIZE):
        ranked = sorted(range(size), key=lambda at: results[at].total.marks or 0)
        source, copier = rng.choice(ranked[: size // 4]), rng.choice(ranked[size // 4 :])
        with_twin = results[:size]
        with_twin[copier] = _result(copies[copier], scripts[source])
        name = f"Whole copies of a script from the weakest quarter of {size} that are flagged"
        caught[name] += _found(with_twin, [(copier, source)])

    counts = [count for count in (2, 3, 4, 5) for _ in range(COPIERS)]
    chosen = rng.sample(range(CLASS_SIZE), 2 * len(counts))
    planted = list(zip(chosen[::2], chosen[1::2], strict=True))
    for count, (copier, source) in zip(counts, planted, strict=True):
        taken = {box: scripts[source][box] for boxes in rng.sample(questions, count) for box in boxes}
        results[copier] = _result(copies[copier], scripts[copier] | taken)
    for count, is_found in zip(counts, _found(results, planted), strict=True):
        caught[f"Copiers of {count} of the 5 questions who are flagged"].append(is_found)


def _found(results: Sequence[Result], planted: Sequence[tuple[int, int]]) -> list[bool]:
    """Only a flag that names the source, or the source's paper, counts."""
    flags, ids = find_copying(results), [result.total.student.id for result in results]
    pairs = [{flag.student_id, flag.classmate} for flag in flags]
    papers = [(flag.student_id, flag.paper) for flag in flags if not flag.classmate]
    return [
        {ids[copier], ids[source]} in pairs or (ids[copier], results[source].paper) in papers
        for copier, source in planted
    ]


def _large_classes(copies: Sequence[Copy], design: str, rng: Random) -> Iterator[Row]:
    """The papers are dealt over again, since only the scripts have to differ."""
    results = []
    for number in range(max(LARGE_CLASSES)):
        copy = copies[number % len(copies)]
        copy = replace(copy, seat=replace(copy.seat, student=Student(f"s{number}")))
        results.append(_result(copy, simulated_answers(copy.paper, rng)))
    for size in LARGE_CLASSES:
        started = time.process_time()
        scripts = Scripts(results[:size])
        pairs = [*scripts.twins(), *scripts.unlikely_pairs(FALSE_ALARMS / 2)]
        taken = time.process_time() - started
        yield Row(f"Comparing {size:,} honest scripts, {design}", f"{taken:.1f} s, {len(pairs)} pairs flagged", "")
