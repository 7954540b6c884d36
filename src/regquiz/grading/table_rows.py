"""One student's rows in the tables that have come in: which cells are new, and which may have been cut off."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from regquiz.collect.records import is_clear
from regquiz.model.numbering import Numbering
from regquiz.store.entries import Response
from regquiz.store.ledger import Recorded


class NewCells(NamedTuple):
    """`ordinal` tells apart the submissions in one table that bear the same time, or none."""

    cells: dict[str, str]
    ordinal: int


class TableRows:
    def __init__(self, numbering: Numbering) -> None:
        self.cut_off: dict[str, Response] = {}  # by each box that a short row may have lost
        self._numbering = numbering
        self._said: dict[tuple[str, str, int], dict[str, str]] = {}
        self._submissions: Counter[tuple[int, str, str]] = Counter()

    def add(self, record: Recorded[Response], cells: Mapping[str, str]) -> NewCells:
        """Of the row's `cells`, by box, those that are filled and that its table did not say last time."""
        row, ordinal = record.entry, 0
        if row.whole:
            self._submissions[record.intake.number, row.origin, row.time] += 1
            ordinal = self._submissions[record.intake.number, row.origin, row.time]
        copied = self._said.get((row.copy_of, row.time, ordinal), {})
        said = self._said.setdefault((row.origin, row.time, ordinal), dict(copied))
        given = {box: text for box, text in cells.items() if text.strip()}
        changed = {box: text for box, text in given.items() if said.get(box, "").strip() != text.strip()}
        said |= given

        for box, cut in list(self.cut_off.items()):
            if box in given or cut.origin in (row.origin, row.copy_of):
                del self.cut_off[box]
        self.cut_off |= {self._numbering.name(key) or key: row for key in row.cut_off}
        return NewCells({box: "" if is_clear(text) else text for box, text in changed.items()}, ordinal)
