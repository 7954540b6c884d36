"""Seeded properties: any text is read or refused, and whatever is printed reads back."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest
import sympy
from math_core import LatexToMathML

from regquiz import parsing
from regquiz.parsing import Node, Undefined, Unreadable, constant, evaluate, symbol

DOMAINS = {"z": "real", "x": "real", "lam": "positive", "Sxy": "real", "w0": "real"}
SYMBOLS = list(DOMAINS)
PIECES = [
    *"0123456789.,.,  ;;+-*/^()()[]{}||=≈%'_:&<>$\\\n\t²⁻½₁√λzxeEABC\u200b\u0302٣",
    *["max(", "sqrt", "ln", r"\frac", r"\sqrt", r"\hat", r"\text{", r"\begin{pmatrix}", r"\end{pmatrix}", "\\\\", "x1"],
    *[" and ", "all", " to ", "[1] ", "[1,] ", "w1 = ", "w2 = ", "1e99", "000", "c(", "Columns 1", "dtype: a", "..."],
]
READERS = [
    parsing.read_number,
    lambda text: parsing.read_formula(text, SYMBOLS),
    lambda text: parsing.read_vector(text, (2,)),
    lambda text: parsing.read_vector(text, (2, 2)),
    lambda text: parsing.read_choice(text, ["0", "0.1", "1", "∞"]),
    lambda text: parsing.read_selection(text, ["x1", "x2", "x3"]),
    lambda text: parsing.read_sequence(text, ["A", "B", "C"], 2),
]
ARITY = {"add": 2, "sub": 2, "mul": 2, "div": 2, "pow": 2, "max": 2, "min": 3, "pi": 0, "e": 0}
OPS = [*ARITY, "add", "sub", "mul", "mul", "div", "neg", "neg", "abs", "sign", "sqrt", "exp", "ln", "log2", "atan"]
POINT = dict(zip(SYMBOLS, map(Fraction, ["-7/3", "5/4", "3/11", "13/5", "-2/7"]), strict=True))
mathml = LatexToMathML().convert_with_local_state


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        value = Fraction(rng.randint(-9, 12), rng.choice([1, 1, 1, 2, 3, 10**9]))
        return symbol(rng.choice(SYMBOLS)) if rng.random() < 0.6 else constant(value)
    op = rng.choice(OPS)
    return Node(op, tuple(random_tree(rng, depth - 1) for _ in range(ARITY.get(op, 1))))


def test_any_text_is_read_or_refused_and_its_reading_reads_back():
    rng = random.Random(1)
    read = 0
    for _ in range(4000):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 8)))
        for reader in READERS:
            try:
                reading = reader(text)
            except Unreadable as reason:
                assert str(reason)
                continue
            read += 1
            assert reader(reading.text).text.replace("≈", "=") == reading.text.replace("≈", "="), text
            mathml(reading.latex, displaystyle=False)
    assert read > 300


@pytest.mark.parametrize(
    "piece", ["(", "9^", "-", "√", "|", r"\frac", r"\hat{", "1,", "1 ", "z", "z ", "a=", "z-", "\n1", "max(z,"]
)
def test_long_repetition_is_refused(piece):
    for count in (1990 // len(piece), 19_990 // len(piece), 10**6):
        for reader in READERS:
            with pytest.raises(Unreadable):
                reader(piece * count + "!")


def test_printed_trees_read_back():
    rng = random.Random(2)
    for _ in range(1500):
        tree = random_tree(rng, 3)
        try:
            value = evaluate(tree, POINT)
        except Undefined:
            continue
        mathml(parsing.to_latex(tree), displaystyle=False)
        for text in (parsing.to_text(tree), parsing.to_latex(tree)):
            again = evaluate(parsing.read_formula(text, SYMBOLS).value, POINT)
            assert abs(again - value) <= (1 + abs(value)) / 10**40, text


def test_printed_numbers_and_arrays_read_back():
    rng = random.Random(3)
    for _ in range(200):
        values = [Fraction(rng.randint(-9999, 9999), rng.choice([1, 7, 1000, 10**12])) for _ in range(6)]
        for shape in ((6,), (2, 3), (6, 1), (1, 6)):
            rows = ";".join(", ".join(map(str, values[at : at + shape[-1]])) for at in range(0, 6, shape[-1]))
            reading = parsing.read_vector(rows, shape)
            for text in (reading.text, reading.latex):
                assert list(parsing.read_vector(text, shape).value) == values
        assert parsing.read_number(parsing.read_number(str(values[0])).latex).value == (values[0],)


def test_sympy_agrees_on_values_and_its_rearrangements_never_differ():
    rng = random.Random(4)
    names = {name: sympy.Symbol(name, real=True, positive=name == "lam" or None) for name in SYMBOLS}
    functions = {"max": sympy.Max, "min": sympy.Min, "log2": lambda x: sympy.log(x, 2)}
    compared = 0
    for _ in range(120):
        tree = random_tree(rng, 3)
        text = parsing.to_text(tree)
        if "^" in text or "ln" in text or "log" in text or "sqrt" in text:  # sympy carries on into complex numbers
            continue
        with suppress(Undefined):
            value = evaluate(tree, POINT)
            expression = sympy.sympify(text, locals=names | functions, rational=True)
            expected = expression.subs({names[name]: x for name, x in POINT.items()})
            assert float(value) == pytest.approx(float(expected), rel=1e-9)
            expanded = parsing.read_formula(str(sympy.expand(expression)), SYMBOLS).value
            assert parsing.counterexample(tree, expanded, DOMAINS) is None, text
            compared += 1
    assert compared > 30
