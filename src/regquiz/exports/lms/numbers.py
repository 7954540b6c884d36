"""Numbers, tables and vectors as numeric boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from regquiz.exports.lms import bands
from regquiz.exports.lms.decoys import lot
from regquiz.exports.lms.tasks import Band, Headings, NumberBox, Task
from regquiz.kinds import FULL, NOTHING, Mistake, NumberKey, NumericKey, TableKey, Tolerance, VectorKey
from regquiz.model.paper import Part

_MOST_CREDIT = Fraction(9, 10)  # a wrong entry must never look right
_NEAR = Fraction(2)  # tolerances: entries this near have ranges that overlap
_SAME = Fraction(1, 4)  # tolerances: entries this near cannot be told apart once they are rounded
_CLEAR = Fraction(3, 2)  # margins: a wrong entry this far from the key stays out of its range when rounded


@dataclass(frozen=True)
class NumberTasks:
    """Ways to ask a numeric part, and the pieces from which a writer makes its own.

    An entry is one of the key's numbers, and `at` is its position. `margins` says how far each may be from the key.
    """

    part: Part
    key: NumericKey
    margins: Sequence[Fraction]
    seed: str

    def single(self, key: NumberKey) -> Task:
        instruction = key.how_to_answer() if key.integer else self.request(0)
        return Task(self.part, instruction, (self.box(0),), changes=self.changes([0]))

    def all_entries(self, headings: Headings) -> Task:
        """A box for each, marked by itself."""
        entries = range(len(self.key.values))
        instruction = f"Give each entry {self.tolerance.phrase()}."
        return Task(self.part, instruction, tuple(map(self.box, entries)), grid=headings, changes=self.changes(entries))

    def one_entry(self, key: VectorKey, platform: str) -> Task | None:
        """A box for one entry that can stand for the whole vector, drawn by lot. None if there is no such entry."""
        shuffled = sorted(range(len(key.values)), key=lambda at: lot(self.seed, at))
        at = next(filter(self.is_telling, shuffled), None)
        if at is None:
            return None
        row, column = divmod(at, key.shape[-1])
        entry = f"the entry in row {row + 1}, column {column + 1}" if key.shape[1:] else f"entry {at + 1}"
        instruction = f"Only one of the {len(key.values)} numbers is wanted here: **{entry}**. {self.request(at)}"
        change = (
            f"asks for one entry, which every named mistake gets wrong, since {platform} cannot mark several numbers"
            " as one answer"
        )
        return Task(self.part, instruction, (self.box(at),), changes=(change, *self.changes([at])))

    def box(self, at: int) -> NumberBox:
        """With a band for the key, and then one for each mistake that this entry shows."""
        right = bands.band(self.key.values[at], self.margins[at], FULL)
        wrong = (self._own_band(each, at, self._credits[each.name][at]) for each in self.wrong[at])
        return NumberBox((right, *wrong, *self._fringes(at)))

    def request(self, at: int) -> str:
        return f"Give your answer {self.tolerance.phrase()}."

    def changes(self, asked: Sequence[int]) -> tuple[str, ...]:
        key, tolerance, changes = self.key, self.tolerance, []
        if tolerance != key.tolerance:
            changes.append("an exact answer that is no short decimal is taken to four significant figures")
        if any(self.margins[at] != self._reaches[at] for at in asked):
            changes.append(
                "the tolerance is widened by the rounding error carried from earlier parts, at most halfway to a named"
                " mistake"
            )
        return tuple(changes)

    @cached_property
    def tolerance(self) -> Tolerance:
        return bands.typeable(self.key)

    @cached_property
    def wrong(self) -> list[list[Mistake]]:
        """For each entry, the mistakes that get it wrong."""
        return [
            [each for each in self.part.mistakes if bands.differ_by_more(each.values[at], value, reach)]
            for at, (value, reach) in enumerate(zip(self.key.values, self._reaches, strict=True))
        ]

    @cached_property
    def _reaches(self) -> list[Fraction]:
        """The margins before any widening for carried errors."""
        return list(map(self.tolerance.around, self.key.values))

    def is_telling(self, at: int) -> bool:
        """Whether this entry alone earns what the whole answer does, and is not got by guessing zero."""
        value, clearance = self.key.values[at], _CLEAR * self.margins[at]
        others = [Fraction(0), *(each.values[at] for each in self.part.mistakes)]
        return all(bands.differ_by_more(other, value, clearance) for other in others) and all(
            rival.credit == each.credit for each in self.part.mistakes for rival in self._rivals(each, at)
        )

    def _rivals(self, mistake: Mistake, at: int, tolerances: Fraction = _NEAR) -> list[Mistake]:
        """The other mistakes whose entry is this near."""
        return [other for other, gap in self._neighbours[at].get(mistake.name, ()) if gap <= tolerances]

    @cached_property
    def _neighbours(self) -> list[dict[str, list[tuple[Mistake, Fraction]]]]:
        """For each entry and mistake, the others that may be near it, and how many tolerances away they are."""
        absolute, relative = float(self.tolerance.absolute), float(self.tolerance.relative)
        found: list[dict[str, list[tuple[Mistake, Fraction]]]] = []
        for at, wrong in enumerate(self.wrong):
            found.append({})
            for (one, a), (other, b) in combinations([(each, float(each.values[at])) for each in wrong], 2):
                # Floats quickly rule out most pairs. Fractions judge the rest.
                if abs(a - b) <= 3 * max(absolute, relative * abs(a), relative * abs(b)):
                    gap = self._tolerances_apart(one.values[at], other.values[at])
                    found[at].setdefault(one.name, []).append((other, gap))
                    found[at].setdefault(other.name, []).append((one, gap))
        return found

    def _tolerances_apart(self, one: Fraction, other: Fraction) -> Fraction:
        reach = max(self.tolerance.around(one), self.tolerance.around(other))
        return abs(one - other) / reach if reach else Fraction(0 if one == other else 3)

    @cached_property
    def _credits(self) -> dict[str, dict[int, Fraction]]:
        """What each wrong entry of each mistake earns, though boxes are marked one by one.

        A table's entry that two mistakes share earns the lower credit, and the other entries make up the difference.
        """
        found = {}
        for mistake in self.part.mistakes:
            entries = [at for at, wrong in enumerate(self.wrong) if mistake in wrong]
            if not mistake.credit:
                found[mistake.name] = dict.fromkeys(entries, mistake.credit)
                continue
            shared = {
                at: min(each.credit for each in (mistake, *rivals))
                for at in entries
                if self.key.widget == "grid" and (rivals := self._rivals(mistake, at, _SAME))
            }
            owed = mistake.credit * len(entries) - sum(shared.values())
            rest = min(owed / max(1, len(entries) - len(shared)), max(mistake.credit, _MOST_CREDIT))
            found[mistake.name] = {at: shared.get(at, rest) for at in entries}
        return found

    def _fringes(self, at: int) -> list[Band]:
        """A mistake's entry that is just within the key's range may leave it once rounded, and keeps its credit."""
        value, around = self.key.values[at], self.tolerance.around
        within = [each for each in self.part.mistakes if each not in self.wrong[at] and each.values[at] != value]
        return [
            bands.band(each.values[at], around(each.values[at]), each.credit, each.feedback)
            for each in sorted(within, key=lambda each: each.credit)
            if bands.differ_by_more(each.values[at], value, _SAME * self._reaches[at])
        ]

    def _own_band(self, mistake: Mistake, at: int, credit: Fraction) -> Band:
        """Where two mistakes' ranges overlap, each stops halfway, so that the nearer one counts."""
        value = mistake.values[at]
        margin = self.tolerance.around(value)
        for other, gap in self._neighbours[at].get(mistake.name, ()):
            if _SAME < gap <= _NEAR:
                margin = min(margin, abs(other.values[at] - value) / 2)
        return bands.band(value, margin, credit, mistake.feedback)

    def shortfall(self, mistake: Mistake) -> Fraction:
        """The share of the part by which its boxes fall short of what this mistake earns on paper."""
        if not mistake.credit:
            return NOTHING
        credits = self._credits[mistake.name]
        return (mistake.credit * len(credits) - sum(credits.values())) / len(self.key.values)


def table_headings(key: TableKey) -> Headings:
    return Headings(key.rows, key.columns, key.corner)


def vector_headings(key: VectorKey) -> Headings:
    def numbered(noun: str, count: int) -> tuple[str, ...]:
        return tuple(f"{noun} {number}" for number in range(1, count + 1))

    if len(key.shape) == 1:
        return Headings(numbered("Entry", key.shape[0]), ("Value",))
    return Headings(numbered("Row", key.shape[0]), numbered("Column", key.shape[1]))
