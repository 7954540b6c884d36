from fractions import Fraction

import pytest

from regquiz.parsing import Unreadable, read_vector

# fmt: off
PAIR = [
    "1.2 -0.4", "1.2, -0.4", "1.2,-0.4", "1.2; -0.4", "1.2\n-0.4", "1.2\t-0.4", "1.2 and -0.4", "1,2 -0,4", "1,2, -0,4",
    "1,2;-0,4", "(1.2, - 0.4)", "<1.2, -0.4>", "⟨1.2, −0.4⟩", "{1.2, -0.4}", "[1.2, -0.4,]", "[1.2 -0.4]'",
    "[1.2, -0.4].T", "(1.2, -0.4)ᵀ", r"(1.2, -0.4)^\top", r"\left[1.2,\; -0.4\right]^{\mathsf{T}}", "[[1.2], [-0.4]]",
    "[[ 1.2 -0.4]]", "[[ 1.2]\n [-0.4]]", "np.array([1.2, -0.4])", "array([ 1.2, -0.4], dtype=float32)",
    "tensor([ 1.2000, -0.4000])", "[np.float64(1.2), np.float64(-0.4)]", "[ 1.2e+00 -4.0e-01]", "c(1.2, -0.4)",
    "w <- c(1.2, -0.4)", "[1]  1.2 -0.4", "## [1]  1.2 -0.4", "[1] 1.2\n[2] -0.4", "     [,1]\n[1,]  1.2\n[2,] -0.4",
    "  x1   x2 \n 1.2 -0.4 ", "(Intercept)  age\n 1.2 -0.4", "   [,1]\nx1  1.2\nx2 -0.4",
    "ans =\n\n    1.2000\n   -0.4000\n", "w =\n\n   1.0e-03 *\n\n   1200   -400", "0    1.2\n1   -0.4\ndtype: float64",
    "x2 -0.4\nx1 1.2\nName: w, dtype: float64", "w2 = -0.4, w1 = 1.2", "w₁=1.2; w₂=−0.4", "β0 = 1.2 and β1 = -0.4",
    "w1 = 1.2\nw2 = -0.4", "w1=1.2 w2=-0.4", "w1 = 6/5 = 1.2, w2 = -0.4", r"\hat{w}_1 = 1.2, \hat{w}_2 = -0.4",
    "{'x1': 1.2, 'x2': -0.4}", "w[0] = 1.2, w[1] = -0.4", "c(x1 = 1.2, x2 = -0.4)", "w = (w1 = 1.2, w2 = -0.4)",
    "w1=1.2,w2=-0.4", "(w1, w2) = (1.2, -0.4)", "(w2, w1) = (-0.4, 1.2)", "intercept = 1.2, x1 = -0.4",
    r"\begin{bmatrix} 1.2 & -0.4 \end{bmatrix}", r"\left(\begin{array}{r}1.2\\-0.4\\\end{array}\right)",
    "\\begin{pmatrix}\n\\frac{6}{5} \\\\\n-\\frac25\n\\end{pmatrix}", r"\frac{1}{5}\begin{pmatrix}6\\-2\end{pmatrix}",
    "(6, -2)/5", "1/5 * [6, -2]", "(1/5)(6, -2)", "(6/5, -2/5) = (1.2, -0.4)", "(1 1/5, -2/5)", "[6/5 -2/5]",
    "[1 + 0.2  -0.4]", r"[\frac65 \frac{-2}{5}]", "ŵ ≈ (1.20, -0.40) (2 d.p.)", "Matrix([[6/5], [-2/5]])",
    "(1.2), (-0.4)", "1.2 | -0.4", "w^T = [1.2, -0.4]", "coef: [1.2 -0.4]", "1.2,\n-0.4", "['1.2', '-0.4']",
    r"\binom{1.2}{-0.4}", "(1.2, -0.4).",
]
MATRIX = [
    "[[1, 2], [3, 4]]", "[[1,2],[3,4]]", "[[1. 2.]\n [3. 4.]]", "array([[1, 2],\n       [3, 4]])", "[1 2; 3 4]",
    "[1,2;3,4]", "1 2\n3 4", "1\t2\r\n3\t4", "1,2\n3,4", "(1, 2), (3, 4)", "[1 2][3 4]", "[1 3; 2 4]'",
    "A =\n\n 1 2\n 3 4", "     [,1] [,2]\n[1,]    1    2\n[2,]    3    4",
    "   [,1]\n[1,] 1\n[2,] 3\n   [,2]\n[1,] 2\n[2,] 4", "   a  b\n0  1  2\n1  3  4", "   0  1\n0  1  2\n1  3  4",
    r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "a11=1, a21=3, a12=2, a22=4", "0.5*[2 4; 6 8]", "1,0 2,0\n3,0 4,0",
    "     x1 x2\n[1,] 1 2\n[2,] 3 4",
]
REFUSED = [
    ("1.2", 2), ("1, 2, 3", 2), ("[1] 1.2", 2), ("1.2 - 0.4", 2), ("1,,2", 2), ("1,,2", 3), ("1,5,2", 2), ("1,5, 2", 3),
    ("1,5 2,5", 4), ("1,000; 2", 2), ("1,000", 2), ("(1, 2", 2), ("(1, 2) or (2, 1)", 2), ("(1, nan)", 2),
    ("[1 2; 3 4]", 4), ("0 1.2\n1 -0.4", 4), ("w1 = 1, w1 = 2", 2), ("w1 = 1, w3 = 2", 2), ("w2 = 1, 2", 2),
    ("bmi = 1, age = 2", 2), ("(1, 2) = (1, 3)", 2), ("[1 ... 3]", 3), ("(1, 2)^2", 2), ("w2 = 1, w = 2", 2),
    ("1 -2, 3", 2), ("1, 2; 3", 3), ("- 1\n- 2", 2), ("2 (1, 2)", 3), ("bmi 1\nage 2\nsex 3", 2), ("1 200\n2 300", 2),
    ("1. 1.2\n2. -0.4", 4), ("w1 = 1, v2 = 2", 2),
]
# fmt: on


def values(text, *shape, **options):
    return [float(value) for value in read_vector(text, shape, **options).value]


@pytest.mark.parametrize("text", PAIR)
def test_vector_spellings(text):
    assert read_vector(text, (2,)).value == (Fraction("1.2"), Fraction("-0.4"))


@pytest.mark.parametrize("text", MATRIX)
def test_matrix_spellings(text):
    assert values(text, 2, 2) == [1, 2, 3, 4]


@pytest.mark.parametrize(("text", "length"), REFUSED)
def test_refused(text, length):
    with pytest.raises(Unreadable):
        read_vector(text, (length,))


@pytest.mark.parametrize(
    "text",
    [
        "[1. 0. 3.\n 4. 5.]",
        "1,0,3,4,5",
        "  Columns 1 through 3\n\n 1 0 3\n\n  Columns 4 through 5\n\n 4 5",
        '5 x 1 sparse Matrix of class "dgCMatrix"\n  s0\n(Intercept) 1\nx1 .\nx2 3\nx3 4\nx4 5',
    ],
)
def test_long_printouts(text):
    assert values(text, 5) == [1, 0, 3, 4, 5]


def test_a_flat_matrix_is_read_only_if_rows_and_columns_agree():
    assert values("1, 2, 2, 4", 2, 2) == [1, 2, 2, 4]
    with pytest.raises(Unreadable, match="rows or down columns"):
        values("1, 2, 3, 4", 2, 2)


def test_a_transpose_changes_the_shape():
    assert values("[1 4; 2 5; 3 6]^T", 2, 3) == [1, 2, 3, 4, 5, 6]
    with pytest.raises(Unreadable):
        values("[1 4; 2 5; 3 6]", 2, 3)


def test_the_papers_names_order_the_entries():
    assert values("BMI = 1, age = 2", 2, names=["age", "bmi"]) == [2, 1]
    assert values("bmi 1\nage 2\ndtype: int64", 2, names=["age", "bmi"]) == [2, 1]
    assert values("floor area = 1, age = 2", 2, names=["age", "floor area"]) == [2, 1]


@pytest.mark.parametrize("text", ["(1.25)\t2.00", "(1.25)\n(2.00)", "[(1.25), 2]", "w1 = (1.25), w2 = 2"])
def test_an_entry_in_round_brackets_may_be_negative(text):
    with pytest.raises(Unreadable, match="as in accounts"):
        values(text, 2)


def test_brackets_round_a_vector_a_row_or_a_factor_are_not_a_minus_sign():
    assert values("(1.25)", 1) == [1.25]
    assert values("((1.25); (2))", 2, 1) == values("(0.25)*[5, 8]", 2) == [1.25, 2]


def test_conventions():
    assert values("1,000; 2", 2, decimal="point") == [1000, 2]
    assert values("1,250; 2", 2, decimal="comma") == [1.25, 2]
    assert values("(3,4)", 2) == values("3,4", 2) == [3, 4]
    with pytest.raises(Unreadable):
        values("3,4", 2, decimal="comma")
