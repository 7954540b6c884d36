"""Composing one paper: which questions, in what order, with whose numbers."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from msgspec.structs import asdict, replace

from regquiz.authoring.bank import Bank
from regquiz.authoring.conventions import convention_in
from regquiz.authoring.drawing import Drawer, generator
from regquiz.decimals import exact, marks_text
from regquiz.errors import AuthoringError, RegquizError
from regquiz.exams.exam_file import ExamFile, Overrides, QuestionTable
from regquiz.exams.own_data import read_dataset
from regquiz.exams.shared_files import shared_files
from regquiz.kinds import Tolerance
from regquiz.model import codec
from regquiz.model.exam import Column
from regquiz.model.paper import Paper, Part, Question

RESIT_DRAWS = 200
_HALVES_THEN_QUARTERS = (Fraction(1, 2), Fraction(1, 4))
_CENT = Fraction(1, 100)
_NOT_DRAWN = ("repeats", "answer_sheet")  # settings that can change after a build


@dataclass(frozen=True)
class _Slot:
    """One question of the exam. Every variant must have the layout of `sample`."""

    label: str
    entry: QuestionTable
    drawer: Drawer
    sample: Question

    @cached_property
    def layout(self) -> object:
        return self.sample.layout()


class Composer:
    """Loads and checks an exam's questions once, then composes any number of papers."""

    def __init__(self, exam: ExamFile, path: Path) -> None:
        self._exam = exam
        self.notes: list[str] = []
        self._groups: list[list[_Slot]] = []
        self._data_fingerprints: dict[str, str] = {}
        self._convention = convention_in(path, exam.convention)
        bank = Bank(exam.banks, self._convention)
        uses: Counter[str] = Counter()
        for number, entry in enumerate(exam.questions, 1):
            try:
                self._groups.append([self._slot(bank, entry, family_id, uses) for family_id in entry.ids])
                _require_equal_marks(self._groups[-1])
            except AuthoringError:
                raise
            except RegquizError as error:
                raise RegquizError(f"{path}, question {number}: {error}") from None

    def _slot(self, bank: Bank, entry: QuestionTable, family_id: str, uses: Counter[str]) -> _Slot:
        data = None
        if entry.data:
            data, notes = read_dataset(Path(entry.data), entry.target, entry.features)
            self.notes += [note for note in notes if note not in self.notes]
            self._data_fingerprints[entry.data] = hashlib.sha256(data.X.tobytes() + data.y.tobytes()).hexdigest()[:12]
        drawer = Drawer(bank[family_id], data)
        if data and not drawer.takes_data:
            raise RegquizError(f"{family_id} makes its own numbers and cannot use `data`. Remove that setting.")
        uses[family_id] += 1
        # No id holds an underscore, so a repeat's label cannot be another question's.
        label = family_id if uses[family_id] == 1 else f"{family_id}_{uses[family_id]}"
        sample = drawer.draw(generator("sample"), "sample", label=label, figures=False).question
        if unknown := entry.parts.keys() - drawer.sections.keys():
            raise RegquizError(f"{family_id} has no part {min(unknown)!r}. It has: {', '.join(drawer.sections)}.")
        return _Slot(label, entry, drawer, _adjusted(sample, entry))

    @property
    def columns(self) -> tuple[Column, ...]:
        samples = [slot.sample for group in self._groups for slot in group]
        return tuple(
            Column(each.label, each.marks, tuple(box for part in each.parts for box in each.boxes(part)))
            for each in samples
        )

    @property
    def recipe(self) -> dict[str, str]:
        """Everything that shapes the papers, under names that a person can read in a list of differences."""
        recipe = {name: str(value) for name, value in asdict(self._exam.settings).items() if name not in _NOT_DRAWN}
        recipe["shuffle"] = str(self._exam.shuffle)
        recipe["convention"] = str(self._convention)
        recipe["questions"] = ", ".join("/".join(slot.label for slot in group) for group in self._groups)
        for slot in (slot for group in self._groups for slot in group):
            entry = replace(slot.entry, id="", among=(), data=self._data_fingerprints.get(slot.entry.data, ""))
            recipe[f"settings of {slot.label}"] = codec.encode(entry).decode()
            recipe[f"files of {slot.label}"] = slot.drawer.family.fingerprint()
            for name, fingerprint in shared_files(slot.drawer.family).items():
                recipe[f"files of {slot.label}, {name}"] = fingerprint
        return recipe

    def papers(self, secret: str, owners: Mapping[str, Collection[str]]) -> dict[str, Paper]:
        """A paper for each owner, avoiding the variants whose fingerprints are listed for them.

        One question is drawn for everybody before the next, which is quicker than a paper at a time.
        """
        orders = {owner: self._labels(secret, owner) for owner in owners}
        drawn: dict[str, dict[str, Question]] = {owner: {} for owner in owners}
        for slot in (slot for group in self._groups for slot in group):
            for owner, seen in owners.items():
                if slot.label in orders[owner]:
                    twins = [each.fingerprint() for each in drawn[owner].values() if each.id == slot.sample.id]
                    drawn[owner][slot.label] = _question(slot, secret, owner, [*seen, *twins] if twins else seen)
        return {owner: Paper(tuple(drawn[owner][label] for label in orders[owner])) for owner in owners}

    def _labels(self, secret: str, owner: str) -> list[str]:
        """A paper's questions, in order. Each lot has a generator of its own, so none depends on any other."""

        def by_lot(purpose: str, labels: Sequence[str]) -> list[str]:
            return sorted(labels, key=lambda label: generator("exam", secret, owner, label, purpose).random())

        labels: list[str] = []
        for group in self._groups:
            offered = [slot.label for slot in group]
            picked = by_lot("pick", offered)[: group[0].entry.pick] if group[1:] else offered
            labels += [label for label in offered if label in picked]
        return by_lot("order", labels) if self._exam.shuffle else labels


def _question(slot: _Slot, secret: str, owner: str, seen: Collection[str]) -> Question:
    rng, seed = generator("exam", secret, owner, slot.label), f"of {owner}"
    for _ in range(RESIT_DRAWS):
        question = _adjusted(slot.drawer.draw(rng, seed, label=slot.label).question, slot.entry)
        if question.layout() != slot.layout:
            raise AuthoringError(
                f"{slot.drawer.family.path}, seed {seed}: this variant's answer boxes or marks differ from another's."
                " Give every variant the same parts, sizes and marks."
            )
        if not seen or question.fingerprint() not in seen:
            return question
    raise RegquizError(f"{slot.label} has no variant left that {owner} has not seen. Use another question.")


def _require_equal_marks(group: Sequence[_Slot]) -> None:
    if group[0].entry.pick < len(group) and len({slot.sample.marks for slot in group}) > 1:
        worth = ", ".join(f"{slot.label} {marks_text(slot.sample.marks)}" for slot in group)
        raise RegquizError(f"these carry different marks ({worth}), so papers would differ in total. Set `marks`.")


def _adjusted(question: Question, entry: QuestionTable) -> Question:
    """With the exam file's marks and tolerances. They are applied after the draw, so they change nobody's numbers."""
    parts = []
    for part in question.parts:
        own = entry.parts.get(part.name, Overrides())
        part = _with_tolerance(_with_tolerance(part, entry), own)
        parts.append(replace(part, marks=exact(own.marks)) if own.marks else part)
    question = replace(question, parts=tuple(parts))
    return with_marks(question, exact(entry.marks)) if entry.marks else question


def with_marks(
    question: Question, marks: Fraction, units: Sequence[Fraction | int] = _HALVES_THEN_QUARTERS
) -> Question:
    shares = share_out(marks, [part.marks for part in question.parts], units)
    parts = (replace(part, marks=share) for part, share in zip(question.parts, shares, strict=True))
    return replace(question, parts=tuple(parts))


def _with_tolerance(part: Part, overrides: Overrides) -> Part:
    if overrides.abs_tol is None and overrides.rel_tol is None:
        return part
    return part.with_tolerance(Tolerance(exact(overrides.abs_tol or 0), exact(overrides.rel_tol or 0)))


def share_out(
    total: Fraction, weights: Sequence[Fraction], units: Sequence[Fraction | int] = _HALVES_THEN_QUARTERS
) -> list[Fraction]:
    """`total` in proportion to the weights, rounded to the first of the units that leaves every share something."""
    shares = [total * weight / sum(weights) for weight in weights]
    if all(share % units[-1] == 0 for share in shares):
        return shares
    for unit in units:
        counts = [share // unit for share in shares]
        if total % unit == 0 and all(counts):
            by_remainder = sorted(range(len(shares)), key=lambda at: -(shares[at] % unit))
            for at in by_remainder[: total // unit - sum(counts)]:
                counts[at] += 1
            return [Fraction(count * unit) for count in counts]
    # Some share is smaller than any unit, so round to hundredths, which is how marks are printed.
    return shares if units[-1] == _CENT else share_out(total, weights, [_CENT])
