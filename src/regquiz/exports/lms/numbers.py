"""Numbers, tables and vectors as numeric boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from regquiz.exports.lms import bands
from regquiz.exports.lms.decoys import lot
from regquiz.exports.lms.tasks import Band, Grid, NumberBox, Platform, Task, no_part_marks
from regquiz.kinds import FULL, Mistake, NumberKey, NumericKey, TableKey, Tolerance, VectorKey
from regquiz.model.paper import Part

_MOST_CREDIT = Fraction(9, 10)  # a wrong entry must never look right
_SAME = Fraction(1, 4)  # tolerances: entries this near cannot be told apart once they are rounded


@dataclass(frozen=True)
class Numbers:
    """A numeric part on one platform. Of the ways to ask it, those that would change a mark return None."""

    part: Part
    key: NumericKey
    margins: Sequence[Fraction]
    platform: Platform
    seed: str

    def single(self) -> Task:
        whole_number = isinstance(self.key, NumberKey) and self.key.integer
        instruction = self.part.key.how_to_answer() if whole_number else self._request(0)
        return Task(self.part, instruction, (self._box(0),), changes=self._changes([0]))

    def cells(self, key: TableKey) -> Task:
        cells = range(len(key.values))
        boxes, changes = tuple(map(self._box, cells)), self._changes(cells)
        grid = Grid(key.rows, key.columns, key.corner)
        if self.platform.own_rules:
            top_ups = tuple(self._top_up(each) for each in self.part.mistakes if self._shortfall(each))
            return Task(self.part, self._each(), boxes, grid=grid, top_ups=top_ups, changes=changes)
        if self.platform.several_boxes:
            changes += tuple(
                f"the mistake {each.name} earns less than on paper in variants where another has the same entries"
                for each in self.part.mistakes
                if self._shortfall(each)
            )
            return Task(self.part, self._each(), boxes, grid=grid, changes=changes)
        headings = [(row, column) for row in key.rows for column in key.columns]
        lead = f"{key.corner}: " if key.corner else ""
        captions = tuple(
            f"Only one entry is wanted here, in row **{lead}{row}** and column **{column}**. {self._request(at)}"
            for at, (row, column) in enumerate(headings)
        )
        return Task(self.part, "", boxes, captions, changes=changes)

    def whole(self, key: VectorKey) -> Task:
        """All or nothing, as on paper."""
        entries, around = range(len(key.values)), self.tolerance.around
        boxes = tuple(
            NumberBox(
                (
                    bands.band(key.values[at], self.margins[at], FULL),
                    *(
                        bands.band(each.values[at], around(each.values[at]), each.credit, each.feedback)
                        for each in self.part.mistakes
                    ),
                )
            )
            for at in entries
        )
        instruction = f"{self._each()} All must be right."
        return Task(self.part, instruction, boxes, grid=_grid(key), whole=True, changes=self._changes(entries))

    def every_entry(self, key: VectorKey) -> Task | None:
        entries = range(len(key.values))
        if not all(map(self._is_telling, entries)):
            return None
        change = "each entry earns its share of the marks, where regquiz wants all of them right"
        boxes = tuple(map(self._box, entries))
        return Task(self.part, self._each(), boxes, grid=_grid(key), changes=(change, *self._changes(entries)))

    def one_entry(self, key: VectorKey) -> Task | None:
        telling = [at for at in range(len(key.values)) if self._is_telling(at)]
        if not telling:
            return None
        at = min(telling, key=lambda at: lot(self.seed, at))
        row, column = divmod(at, key.shape[-1])
        entry = f"the entry in row {row + 1}, column {column + 1}" if key.shape[1:] else f"entry {at + 1}"
        instruction = f"Only one of the {len(key.values)} numbers is wanted here: **{entry}**. {self._request(at)}"
        change = (
            f"asks for one entry, which every named mistake gets wrong, since {self.platform.name} cannot mark"
            " several numbers as one answer"
        )
        return Task(self.part, instruction, (self._box(at),), changes=(change, *self._changes([at])))

    @cached_property
    def tolerance(self) -> Tolerance:
        return bands.typeable(self.key)

    @cached_property
    def _wrong(self) -> list[list[Mistake]]:
        """For each entry, the mistakes that get it wrong."""
        return [
            [each for each in self.part.mistakes if not self.tolerance.accepts(value, each.values[at])]
            for at, value in enumerate(self.key.values)
        ]

    def _is_telling(self, at: int) -> bool:
        """Whether this entry alone earns what the whole answer does, and is not got by guessing zero."""
        value, margin = self.key.values[at], self.margins[at]
        others = [Fraction(0), *(each.values[at] for each in self.part.mistakes)]
        return all(abs(other - value) > 3 * margin / 2 for other in others) and all(
            rival.credit == each.credit for each in self.part.mistakes for rival in self._rivals(each, at)
        )

    def _rivals(self, mistake: Mistake, at: int, tolerances: Fraction = Fraction(2)) -> list[Mistake]:
        """The other mistakes whose entry is this near."""
        value, around = mistake.values[at], self.tolerance.around
        return [
            other
            for other in self._wrong[at]
            if other is not mistake
            and abs(other.values[at] - value) <= tolerances * max(around(value), around(other.values[at]))
        ]

    @cached_property
    def _credits(self) -> dict[str, dict[int, Fraction]]:
        """What each wrong entry of each mistake earns, though boxes are marked one by one.

        A table's entry that two mistakes share earns the lower credit, and the other entries make up the difference.
        """
        found = {}
        for mistake in self.part.mistakes:
            entries = [at for at, wrong in enumerate(self._wrong) if mistake in wrong]
            shared = {
                at: min(each.credit for each in (mistake, *rivals))
                for at in entries
                if mistake.credit and isinstance(self.key, TableKey) and (rivals := self._rivals(mistake, at, _SAME))
            }
            owed = mistake.credit * len(entries) - sum(shared.values())
            rest = min(owed / max(1, len(entries) - len(shared)), max(mistake.credit, _MOST_CREDIT))
            found[mistake.name] = {at: shared.get(at, rest) for at in entries}
        return found

    def _box(self, at: int) -> NumberBox:
        factor = self._factor(at)
        right = bands.band(factor * self.key.values[at], factor * self.margins[at], FULL, places=self.platform.places)
        if not self.platform.part_marks:  # such a platform takes every band for a right answer
            return NumberBox((right,))
        wrong = (self._own_band(each, at, self._credits[each.name][at]) for each in self._wrong[at])
        return NumberBox((right, *wrong, *self._fringes(at)))

    def _fringes(self, at: int) -> list[Band]:
        """A mistake's entry that is just within the key's range may leave it once rounded, and keeps its credit."""
        value, around = self.key.values[at], self.tolerance.around
        return [
            bands.band(each.values[at], around(each.values[at]), each.credit, each.feedback)
            for each in sorted(self.part.mistakes, key=lambda each: each.credit)
            if each not in self._wrong[at] and abs(each.values[at] - value) > _SAME * around(value)
        ]

    def _own_band(self, mistake: Mistake, at: int, credit: Fraction) -> Band:
        """Where two mistakes overlap, the nearer counts."""
        value, same = mistake.values[at], self._rivals(mistake, at, _SAME)
        halfway = [abs(other.values[at] - value) / 2 for other in self._rivals(mistake, at) if other not in same]
        return bands.band(value, min([self.tolerance.around(value), *halfway]), credit, mistake.feedback)

    def _shortfall(self, mistake: Mistake) -> Fraction:
        """The share of the part by which its boxes fall short of what this mistake earns on paper."""
        credits = self._credits[mistake.name]
        return (mistake.credit * len(credits) - sum(credits.values())) / len(self.key.values)

    def _top_up(self, mistake: Mistake) -> tuple[Band, ...]:
        def band(at: int) -> Band:
            right, value = self.key.values[at], mistake.values[at]
            if mistake not in self._wrong[at]:
                return bands.band(right, self.margins[at], self._shortfall(mistake))
            clear_of_key = abs(value - right) - self.margins[at]
            return bands.band(value, min(self.tolerance.around(value), clear_of_key), self._shortfall(mistake))

        return tuple(map(band, range(len(self.key.values))))

    def _factor(self, at: int) -> int:
        return bands.rescaling(self.key.values[at], self.margins[at], self.platform.places)

    def _request(self, at: int) -> str:
        factor, tolerance = self._factor(at), self.tolerance
        precision = Tolerance(factor * tolerance.absolute, tolerance.relative).phrase()
        if factor == 1:
            return f"Give your answer {precision}."
        return f"**Multiply your answer by {factor:,}** and give the result {precision}."

    def _each(self) -> str:
        return f"Give each entry {self.tolerance.phrase()}."

    def _changes(self, asked: Sequence[int]) -> tuple[str, ...]:
        key, tolerance, changes = self.key, self.tolerance, []
        if tolerance != key.tolerance:
            changes.append("an exact answer that is no short decimal is taken to four significant figures")
        if any(key.rules):
            changes.append("no follow-through: it is marked against the key, whatever was answered before")
        if any(self.margins[at] > tolerance.around(key.values[at]) for at in asked):
            changes.append(
                "the tolerance is widened by the rounding error carried from earlier parts, at most halfway to a named"
                " mistake"
            )
        if any(self._factor(at) > 1 for at in asked):
            changes.append(
                f"small answers are asked for multiplied by a power of 1,000, since {self.platform.name} keeps"
                f" {self.platform.places} decimal places"
            )
        return (*changes, *no_part_marks(self.platform, [each.name for each in self.part.mistakes if each.credit]))


def _grid(key: VectorKey) -> Grid:
    def numbered(noun: str, count: int) -> tuple[str, ...]:
        return tuple(f"{noun} {number}" for number in range(1, count + 1))

    if len(key.shape) == 1:
        return Grid(numbered("Entry", key.shape[0]), ("Value",))
    return Grid(numbered("Row", key.shape[0]), numbered("Column", key.shape[1]))
