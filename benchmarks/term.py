"""Timing a term's work for a small and a large class, done once by commands and once by the functions behind them.

A command's time is its whole process. A function's is its first call in a new process, without its module's import.
"""

import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, closing
from functools import partial
from http.client import HTTPConnection
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import harness
from term_steps import LARGE, SITES, SMALL, STEPS, TOPICS, Site, Size, Step

import regquiz
from regquiz.files.tables import write_csv


def course_folder(folder: Path, way: str, size: Size) -> Path:
    return folder / f"{way}-{size.students}"


def timings(folder: Path) -> Iterator[tuple[str, float, float | None]]:
    ways = {"command": _by_command, "function": _by_function}
    for way in ways:
        for size in (SMALL, LARGE):
            _start_course(course_folder(folder, way, size), size)
    for step in (*STEPS, *SITES):
        for way, run in ways.items():
            times: list[float] = []
            for size in (SMALL, LARGE) if step.grows else (SMALL,):
                with chdir(course_folder(folder, way, size)):
                    times.append(run(step, size))
            name = f"regquiz {step.command.split()[0]}" if way == "command" else f"{step.function}()"
            yield f"`{name}`{_sizes(step.grows)}", times[0], times[1] if step.grows else None


def _arguments(step: Step, size: Size) -> list[str]:
    topic_options = " ".join(f"--topic {topic}" for topic in TOPICS[: size.topics])
    return step.command.format(**size._asdict(), topic_options=topic_options).split()


def _sizes(grows: str) -> str:
    both = {name: f"{small:,} and {large:,}" for name, small, large in zip(Size._fields, SMALL, LARGE, strict=True)}
    return f": {grows.format(**both)}" if grows else ""


def _start_course(course: Path, size: Size) -> None:
    regquiz.init(course)
    harness.roster(course, size.students).replace(course / "roster.csv")
    harness.roster(course, size.printed).replace(course / "printed.csv")
    (course / "late.csv").write_text("student_id,name\nlate,Late Student\n")
    for source in regquiz.new("own-0", bank=course / "own"):
        for number in range(1, size.own):
            shutil.copy(source, source.with_stem(f"own_{number}"))
    rng = random.Random(0)
    rows = ([round(rng.gauss(0, 1), 3) for _ in range(8)] for _ in range(size.rows))
    cells = ([*row, round(3 * row[0] - 2 * row[1] + row[2] + rng.gauss(0, 1), 3)] for row in rows)
    write_csv(course / "table.csv", [[*"abcdefgh", "y"], *cells])


def _by_command(step: Step | Site, size: Size) -> float:
    if isinstance(step, Site):
        return _first_page("-m", "regquiz", *step.command.split(), "--port", "0", "--no-browser")
    _in_new_process(partial(step.prepare, size))
    return harness.regquiz(*_arguments(step, size)).seconds


def _by_function(step: Step | Site, size: Size) -> float:
    if isinstance(step, Site):
        return _first_page("-c", f"import regquiz; regquiz.{step.function}({step.arguments}port=0, open_browser=False)")

    def timed() -> float:
        function = getattr(regquiz, step.function)
        started = time.perf_counter()
        step.call(function, size)
        return time.perf_counter() - started

    _in_new_process(partial(step.prepare, size))
    return _in_new_process(timed)


def _in_new_process(job: Callable[[], Any]) -> Any:
    """So that no call gains from what an earlier one imported or cached."""
    context = get_context("fork")
    results = context.SimpleQueue()
    process = context.Process(target=lambda: results.put(job()))
    process.start()
    process.join()
    if process.exitcode:
        raise SystemExit(f"failed in {Path.cwd().name}; see the error above")
    return results.get()


def _first_page(*arguments: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            port = re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())
            if not port:
                raise SystemExit(f"failed: {' '.join(command)}")
            with closing(HTTPConnection("127.0.0.1", int(port[1]), timeout=60)) as connection:
                connection.request("GET", "/")
                page = connection.getresponse()
                if page.status >= 500:
                    raise SystemExit(f"status {page.status} from {' '.join(command)}")
                page.read()
            return time.perf_counter() - started
        finally:
            server.terminate()
