"""The practice site under a class, on loopback.

Each student opens questions from the whole bank and answers their parts in turn, a third of them wrongly at first,
one to three seconds apart. That is many times a real student's pace. The server is killed while they are at work.
"""

import hashlib
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlencode

from harness import Row

from regquiz.exams.blueprint import is_written
from regquiz.model.numbering import Numbering
from regquiz.model.paper import Paper
from regquiz.web.practice.history import History
from regquiz.web.practice.learners import COOKIE
from regquiz.web.practice.library import Library
from regquiz.web.practice.records import Exercise

STUDENTS, SECONDS = 50, 30
PAUSE_SECONDS = (1, 3)


@dataclass
class Student:
    number: int
    latencies: list[float] = field(default_factory=list)
    acknowledged: list[tuple[Exercise, int, tuple[str, ...]]] = field(default_factory=list)
    errors: int = 0

    @property
    def token(self) -> str:
        return f"{self.number:032x}"

    def work(self, port: int, exercises: list[Exercise], killed: threading.Event) -> None:
        rng = random.Random(self.number)
        with closing(HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
            for exercise in rng.sample(exercises, len(exercises)):
                try:
                    self._answer(connection, exercise, rng)
                except (OSError, HTTPException):
                    if killed.is_set():
                        return
                    self.errors += 1
                    connection.close()

    def _answer(self, connection: HTTPConnection, exercise: Exercise, rng: random.Random) -> None:
        question = exercise.question
        numbers = Numbering(Paper((question,))).numbers
        address = f"/q/{question.id}/{exercise.seed}"
        time.sleep(rng.uniform(0, PAUSE_SECONDS[1]))
        self.ask(connection, address)
        for at, part in enumerate(question.parts):
            slips = [rng.choice(part.mistakes)] if part.mistakes and rng.random() < 1 / 3 else []
            for mistake in [*slips, None]:
                time.sleep(rng.uniform(*PAUSE_SECONDS))
                texts = tuple(part.typed(mistake))
                form = {numbers[box]: text for box, text in zip(question.boxes(part), texts, strict=True)}
                began = time.perf_counter()
                reply = self.ask(connection, address, urlencode({**form, "do": f"check:{at}"}))
                self.latencies.append(time.perf_counter() - began)
                if "Not marked yet" in reply:
                    raise HTTPException("a printed answer could not be read")
                self.acknowledged.append((exercise, at, texts))

    def ask(self, connection: HTTPConnection, address: str, form: str | None = None) -> str:
        headers = {"Cookie": f"{COOKIE}={self.token}"}
        if form:
            headers |= {"Content-Type": "application/x-www-form-urlencoded", "X-Fragment": "1"}
        connection.request("POST" if form else "GET", address, form and form.encode(), headers)
        reply = connection.getresponse()
        text = reply.read().decode()
        if reply.status != 200:
            raise HTTPException(reply.status)
        return text

    def lost(self, history: History) -> int:
        with history.of(hashlib.sha256(self.token.encode()).hexdigest()) as diary:
            stored = [
                (diary.attempt(exercise.question.id, exercise.seed), at, texts)
                for exercise, at, texts in self.acknowledged
            ]
        return sum(
            attempt is None or texts not in [tuple(box.typed for box in each.boxes) for each in attempt.work[at].tries]
            for attempt, at, texts in stored
        )


@contextmanager
def _server(history: Path) -> Iterator[int]:
    """Yields the port, and kills the server without warning. --allow-host gives each student their own history."""
    command = [sys.executable, "-m", "regquiz", "practice", "--no-browser", "--port", "0", "--allow-host", "localhost"]
    with subprocess.Popen([*command, "--history", history], stdout=subprocess.PIPE, text=True) as process:
        try:
            port = re.search(r":(\d+)/", process.stdout.readline() if process.stdout else "")
            if not port:
                raise RuntimeError("the practice site did not start")
            yield int(port[1])
        finally:
            process.kill()


def measure(folder: Path) -> Iterator[Row]:
    library = Library()
    exercises = [library.draw(family.id, "benchmark") for family in library.families if not is_written(family)]
    everyone, killed = [Student(number) for number in range(STUDENTS)], threading.Event()
    path, began = folder / "history.sqlite", time.perf_counter()
    with ThreadPoolExecutor(STUDENTS) as pool, _server(path) as port:
        with closing(HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
            everyone[0].ask(connection, "/")
        first_page = time.perf_counter() - began
        working = [pool.submit(student.work, port, exercises, killed) for student in everyone]
        try:
            time.sleep(SECONDS)
        finally:
            killed.set()
    for each in working:
        each.result()
    with closing(History(path)) as history:
        lost = sum(student.lost(history) for student in everyone)
    latencies = [1000 * latency for student in everyone for latency in student.latencies]
    slow, errors = statistics.quantiles(latencies, n=20)[-1], sum(student.errors for student in everyone)
    yield Row("`practice`: first page", f"{first_page:.1f} s", "within 2 s", first_page < 2)
    yield Row(f"`practice`: marking, 95th percentile, {STUDENTS} students", f"{slow:.0f} ms", "under 50 ms", slow < 50)
    figure = f"{errors}; {lost} of {sum(len(student.acknowledged) for student in everyone)}"
    yield Row("`practice`: errors; acknowledged answers lost to a kill", figure, "none", not errors and not lost)
