"""Marking scripts while the site has nothing else to do, so that a page about the whole class need not wait for it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flask import Flask

from regquiz.course.assessment import Assessment
from regquiz.course.folder import Course, log
from regquiz.errors import RegquizError
from regquiz.web.classroom.confirming.progress import paper_progress
from regquiz.web.classroom.marking.desk import left_to_do
from regquiz.web.classroom.marking.results import box_results
from regquiz.web.classroom.marking.targets import verdicts

_SUMMARIES = (left_to_do, box_results, verdicts, paper_progress)
_LOOK_SECONDS = 2
_GIVE_WAY_SECONDS = 0.02


class IdleMarker:
    """It only fills caches. A page that comes first works out for itself whatever is missing from them."""

    def __init__(self, app: Flask, course: Course) -> None:
        self._course, self._stopping = course, threading.Event()
        self._busy_threads: set[int] = set()
        self._finished: dict[Assessment, int] = {}  # the revision at which each exam last had nothing left to mark
        app.before_request(lambda: self._busy_threads.add(threading.get_ident()))
        app.teardown_request(lambda _: self._busy_threads.discard(threading.get_ident()))

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._run, name="idle-marker", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()

    def look(self) -> None:
        """Mark whatever has changed since the last look."""
        finished = {}
        for exam in self._course.assessments():
            revision = exam.revision
            if self._finished.get(exam) == revision or self._mark(exam):
                finished[exam] = revision
        self._finished = finished

    def _mark(self, exam: Assessment) -> bool:
        """False if somebody is still sitting, since their time can run out with no change to the ledger."""
        standings = list(exam.standings(time.time()))
        not_sitting = [each for each in standings if each.stage != "sitting"]
        if any(each.has_finished for each in standings):
            with suppress(RegquizError):  # such as a damaged paper, which the page that needs it will report
                for standing in not_sitting:
                    if not self._wait_until_idle():
                        return False
                    exam.total(standing)
                    for summarise in _SUMMARIES:
                        exam.summary(summarise, standing)
        return len(not_sitting) == len(standings)

    def _wait_until_idle(self) -> bool:
        """Python runs one thread at a time, so marking would slow a request down. False if the site is stopping."""
        while self._busy_threads and not self._stopping.is_set():
            time.sleep(_GIVE_WAY_SECONDS)
        return not self._stopping.is_set()

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self.look()
            except Exception:  # the thread must outlive any one fault
                log.exception("Scripts could not be marked ahead of time.")
            finally:
                self._course.close_own_connections()
            self._stopping.wait(_LOOK_SECONDS)
