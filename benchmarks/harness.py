"""Timing whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

EXAMS = Path(__file__).parent / "exams"


class Row(NamedTuple):
    work: str
    figure: str
    target: str
    met: bool | None = None


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the largest process's peak, which is never reported as less than this one's


def keep_bytecode() -> None:
    """An installed package is compiled already, so no timed process should have to compile a checkout."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def python(*arguments: object) -> Run:
    started = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024)


def regquiz(*arguments: object) -> Run:
    return python("-m", "regquiz", *arguments)


def roster(folder: Path, size: int) -> Path:
    path = folder / f"roster-{size}.csv"
    path.write_text("student_id,name\n" + "".join(f"s{n:05},Student {n}\n" for n in range(size)))
    return path


def build(folder: Path, exam: str, size: int, *options: object) -> tuple[Path, Run]:
    """With a new random secret, so no run sees the same numbers as another."""
    out = folder / f"built-{time.monotonic_ns()}"
    return out, regquiz("build", EXAMS / f"{exam}.toml", "--roster", roster(folder, size), "--out", out, *options)
