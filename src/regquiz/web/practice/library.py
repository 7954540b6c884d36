"""The site's questions. Drawing needs numpy, so it is imported late and the first page does not wait for it."""

import logging
import secrets
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from regquiz.authoring.bank import Bank, Family
from regquiz.errors import AuthoringError
from regquiz.web.practice.records import Item

if TYPE_CHECKING:
    from regquiz.authoring.drawing import Drawer

log = logging.getLogger("regquiz.web.practice")


class Library:
    def __init__(self, folders: Iterable[str | Path] = ()) -> None:
        self.bank = Bank(folders)
        self.families = [family for family in self.bank if _is_readable(family)]
        self.faulty: set[str] = set()  # families whose last draw failed, which are not offered unasked
        self._drawers: dict[str, Drawer] = {}
        # Authors' scripts need not be thread-safe, and one draw at a time leaves room for marking.
        self._one_at_a_time = threading.Lock()

    def draw(self, family_id: str, seed: str) -> Item:
        with self._one_at_a_time:
            from regquiz.authoring.drawing import Drawer
            from regquiz.web.practice.items import item_of

            self.faulty.add(family_id)
            if family_id not in self._drawers:
                self._drawers[family_id] = Drawer(self.bank[family_id])
            item = item_of(self._drawers[family_id], seed)
            self.faulty.discard(family_id)
            return item

    def mock_paper(self, topics: Sequence[str], modes: Sequence[str], minutes: int) -> list[Item]:
        """Two marks for every three minutes. The seeds are too long to guess, so no link reaches these variants."""
        with self._one_at_a_time:
            from regquiz.exams.blueprint import choose_questions
            from regquiz.exams.composer import with_marks

            chosen = choose_questions(
                self.bank, topics=topics, modes=modes, marks=2 * minutes // 3, minutes=minutes, seed=new_seed()
            )
        items = [(self.draw(family_id, secrets.token_hex(12)), marks) for family_id, marks in chosen]
        return [replace(item, question=with_marks(item.question, marks)) for item, marks in items]

    def sheet(self, suffix: str, ids: Sequence[str]) -> bytes:
        with self._one_at_a_time:
            from regquiz.study.sheets import sheet_bytes

            return sheet_bytes(suffix, ids=ids, count=len(ids), seed=new_seed(), banks=self.bank.folders)

    def warm_up(self) -> None:
        """Load what drawing needs while the student reads the first page."""
        with self._one_at_a_time:
            import regquiz.authoring.figures
            import regquiz.web.practice.items  # noqa: F401


def new_seed() -> str:
    return secrets.token_hex(4)


def _is_readable(family: Family) -> bool:
    try:
        return bool(family.about)
    except AuthoringError as error:
        log.warning("left out: %s", error)
        return False
