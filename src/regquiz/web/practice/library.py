"""The site's questions. Drawing needs numpy, so it is imported late and the first page does not wait for it."""

import logging
import secrets
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.conventions import GivenConvention
from regquiz.errors import AuthoringError
from regquiz.web.practice.records import Exercise

if TYPE_CHECKING:
    from regquiz.authoring.drawing import Drawer

log = logging.getLogger("regquiz.web.practice")


class Library:
    def __init__(self, folders: Iterable[str | Path] = (), convention: GivenConvention = "default") -> None:
        self.bank = Bank(folders, convention)
        self.families = [family for family in self.bank if _is_readable(family)]
        self.faulty: set[str] = set()  # families whose last draw failed, which are not offered unasked
        self._drawers: dict[str, Drawer] = {}
        # Authors' scripts need not be thread-safe, and one draw at a time leaves room for marking.
        self._one_at_a_time = threading.Lock()

    def draw(self, family_id: str, seed: str) -> Exercise:
        with self._one_at_a_time:
            from regquiz.authoring.drawing import Drawer
            from regquiz.web.practice.exercises import exercise_of

            self.faulty.add(family_id)  # it stays there if the draw raises
            if family_id not in self._drawers:
                self._drawers[family_id] = Drawer(self.bank[family_id])
            exercise = exercise_of(self._drawers[family_id], seed)
            self.faulty.discard(family_id)
            return exercise

    def mock_paper(self, families: Iterable[Family], minutes: int) -> list[Exercise]:
        """It covers as many of the families' topics as fit. Raises RegquizError if they cannot fill the time."""
        with self._one_at_a_time:
            from regquiz.exams.blueprint import fit_to_time, is_written

            candidates = [family for family in families if family.id not in self.faulty and not is_written(family)]
            chosen = fit_to_time(candidates, minutes, new_seed())
        # The seeds are too long to guess, so no link reaches these variants.
        return [self.draw(family.id, secrets.token_hex(12)) for family in chosen]

    def sheet(self, suffix: str, ids: Sequence[str]) -> bytes:
        with self._one_at_a_time:
            from regquiz.study.sheets import revision_sheet

            folders, convention = self.bank.folders, self.bank.convention
            booklet = revision_sheet(ids=ids, count=len(ids), seed=new_seed(), banks=folders, convention=convention)
            return booklet.render(suffix)

    def warm_up(self) -> None:
        """Load what drawing needs while the student reads the first page."""
        with self._one_at_a_time:
            import regquiz.web.practice.exercises  # noqa: F401


def new_seed() -> str:
    return secrets.token_hex(4)


def _is_readable(family: Family) -> bool:
    try:
        return bool(family.about)
    except AuthoringError as error:
        log.warning("left out: %s", error)
        return False
