import itertools
import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from regquiz import Choice, Formula, Integer, Matching, Number, Ordering, Selection, Table, Vector
from regquiz.kinds import Tolerance
from regquiz.kinds.tolerance import accepted_range

CASES = (Path(__file__).parents[1] / "parsing" / "typed-answers.jsonl").read_text(encoding="utf-8").split("\n")


def test_every_labelled_typed_answer():
    for case in map(json.loads, filter(None, CASES)):
        tolerance = {f"{mode}_tol": value for mode, value in case.get("tolerance", {}).items()}
        if case["kind"] == "expression":
            part = Formula(case["key"], symbols=case["symbols"], positive=case["positive"])
        elif case["kind"] == "set":
            part = Selection(case["key"], options=case["options"])
        else:
            part = {"number": Number, "vector": Vector}[case["kind"]](case["key"], **tolerance)
        assert part.mark(case["typed"]).verdict.replace("partial", "wrong") == case["verdict"], case


def test_both_ends_of_a_range_count_and_nothing_beyond():
    rng = Random(1)
    for _ in range(300):
        key, margin = rng.randint(-9999, 9999), rng.randint(1, 300)
        part = Number(key / 1000, abs_tol=margin / 1000)
        for side in (-1, 1):
            assert part.mark(f"{key + side * margin}e-3").verdict == "correct"
            assert part.mark(f"{(key + side * margin) * 10**9 + side}e-12").verdict == "wrong"


def test_an_answer_may_miss_by_the_larger_of_the_two_tolerances():
    values = [Fraction(top, bottom) for top in range(-6, 7) for bottom in (1, 2, 3)]
    for absolute, relative in itertools.product([Fraction(0), Fraction(1, 3), Fraction(3, 2)], repeat=2):
        for key, given in itertools.product(values, repeat=2):
            is_within = abs(given - key) <= max(absolute, relative * abs(key))
            assert Tolerance(absolute, relative).accepts(key, given) == is_within


@pytest.mark.parametrize("decimal", ["auto", "point", "comma"])
def test_what_is_printed_is_accepted(decimal):
    rng = Random(2)
    for _ in range(200):
        value = Fraction(rng.randint(-(10**7), 10**7), rng.randint(1, 999)) * Fraction(10) ** rng.randint(-12, 6)
        tolerance = rng.choice([{}, {"abs_tol": 0}, {"abs_tol": 10.0 ** rng.randint(-6, 2)}, {"rel_tol": 1e-4}])
        for part in (Number(value, **tolerance), Vector([[value, 1.5], [-2.25, 1000]], **tolerance)):
            assert part.mark(part.freeze("a", None).typed(decimal=decimal), decimal).verdict == "correct"
        part = Number(value, **tolerance)
        assert [part.mark(end).verdict for end in accepted_range(value, part.tolerance)] == ["correct"] * 2


def test_rounding_as_the_paper_asks_never_loses_the_mark():
    rng = Random(3)
    for _ in range(500):
        size, value = Fraction(rng.randint(1, 99), 10 ** rng.randint(2, 5)), 10 ** rng.uniform(-3, 3)
        for tolerance in (Tolerance(absolute=size), Tolerance(relative=size)):
            unit, digits = tolerance.precision()
            rounded = format(value, f".{digits}{'g' if unit == 'figures' else 'f'}")
            assert tolerance.accepts(Fraction(value), Fraction(rounded))


@pytest.mark.parametrize(
    ("part", "typed", "verdict"),
    [
        (Number(0), " \u200b", "blank"),
        (Number(0.1 + 0.2, abs_tol=0.1), "0.2", "correct"),
        (Number(100, abs_tol=5, rel_tol=0.01), "105", "correct"),
        (Number(3 / 7), "3/7 = 0.5", "review"),
        (Number(25), "25%", "review"),
        (Number(0.25), "25%", "correct"),
        (Integer(120), "121", "wrong"),
        (Integer(120), "5*24", "correct"),
        (Vector([1, 2]), "(1; 2)", "correct"),
        (Vector([[1, 2], [3, 4]]), "((1; 2); (3; 4))", "correct"),
        (Vector([[1, 2], [3, 4]]), "[1 3; 2 4]", "wrong"),
        (Vector([1, 2]).named(["age", "bmi"]), "bmi = 2, age = 1", "correct"),
        (Table([1, 2], rows=["a", "b"], columns=["c"]), ["1", ""], "partial"),
        (Table([1, 2], rows=["a", "b"], columns=["c"]), ["1", "?"], "review"),
        (Table([1, 2], rows=["a", "b"], columns=["c"]), "1, 2", "correct"),
        (Choice(0.01, options=[0.001, 0.01, 0.1]), "λ = 1e-2", "correct"),
        (Choice("l", options={"r": "Ridge", "l": "Lasso"}), "(b)", "correct"),
        (Choice("l", options={"r": "Ridge", "l": "Lasso"}), "A or B", "review"),
        (Ordering(["x2", "x1", "x3"], options=["x1", "x2", "x3"]), "x2, x1, x3", "correct"),
        (Ordering(["x2", "x1", "x3"], options=["x1", "x2", "x3"]), "x1, x2, x3", "wrong"),
        (Ordering(["x2", "x1", "x3"], options=["x1", "x2", "x3"]), "x2, x2, x3", "review"),
        (Matching({"one": "b", "two": "a"}, options={"a": "first", "b": "second"}), "B, A", "correct"),
        (Matching({"one": "b", "two": "a"}, options={"a": "first", "b": "second"}), ["B", "B"], "partial"),
        (Selection([], options=["x1", "x2"]), "", "blank"),
        (Formula("w1*x1 + 2*x2", symbols=["w1", "x1", "x2"]), "w1x1+2x2", "correct"),
        (Formula("w1*x1 + 2*x2", symbols=["w1", "x1", "x2"]), "w1X1+2X2", "review"),
    ],
)
def test_verdicts(part, typed, verdict):
    assert part.mark(typed).verdict == verdict


def test_a_named_mistake_gives_its_credit():
    mark = Number(2, marks=4, mistakes={"doubled": 4}, credit={"doubled": 0.25}).mark("4.01")
    assert (mark.verdict, mark.marks, mark.mistake) == ("partial", 1, "doubled")


def test_one_matching_cell_does_not_diagnose_a_whole_table():
    part = Table([1, 2, 3], rows=list("abc"), columns=["d"], mistakes={"summed": [10, 20, 30]}, credit={"summed": 0.5})
    assert part.mark(["10", "7", "8"]).marks == 0
    assert part.mark(["10", "20", "8"]).marks == Fraction(1, 3)


def test_a_tables_right_cells_tell_two_mistakes_apart():
    part = Table([1, 2], rows=list("ab"), columns=["c"], mistakes={"both": [5, 9], "first": [5, 2]})
    assert [part.mark(cells).mistake for cells in (["5", "2"], ["5", "9"])] == ["first", "both"]


def test_a_wrong_formula_gets_a_counterexample():
    assert "w =" in Formula("2*lam*w", symbols=["lam", "w"], positive=["lam"]).mark("2λ|w|").reason


@pytest.mark.parametrize("size", [3, 4, 5, 6, 8])
def test_selections_pay_nothing_for_all_or_none_and_little_for_guessing(size):
    options = [f"x{number}" for number in range(1, size + 1)]
    subsets = [chosen for count in range(size + 1) for chosen in itertools.combinations(options, count)]
    for count in range(size + 1):
        part = Selection(options[:count], options=options)
        marks = [part.mark(", ".join(chosen) or "none").marks for chosen in subsets]
        assert marks[0] == (1 if count == 0 else 0)
        assert marks[-1] == (1 if count == size else 0)
        assert min(marks) == 0
        assert sum(marks) / len(marks) <= 0.125
