"""The class site under a whole class sitting one exam, on loopback.

Every student signs in, opens their paper, and then saves a changed answer every five seconds, over a connection that
they keep if the server lets them. Part of the way through, the server is killed and started again. Then they all hand
in within one minute, still saving until they do. The students run in this process, on the server's cores.

    python benchmarks/classroom.py [STUDENTS [SECONDS]]
"""

import asyncio
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from harness import Row, build

from regquiz import links
from regquiz.course.folder import Course
from regquiz.grading.deadlines import Schedule
from regquiz.grading.sitting import Sitting
from regquiz.store.folder import ExamFolder

STUDENTS, SECONDS = 1000, 60
PAUSE_SECONDS, PATIENCE_SECONDS = 5, 20


@dataclass
class Student:
    id: str
    link: str
    address: str  # of the exam's page
    cookie: str = ""
    form: str = ""
    boxes: list[str] = field(default_factory=list)
    sent: dict[str, list[str]] = field(default_factory=dict)  # each box's last acknowledged text, then any sent since
    acknowledged: int = 0
    latencies: list[float] = field(default_factory=list)
    errors: int = 0
    streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, port: int, method: str, path: str, body: str = "", kind: str = "json") -> tuple[str, str]:
        """The reply's head and body."""
        reader, writer = self.streams = self.streams or await asyncio.open_connection("127.0.0.1", port)
        head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nCookie: {self.cookie}\r\nX-Fragment: 1\r\n"
        writer.write(f"{head}Content-Type: application/{kind}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        reply = (await reader.readuntil(b"\r\n\r\n")).decode()
        text = (await reader.readexactly(int(re.findall(r"Content-Length: (\d+)", reply)[0]))).decode()
        if "Connection: close" in reply:
            self.hang_up()
        if reply.split()[1] not in ("200", "303"):
            raise ConnectionError(reply.partition("\r\n")[0])
        return reply, text

    def hang_up(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None

    async def begin(self, port: int) -> None:
        head, _ = await self.ask(port, "POST", "/enter", urlencode({"link": self.link}), "x-www-form-urlencoded")
        self.cookie = re.findall(r"Set-Cookie: ([^;]+)", head)[0]
        await self.ask(port, "POST", f"{self.address}/start", "attempt=1", "x-www-form-urlencoded")
        _, page = await self.ask(port, "GET", self.address)
        self.form = re.findall(r'data-form="(\w+)"', page)[0]
        self.boxes = re.findall(r'<input type="text"[^>]*? name="([^"]+)"', page)
        self.hang_up()

    async def save(self, port: int, due: float, *, hand_in: bool = False) -> None:
        """Timed from when it was due, so that a server that falls behind cannot slow the class down unnoticed."""
        await asyncio.sleep(due - time.monotonic())
        box, text = random.choice(self.boxes), f"{random.uniform(0, 10):.4f}"
        self.sent.setdefault(box, [""]).append(text)
        message = {"form": self.form, "edits": {box: {"text": text, "at": time.time()}}, "hand_in": hand_in}
        async with asyncio.timeout(PATIENCE_SECONDS):
            _, reply = await self.ask(port, "POST", f"{self.address}/save", json.dumps(message))
            self.latencies.append(time.monotonic() - due)
            if json.loads(reply)["boxes"][box]["text"] != text:
                raise ConnectionError("the save was not acknowledged")
            self.sent[box], self.acknowledged = [text], self.acknowledged + 1
            if hand_in and "Receipt code" not in (await self.ask(port, "GET", self.address))[1]:
                raise ConnectionError("there was no receipt")

    async def work(self, port: int, killed: asyncio.Event, hand_in_at: float = float("inf")) -> None:
        due, handing_in = time.monotonic() + random.uniform(0, PAUSE_SECONDS), False
        while not (handing_in or killed.is_set()):
            handing_in = due >= hand_in_at
            try:
                await self.save(port, min(due, hand_in_at), hand_in=handing_in)
            except (OSError, EOFError):
                self.errors += 0 if killed.is_set() else 1
                self.hang_up()
            due += PAUSE_SECONDS
        self.hang_up()

    def lost(self, sitting: Sitting) -> int:
        """As `grade` would read them, with no site running."""
        script = sitting.script(self.id)
        stored = {script.numbers[box]: text for box, text in script.answers.texts.items()}
        return sum(stored.get(box, "") not in texts for box, texts in self.sent.items())


@contextmanager
def _server(course: Path, port: int = 0) -> Iterator[tuple[int, subprocess.Popen[str]]]:
    command = [sys.executable, "-m", "regquiz", "classroom", str(course), "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.findall(r":(\d+)/", process.stdout.readline() if process.stdout else "")[0]), process
        finally:
            process.kill()


async def _until_killed(everyone: list[Student], port: int, server: subprocess.Popen[str], seconds: float) -> float:
    """Returns how long the class took to sign in and open their papers."""
    began, door, killed = time.monotonic(), asyncio.Semaphore(50), asyncio.Event()

    async def enter(student: Student) -> None:
        async with door, asyncio.timeout(PATIENCE_SECONDS):
            await student.begin(port)

    await asyncio.gather(*map(enter, everyone))
    entering = time.monotonic() - began
    working = asyncio.gather(*(each.work(port, killed) for each in everyone))
    await asyncio.sleep(seconds)
    killed.set()
    server.kill()
    await working
    return entering


async def _until_handed_in(everyone: list[Student], port: int, seconds: float) -> None:
    now = time.monotonic()
    await asyncio.gather(*(each.work(port, asyncio.Event(), now + random.uniform(0, seconds)) for each in everyone))


def measure(folder: Path, size: int = STUDENTS, seconds: float = SECONDS) -> Iterator[Row]:
    course = folder / "course"
    course.mkdir()
    exam = ExamFolder(build(course, "exam", size)[0])
    with closing(Course(course)) as opened, opened.assessments()[0].writing("staff", "published", "benchmark") as batch:
        batch.add(Schedule(published=True, minutes=60))
    written = links(course, folder / "links.csv", force=True)
    everyone = [Student(each, link, f"/exams/{exam.root.name}") for each, link in written.items()]

    def count_lost() -> int:
        with Sitting(exam) as sitting:
            return sum(each.lost(sitting) for each in everyone)

    with _server(course) as (port, server):
        entering = asyncio.run(_until_killed(everyone, port, server, seconds))
    lost = count_lost()
    with _server(course, port):
        asyncio.run(_until_handed_in(everyone, port, seconds))
    lost += count_lost()

    latencies = [1000 * latency for each in everyone for latency in each.latencies]
    slow, errors = statistics.quantiles(latencies, n=20)[-1], sum(each.errors for each in everyone)
    yield Row(f"`classroom`: {size:,} students sign in and open their papers", f"{entering:.1f} s", "")
    figure = f"{statistics.median(latencies):.0f} ms; {slow:.0f} ms"
    yield Row("`classroom`: saving and handing in, median; 95th percentile", figure, "under 100 ms", slow < 100)
    figure = f"{errors}; {lost} of {sum(each.acknowledged for each in everyone):,}"
    yield Row("`classroom`: errors; acknowledged answers lost to a kill", figure, "none", not errors and not lost)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in measure(Path(scratch), *map(int, sys.argv[1:])):
            print(*row[:3], sep=" | ")
