"""A simulated class sitting a built exam, for the demo and for trying out grading."""

import math
from collections.abc import Iterator
from pathlib import Path
from random import Random

from regquiz.files.tables import write_csv
from regquiz.model.paper import Paper, Part
from regquiz.parsing import DecimalMark
from regquiz.store.folder import ExamFolder

_HARDNESS = {"easy": -1.3, "medium": -0.5, "hard": 0.3}  # the ability that has an even chance of being right
_BLANK, _NAMED_MISTAKE = 0.12, 0.55  # their shares of the answers that are not right


def simulated_answers(paper: Paper, rng: Random, decimal: DecimalMark = "auto") -> dict[str, str]:
    """One honest student of random ability, who makes named mistakes, slips and guesses."""
    ability = rng.gauss(0, 1.1)
    answers: dict[str, str] = {}
    for question in paper.questions:
        chance = 1 / (1 + math.exp(_HARDNESS[question.difficulty] - ability))
        for part in question.parts:
            texts = part.typed(decimal=decimal) if rng.random() < chance else _wrong(part, rng, decimal)
            answers |= zip(question.boxes(part), texts, strict=True)
    return answers


def _wrong(part: Part, rng: Random, decimal: DecimalMark) -> list[str]:
    key, roll = part.key, rng.random()
    if roll < _BLANK or key.needs_marker:
        return [""] * part.box_count
    if roll < _BLANK + _NAMED_MISTAKE and part.mistakes:
        return part.typed(rng.choice(part.mistakes), decimal)
    return key.slip(rng, decimal)


def simulate_class(folder: Path, out: Path, seed: int = 0, absent: float = 0.05) -> None:
    """Write a responses table for everyone who has a paper."""
    home, rng = ExamFolder(folder), Random(seed)
    exam = home.read_exam()
    boxes = exam.boxes

    def rows() -> Iterator[list[str]]:
        yield ["student_id", *boxes]
        for seat in (each for each in exam.seats if not each.is_spare):
            paper = home.read_paper(exam, seat.paper)
            answers = {} if rng.random() < absent else simulated_answers(paper, rng, exam.settings.decimal)
            yield [seat.student.id, *(answers.get(box, "") for box in boxes)]

    write_csv(out, rows())
