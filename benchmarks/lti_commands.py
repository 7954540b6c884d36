"""Each step of `regquiz lti`, against the tests' simulated platform on loopback, in the courses that term.py graded."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import harness
import term
from term_steps import LARGE, SMALL, Size

sys.path.append(str(Path(__file__).parents[1] / "tests"))


def timings(folder: Path) -> Iterator[tuple[str, float, float]]:
    small, large = (_steps(term.course_folder(folder, "command", size), size) for size in (SMALL, LARGE))
    for step in small:
        yield (
            f"`regquiz lti {step}`: {SMALL.students} and {LARGE.students} students",
            small[step],
            large[step],
        )


def _steps(root: Path, size: Size) -> dict[str, float]:
    from lti.conftest import School

    from regquiz.course.entries import Release
    from regquiz.course.folder import Course
    from regquiz.course.releasing import release

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    times: dict[str, float] = {}

    def run(step: str, *arguments: str) -> None:
        times[step] = harness.regquiz("lti", step, "--course", root, *arguments).seconds

    with closing(Course(root)) as course, ExitStack() as stack:
        school = School(course)
        lms = school.lms
        stack.callback(lms.stop)
        for number in range(size.students):
            lms.enrol(f"user-{number}", lis_person_sourcedid=f"s{number:05}")
        run("invite")
        school.register()
        urls = [f"--login-url={lms.url}/auth", f"--token-url={lms.url}/token", f"--keys-url={lms.url}/keys"]
        run("connect", f"--issuer={lms.url}", f"--client-id={lms.client_id}", *urls)
        school.launch("teacher")
        (code,) = school.connection.records.known().courses
        run("link", code)
        run("roster")
        run("match", school.code_of("u1"), "late")
        run("status")
        release(course.assessment("final"), Release(True), "teacher", time.time())
        run("marks")
        if not lms.scores:
            raise SystemExit("`regquiz lti marks` sent nothing")
        run("unlink", code)
    return times
