"""The weighing of readings, apart from any image."""

from fractions import Fraction
from itertools import groupby, product

import numpy as np
import pytest

from regquiz.grading.rivals import open_readings
from regquiz.kinds import Mistake, NumberKey, Tolerance, VectorKey, cell_name
from regquiz.model.marking import mark_question
from regquiz.model.paper import Part, Question
from regquiz.parsing import Node, constant, read_vector, symbol
from regquiz.scanning.decoding import likelihoods
from regquiz.scanning.recogniser import ALPHABET
from regquiz.store.rivals import Rivals, joined

CLOSELY = Tolerance(relative=Fraction(1, 100))


@pytest.mark.parametrize("seed", range(3))
def test_a_texts_likelihood_is_the_sum_over_every_path_that_spells_it(seed):
    chances = np.random.default_rng(seed).dirichlet(np.ones(1 + len(ALPHABET)), size=4)
    sums = {}
    for path in product(range(chances.shape[1]), repeat=len(chances)):
        text = "".join(ALPHABET[column - 1] for column, _ in groupby(path) if column)
        sums[text] = sums.get(text, 0) + chances[range(len(path)), path].prod()
    texts = ["7", "11", "-1.5", "1/2", "111", "00"]
    assert likelihoods([chances], texts)[0] == pytest.approx([sums.get(text, 0) for text in texts])


def doubted(parts, **cells):
    question = Question("q", "q", "", "", "hand", "easy", 1, "", tuple(parts))
    answers = {f"q.{part.name}": joined(part.key, [cell.text for cell in cells[part.name]]) for part in parts}

    def mark(texts):
        return {part.name: each for part, each in zip(parts, mark_question(question, texts), strict=True)}

    return open_readings(
        question, answers, {f"q.{name}": each for name, each in cells.items()}, mark, has_other_keys=False
    )


def number(value, name="a", mistakes=(), **more):
    return Part(name, Fraction(1), NumberKey(values=(Fraction(value),), tolerance=CLOSELY, **more), mistakes)


@pytest.mark.parametrize(
    ("reading", "waits"),
    [
        (Rivals("17", close=("17.1",)), False),
        (Rivals("17", close=("77",)), True),
        (Rivals("17", remote=("77",)), False),
        (Rivals("77", remote=("17",)), True),
        (Rivals("77", close=("71",), remote=("7.7",)), False),
        (Rivals("77", remote=("11",)), True),
        (Rivals("11", remote=("77",)), False),
        (Rivals("503", illegible=True), True),
        (Rivals("17", illegible=True), False),
    ],
)
def test_a_close_rival_counts_either_way_and_a_remote_one_only_for_the_student(reading, waits):
    half_right = Mistake("slip", credit=Fraction(1, 2), values=(Fraction(11),))
    assert bool(doubted([number(17, mistakes=(half_right,))], a=[reading])) == waits


def test_a_rival_that_changes_only_a_later_mark_counts():
    twice = Node("mul", (constant(2), symbol(cell_name("a", 0))))
    parts = [number(10), number(20, "b", rules=(twice,))]
    assert doubted(parts, a=[Rivals("71", remote=("77",))], b=[Rivals("154")]) == {"q.a": {0}}
    assert doubted(parts, a=[Rivals("71", remote=("77",))], b=[Rivals("142")]) == {}


def test_a_vectors_rivals_are_tried_together():
    part = Part("a", Fraction(1), VectorKey(values=tuple(map(Fraction, (1, 2, 3, 4))), tolerance=CLOSELY, shape=(4,)))
    cells = [
        Rivals("7", remote=("9", "1")),
        Rivals("2"),
        Rivals("8", remote=("5", "3")),
        Rivals("9", remote=("6", "4")),
    ]
    assert doubted([part], a=cells) == {"q.a": {0, 2, 3}}
    assert doubted([part], a=[*cells[:3], Rivals("50")]) == {}


@pytest.mark.parametrize("shape", [(4,), (2, 2), (4, 1), (1, 4)])
def test_joined_cells_read_back_in_order(shape):
    values = (Fraction(3, 2), Fraction(-2), Fraction(1, 3), Fraction(0))
    text = joined(VectorKey(values=values, tolerance=CLOSELY, shape=shape), ["1,5", "-2", "1/3", "0"])
    assert read_vector(text, shape, "comma").value == values
