"""Answers pasted from programs or copied from the paper, and texts that only look like the answer."""

import math
from fractions import Fraction

import pytest

from regquiz.parsing import (
    Unreadable,
    evaluate,
    read_choice,
    read_formula,
    read_number,
    read_selection,
    read_sequence,
    read_vector,
)

FEATURES = [f"x{j}" for j in range(1, 9)]
WORDS = ["Never", "Only if $\\lambda > 0$.", "It does **not** change", "both"]
GLMNET = '4 x 1 sparse Matrix of class "dgCMatrix"\n     s0\n(Intercept)  0.2\nx1  1.25\nx2  .   \nx3  -0.5\n'


@pytest.mark.parametrize(
    "text", ["[1] 4 7", "## [1] 4 7", "[1] 4\n[2] 7", '[1] "x4" "x7"', "[1] x4 x7", "4, 7", "c(4, 7)", "{4, 7}"]
)
def test_rs_line_prefix_is_no_option(text):
    assert read_selection(text, FEATURES).text == "x4; x7"


def test_rs_line_prefix_in_other_kinds():
    assert read_choice("[1] 4", FEATURES).text == "x4"
    assert read_sequence("[1] 3 1 2", FEATURES[:3], 3).text == "x3; x1; x2"
    assert read_selection("[1] 0.1 1.0", ["0.1", "1", "10"]).text == "0.1; 1"


@pytest.mark.parametrize(
    "text",
    ["array([3, 6])", "(array([3, 6]),)", "[3 6]", "[3, 6]", "Index([3, 6], dtype='int64')", "np.array([3])",
     "tensor([3, 6])", "[1] 4 7\n[9] 8", "selected\n[1] 4 7"],
)  # fmt: skip
def test_numbers_that_may_not_count_from_one(text):
    with pytest.raises(Unreadable):
        read_selection(text, FEATURES)


def test_the_last_options_number_shows_that_counting_began_at_one():
    assert read_selection("[4, 8]", FEATURES).text == "x4; x8"


@pytest.mark.parametrize("names", [(), ("x1", "x2", "x3")])
@pytest.mark.parametrize(
    "text",
    [
        GLMNET,
        GLMNET.replace("\n", " "),
        GLMNET.replace("s0", "1"),
        GLMNET.replace("s0", "s=0.1"),
        GLMNET.replace("s0", "lambda.min"),
        "(Intercept)  x1  x2  x3\n0.2  1.25  0.00  -0.50",
        "  feature  coef\n0  x1  1.25\n1  x2  0.00\n2  x3 -0.50",
        "  Feature  Coefficient\n2  x3 -0.50\n1  x2  -0.00\n0  x1  1.25",
        "  coef feature\n0  1.25  x1\n1  0.00  x2\n2 -0.50  x3",
        "  0  1\n0  x1  1.25\n1  x2  0.00\n2  x3 -0.50",
        "  coef\nfeature\nx1  1.25\nx2  0.00\nx3 -0.50",
        "# A tibble: 4 × 2\nterm estimate\n<chr> <dbl>\n1 (Intercept) 0.2\n2 x1 1.25\n3 x2 0\n4 x3 -0.5",
        "const 0.2\nx1 1.25\nx2 0\nx3 -0.5\ndtype: float64",
    ],
)
def test_tables_of_coefficients(text, names):
    assert read_vector(text, (3,), names=names).value == (Fraction(5, 4), 0, Fraction(-1, 2))


def test_an_intercept_that_is_wanted_is_kept():
    assert read_vector(GLMNET, (4,)).text == "(0.2, 1.25, 0, -0.5)"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (GLMNET, ("intercept", "x1", "x2")),
        (GLMNET.replace("(Intercept)", "x0"), ()),
        ("feature abs_coef\n0 x1 1.25\n1 x2 0\n2 x3 0.5", ()),
        ("feature ridge lasso\n0 x1 1.1 1.25\n1 x2 0.1 0\n2 x3 -0.6 -0.5", ()),
    ],
)
def test_tables_of_something_else(text, names):
    with pytest.raises(Unreadable):
        read_vector(text, (3,), names=names)


@pytest.mark.parametrize(
    ("text", "label"),
    [("never", "A"), ("A) Never.", "A"), ("only if λ>0", "B"), ("it does not change", "C"), ("Both", "D"), ("b", "B")],
)
def test_an_options_own_words(text, label):
    assert read_choice(text, ["A", "B", "C", "D"], words=WORDS).text == label


def test_one_choice_is_not_cut_into_two():
    assert read_choice("rises, then falls", ["A", "B", "C"], words=["Rises", "Falls", "Rises, then falls"]).text == "C"


def test_several_options_in_their_own_words():
    labels = ["A", "B", "C", "D"]
    assert read_selection("It does not change;Only if λ > 0.;Never;", labels, words=WORDS).text == "A; B; C"
    assert read_selection("none", labels, words=["None", "a", "b", "c"]).value == frozenset()
    assert read_sequence("test, fit then tune", labels[:3], 3, words=["Fit", "Tune", "Test"]).text == "C; A; B"


@pytest.mark.parametrize(
    ("text", "words"),
    [("B) never", WORDS), ("never?", WORDS), ("not never", WORDS), ("only if λ<0", WORDS), ("never, never", WORDS),
     ("all", ["all", "some", "one", "two"]), ("2", ["2", "1", "0", "5"]), ("x", ["$X$", "$x$", "y", "z"]),
     ("ridge and lasso", ["ridge", "lasso", "ridge and lasso", "OLS"])],
)  # fmt: skip
def test_words_that_leave_a_doubt(text, words):
    with pytest.raises(Unreadable):
        read_selection(text, ["A", "B", "C", "D"], words=words)


@pytest.mark.parametrize(
    "text",
    ["w^2=-0.75", "w² = 4", "λ^{-1} = 2", r"\hat w_1^{3} = 8", "w squared is 4", "abs(w) = 2", "-3:4", "w = 3:4",
     "1/2:3", "(3):4", "√2 : 1", "2(1/3)", "-2(1/3)", "1[1/2]"],
)  # fmt: skip
def test_numbers_with_another_meaning(text):
    with pytest.raises(Unreadable):
        read_number(text)


@pytest.mark.parametrize(
    "text", ["σ² = 4", "R squared = 4", "mean squared error: 4", "E[w^2] = 4", "penalty = w^2 = 4", "w1: 4", "2(4/2)",
             "8*(1/2)", "16(1/2)^2"],
)  # fmt: skip
def test_their_harmless_neighbours(text):
    assert read_number(text).value == (4,)


def test_a_power_on_the_left_is_no_label():
    for text in ("λ² = σ²/τ²", "σ² = τ²", "1/λ = σ²/τ²"):
        with pytest.raises(Unreadable):
            read_formula(text, ["σ", "τ"])
    with pytest.raises(Unreadable):
        read_vector("w^2 = (1, 4)", (2,))


@pytest.mark.parametrize(
    ("text", "value"),
    [("sec(z)", 1 / math.cos(2)), (r"\csc z", 1 / math.sin(2)), ("cosec(z)", 1 / math.sin(2)),
     ("cot(z)", 1 / math.tan(2)), ("cot(pi/z)", 0), ("sech(z)", 1 / math.cosh(2)), ("coth(z)", 1 / math.tanh(2)),
     ("arcsec(z)", math.pi / 3), ("acsc(z)", math.pi / 6), ("arccot(z)", math.atan(0.5))],
)  # fmt: skip
def test_reciprocal_functions(text, value):
    assert float(evaluate(read_formula(text, ["z"]).value, {"z": Fraction(2)})) == pytest.approx(value)
