"""Marking a written question across a whole class, through the class site's own pages but with no network.

Every student has their own paper, of the benchmark exam and one written question, and has written something different.

    python benchmarks/marking_online.py [STUDENTS]
"""

import html
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from harness import EXAMS, Row, regquiz, roster
from werkzeug.test import TestResponse

from regquiz.course.folder import Course
from regquiz.course.links import private_links
from regquiz.course.simulation import simulated_answers
from regquiz.store.entries import Response
from regquiz.web.classroom.app import create_app

STUDENTS, DECISIONS = 1000, 100
PART, SITE = "explain-fit.answer", "/staff/exams/exam"


def _timed(request: Callable[[], TestResponse]) -> tuple[float, str]:
    started = time.perf_counter()
    reply = request()
    if reply.status_code != 200:
        raise SystemExit(f"failed: {reply.request.path}: {reply.status}")
    return time.perf_counter() - started, reply.text


def _hand_in(course: Course) -> None:
    (exam,), rng = course.assessments(), random.Random()
    with exam.writing("file", "benchmark", "benchmark") as batch:
        for seat in exam.seats():
            answers = simulated_answers(exam.copy(seat).paper, rng) | {PART: f"{rng.random()} " + "Some words. " * 40}
            batch.add(Response(answers, student=seat.student.id))


def measure(folder: Path, size: int = STUDENTS) -> Iterator[Row]:
    root, exam_file = folder / "marking", folder / "marking.toml"
    exam_file.write_text((EXAMS / "exam.toml").read_text() + '\n[[questions]]\nid = "explain-fit"\n')
    regquiz("build", exam_file, "--roster", roster(folder, size), "--out", root / "exam")
    with closing(Course(root)) as course:
        _hand_in(course)
    with closing(Course(root)) as course:
        client = create_app(course).test_client()
        client.post("/enter", data={"link": private_links(course, course.staff())[0]})

        def post(address: str, **fields: str) -> tuple[float, str]:
            return _timed(lambda: client.post(address, data=fields, headers={"X-Fragment": "1"}, follow_redirects=True))

        _, panel = _timed(lambda: client.get(f"{SITE}/marking/next?part={PART}"))
        times = []
        for _ in range(min(DECISIONS, size - 1)):
            address, seen = re.findall(r'id="decision".*?action="(.*?)".*?name="seen" value="(.*?)"', panel, re.S)[0]
            seconds, panel = post(html.unescape(address), seen=seen, point="0")
            times.append(1000 * seconds)

    slow = statistics.quantiles(times, n=20)[-1]
    figure = f"{statistics.median(times):.0f} ms; {slow:.0f} ms"
    yield Row(
        f"Marking {size:,} scripts: saving and getting the next answer, median; 95th percentile",
        figure,
        "under 100 ms",
        slow < 100,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in measure(Path(scratch), *map(int, sys.argv[1:])):
            print(*row[:3], sep=" | ")
