import math
from fractions import Fraction

import pytest

from regquiz.parsing import Unreadable, is_blank, read_number

# fmt: off
SPELLINGS = {
    "1/2": [
        "0.5", ".5", "0,5", "½", "¹⁄₂", "1⁄2", "1 / 2", "1÷2", "50%", "50 %", r"50\%", "50 per cent", "2^-1", "2⁻¹",
        "2**-1", "2^{-1}", r"\dfrac12", r"\tfrac 1 2", r"\boxed{0.5}", r"\boxed{\frac{1}{2}}", r"\(0.5\)", "$$0.5$$",
        r"0{,}5", r"\left(\frac{1}{2}\right)", "np.float64(0.5)", "array([0.5])", "tensor(0.5000)", "[1] 0.5",
        "## [1] 0.5", "ans =\n\n    0.5000\n", "Fraction(1, 2)", "'0.5", "=1/2", '"0.5"', "“0.5”", "**0.5**", "`0.5`",
        "٠٫٥", "۰.۵", "०.५", "𝟎.𝟓", "\u200e0.5\u200f", "\ufeff0.5\r\n", "half", "one half", "~0.5", "≈0.5",
        "approximately 0.5", "about 0.5", "approx. 0.5", "0.5 approx", "0.5 (approx.)", "0.500 (3 s.f.)", "0.50 (2dp)",
        "0.50 to 2 decimal places", "0.5 units", r"\hat{w}_1 = 0.5", "ŵ₁ = 0.5", "β̂ = 0.5", "𝜆 = 0.5", "λ* = 0.5",
        r"\lambda^* = 0.5", r"\lambda_{\max} \approx 0.5", "λ^{*}=0.5", "R^2 = 0.5", "R² = 0.5", "df(λ) = 0.5",
        "w[0] = 0.5", "E[w] = 0.5", "||w||_1 = 0.5", "‖w‖₂² = 0.5", "Test MSE: 0.5", "Answer: 0.5", "answer:0.5",
        "The slope is about 0.5.", "best λ = 0.5", "lam <- 0.5", "e = 0.5", "w = Sxy/(Sxx+λ) = 7/14 = 0.5",
        "w = 7/14\n= 0.5", "1/2 (= 0.5)", "5e-1", "5E-01", "5.e-1", "5 e-1", "5 × 10^-1", "5x10^-1", "5·10⁻¹",
        r"5 \times 10^{-1}", r"5\cdot10^{-1}", "5*10^(-1)", "5,0e-1", "5,000e-1", "1 - 0.5", "1-0.5", "|-0.5|",
        "sqrt(1/4)", "0.25^0.5", "max(0,1-0.5)", r"\text{MSE} = 0.5", r"0.5\text{ units}", "0.5;", "(1/2)",
        "cross-validation error = 0.5", "R-squared = 0.5", "5-fold CV error = 0.5", "model.alpha_ = 0.5", "it's 0.5",
        "L2 norm = 0.5", "y(3) = 0.5", "Bias^2 = 0.5", r"\hat w^{(1)} = 0.5", "lambda.min = 0.5", "MSE (test) = 0.5",
        r"\hat{\beta}^{\text{ridge}} = 0.5", r"\hat\beta_{\text{ridge}} = 0.5", r"\|w\|_2^2 = 0.5", "log loss = 0.5",
    ],
    "3/2": ["1 1/2", "1½", "1 ½", r"1\frac{1}{2}", "1,5", "(1+2)(1/2)", "3 x 0.5"],
    "-3/2": ["-1 1/2", "−1½", "- 1.5", "minus 1.5", "negative 1.5", "(-1.5)", r"-\frac32", r"\frac{-3}{2}", "3/-2"],
    "1234567": ["1,234,567", "1.234.567", "1 234 567", "1'234'567", "1’234’567", "12,34,567", "1_234_567",
                r"1\,234\,567", "1\u202f234\u202f567", "1{,}234{,}567"],
    "1234.5": ["1,234.5", "1.234,5", "1 234,5", "1'234.50", "1234,500"],
    "-4": ["-2^2", "-2²", "-(2)^2"],
    "512": ["2^3^2", "2^9"],
    "0": ["0", "zero", "Zero.", "-0", "0.", "0,000", "exactly 0", "sin(pi)", "ln(1)", "0e0", "0^2", "sign(0)"],
    "1": ["0^0", "sign(0.2)", "-sign(-3)"],
    "3": ["three", "3 features", "3 non-zero coefficients", "√9", r"\sqrt9", r"\sqrt[3]{27}", "∛27", "log10(1000)",
          r"\log_2 8", r"\log_{10}(1000)", "math.sqrt(9)", "3.", "3 degrees of freedom", "k=3"],
}
REFUSED = [
    "", " ", "-", "?", "=", "w =", "0.5 =", "n/a", "nan", "inf", "∞", "1/0", "0^-1", "sqrt(-1)", "ln(0)", "tan(pi/2)",
    "1,000", "12,345", "1,2,3", "1,23,4", "1.2.3", "1..2", "1, 5", "0. 5", "1 2", "1\n234", "2\n-3", "1.2 -0.4", "05",
    "0.5 ± 0.1", "0.5 +/- 0.1", "0.5+-0.1", "0.5 +- 0.1", "±0.5", "0.4-0.5", "0.4 – 0.5", "0.4 to 0.5", "[0.4, 0.5]",
    "between 1 and 2", "<0.5", "λ >= 0.5", "λ != 0.5", "λ ≠ 0.5", "λ is not 0.5", "0.5?", "maybe 0.5", "1 or 2",
    "λ = 0.1, w = 0.5", "λ = 0.1 gives w = 0.5", "log λ = -2", "log10(λ) = -2", "2w = 1", "1/λ = 100", "-w = 3",
    "2026-01-02", "1/2/2026", "1/2/26", "01/02", "Jan-02", "2-Jan", "02.01.2026", "2026-01-02 00:00:00", "12:30", "3:7",
    "#VALUE!", "#N/A", "####", "5 million", "5k", "2 squared", "3 thirds", "5!", "2·35", "0.43 (3/7)", "3/7 (0.43)",
    "2.35(2)", "0.(3)", r"0.\overline{3}", "10-2", "1x10-2", "1e", "1e^-2", "e-2", "2^1/2", "1/2(3)", "1/2√2",
    "ln 3/2", "log(100)", "--1", "1 3/2", "0x10", "1j", "1e1001", "10^10^10", "exp(1e9)", "9^9^9",
    "(" * 99 + "1" + ")" * 99, "1" * 2001, "1+" * 500 + "1", "\u202e12", r"\frac{1}", r"\input{x}", "<b>1</b>",
    "w = -x = 3", "0.5 and 0.6", "the best λ is 0.1 and the error is 0.5", "TRUE", "1/2%", "2{3}4", "x^2 + 1 = 5",
    "(1", "1)", "(1]", "1$2", "1.10^-2", "=-2^2", "λ<-2", "3: 7", "5.19×107", "0.3...", "\xad0.5",
]
# fmt: on


@pytest.mark.parametrize(("value", "text"), [(value, text) for value, texts in SPELLINGS.items() for text in texts])
def test_spellings(value, text):
    assert set(read_number(text).value) == {Fraction(value)}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[:30])
def test_refused(text):
    with pytest.raises(Unreadable):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("√2", 2**0.5),
        ("√3/2", 3**0.5 / 2),
        ("2√2", 8**0.5),
        ("e^-1", 1 / math.e),
        ("2π", math.tau),
        ("ln2", math.log(2)),
    ],
)
def test_irrational_values(text, value):
    assert float(read_number(text).value[0]) == pytest.approx(value, rel=1e-14)


def test_every_link_of_a_chain_is_kept():
    reading = read_number("w = 6/(10+4) = 0.5")
    assert reading.value == (Fraction(3, 7), Fraction(1, 2))
    assert reading.text == "3/7 ≈ 0.5"


@pytest.mark.parametrize(
    ("text", "auto", "point", "comma"),
    [
        ("1.234", "1.234", "1.234", None),
        ("1,234", None, "1234", "1.234"),
        ("0,5", *["0.5"] * 3),
        ("0.500", *["0.5"] * 3),
    ],
)
def test_decimal_conventions(text, auto, point, comma):
    for decimal, value in (("auto", auto), ("point", point), ("comma", comma)):
        if value is None:
            with pytest.raises(Unreadable, match=r"1234 or 1\.234"):
                read_number(text, decimal)
        else:
            assert read_number(text, decimal).value == (Fraction(value),)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("2-Jan", "date"),
        ("#DIV/0!", "spreadsheet"),
        ("9^9^9", "too large"),
        ("1 or 2", "one definite"),
        ("1/0", "zero"),
    ],
)
def test_reasons_name_the_cause(text, reason):
    with pytest.raises(Unreadable, match=reason):
        read_number(text)


@pytest.mark.parametrize(
    "text", ["(1.25)", "( 1,25 )", "$(1.25)", "($1,250.00)", "(3)", "(25%)", "(25)%", "w = (1.25)"]
)
def test_a_number_alone_in_round_brackets_may_be_negative(text):
    with pytest.raises(Unreadable, match="as in accounts"):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "value"), [("(0.00)", "0"), ("-(1.25)", "-1.25"), ("(+1.25)", "1.25"), ("[1.25]", "1.25"), ("(2)^2", "4")]
)
def test_other_brackets_leave_the_sign_clear(text, value):
    assert read_number(text).value == (Fraction(value),)


def test_blank_means_nothing_to_see():
    assert all(map(is_blank, ["", " \t\r\n", "\u200b\ufeff\xa0", "\u3164", "\x00"]))
    assert not any(map(is_blank, ["0", "-", "\u200b."]))
