from fractions import Fraction

import msgspec
import pytest

from regquiz.parsing import (
    Node,
    Undefined,
    Unreadable,
    constant,
    counterexample,
    evaluate,
    read_formula,
    symbol,
    to_latex,
)

DOMAINS = {
    "z": "real",
    "w": "real",
    "w0": "real",
    "lam": "positive",
    "n": "positive",
    "Sxy": "real",
    "sigma": "positive",
    "p": "unit",
}
SOFT = "sign(z)*Max(Abs(z) - lam, 0)"

# fmt: off
SAME = {
    SOFT: ["sgn(z)(|z|−λ)₊", r"\operatorname{sign}(z)\left(|z|-\lambda\right)_{+}", "sign(z)(|z|-λ)^+",
           "z*max(0,1-λ/|z|)", "z/|z| * max(|z|-λ,0)", "z - max(-λ, min(λ, z))", "z + (|z-λ| - |z+λ|)/2",
           r"\text{sgn}(z)\max\{|z|-\lambda,0\}", "np.sign(z)*np.maximum(np.abs(z)-lam, 0)",
           "S(z, λ) = relu(z-λ) - relu(-z-λ)", "sign(z)*max(sqrt(z^2)-λ; 0)",
           r"\mathrm{sign}(z) \cdot \max(\lvert z\rvert - \lambda, 0)", "sign z * max[|z|-λ, 0]"],
    "2*lam*w": ["2lamw", "2wλ", "2𝜆𝑤", "2 Lambda W", r"2\lambda w", "2 x λ x w", "dJ/dw = 2λw", "∂L/∂w = 2λw", "2,0λw",
                r"\frac{\partial L}{\partial w} = 2\lambda w", r"\nabla_w J = 2\lambda w", "(2)(λ)(w)", "2×λ×w"],
    "lam*w**2/2": ["½λw²", r"\frac12\lambda w^2", r"\frac{\lambda}{2}w^{2}", "λ/2*w^2", "w^2λ/2", "λ|w|^2/2",
                   "λ||w||^2/2", "pow(w,2)*λ/2"],
    "w0*Sxy": ["w_0 S_xy", "w₀Sxy", "S_{xy}w_{0}", "sxy*w0", "Sₓy w0"],
    "sigma**2/n": ["σ²/n", "(σ/√n)^2", "exp(2 ln(σ) - log(n))"],
    "1/(1 + exp(-z))": ["e^z/(1+e^z)", "1/(1+e⁻ᶻ)", "(1+tanh(z/2))/2", r"\frac{1}{1+\mathrm{e}^{-z}}", "1/(1+E**(-z))"],
    "log(1 + exp(z))": ["max(z,0) + ln(1+exp(-|z|))", "z + ln(1+e^(-z))", "ln((1+e^z)^3)/3"],
    "1": ["cosh(z)^2 - sinh(z)^2", "sin(z)^2+cos(z)^2", "sign(λ)", "max(p, 1)", "one"],
    "0": ["sqrt(λ)^2 - λ", "ln(exp(z)) - z", "sign(sqrt(λ)^2 - λ)"],
    "(1 - p)**200": ["((1-p)^100)^2", "exp(200 ln(1-p))"],
    "sqrt(p*(1 - p))": ["√p √(1-p)", "sqrt(|p-p^2|)"],
}
DIFFERENT = [
    ("exp(z)", "min(exp(z), 1e200)"), ("1 + z^-7", "|1 + z^-7|"),
    ("0", "max(z-1000, 0)"), ("0", "min(z+1e40, 0)"), ("z", "z + 1e-70"), ("sqrt(λ)", "sqrt(λ) + 1e-30"),
    ("0", "max(0, 1e-6 - |z-5|)"), ("0", "max(0, 1e-9 - (z-5)^2)"), ("0", "max(0, (z-5)(5.001-z))"),
    ("0", "max(z-1000,0) max(λ-1e6,0) max(-w-50,0)"), ("λ", "max(λ, 1e-12)"), ("p", "min(p, 0.99999)"),
    ("z", "sqrt(z^2)"), ("ln(z^2)", "2 ln(z)"), ("z w", "|z w|"), ("|z+w|", "|z|+|w|"), ("z", "asin(sin(z))"),
    ("z", "z^1000000"), ("z/3", "0.333z"), (SOFT, "sign(z) max(|z|-λ/2, 0)"), ("sqrt(z-1000)", "sqrt(z-999)"),
    ("z", "z/(λ-λ)"), ("1", "2"), ("z", "z + exp(-100)*z"), ("0", "max(0, min(z-1000, λ-1000))"),
    ("|z|^3", "z^sqrt(9)"), ("max(z,w,w0)", "max(z,w)"), ("|z w0|", "z w0"), ("z", "z + 0*sqrt(z+500)"),
]
REFUSED = [
    "1/2λ", "1/2 λ", "z/λ(1+w)", "z/nλ", "e^2z", "e^-λz", "e^-z/2", "λ^1/2", "√2λ", "ln λ/2", "w2", "(z+w)2", "2e-λ",
    "k", "2x", "z'", "z = 0 = ", "z + w = 0", "z, w", "z if z > 0", "max(z)", "max(0,5λ,z)", "sin^2(z)", "z!", "z/0",
    "z^(9^9^9)", "|z", "we", "nan", "z\nw", r"\sum_i z", "z_1", "S_{xx}", "2½z", "z ± λ", "λw = z", "Σ w",
    "argmin(z, w)", "z.real", "z%w", "w = z = λ+1 = 2",
]
# fmt: on


def tree(text):
    return read_formula(text, list(DOMAINS)).value


@pytest.mark.parametrize(("key", "text"), [(key, text) for key, texts in SAME.items() for text in texts])
def test_equal_forms_never_differ(key, text):
    assert counterexample(tree(key), tree(text), DOMAINS) is None


@pytest.mark.parametrize(("key", "text"), DIFFERENT)
def test_a_wrong_formula_gets_a_true_counterexample(key, text):
    found = counterexample(tree(key), tree(text), DOMAINS)
    assert evaluate(tree(key), found.values) == found.key != found.given
    assert all(DOMAINS[name] == "real" or value > 0 for name, value in found.values.items())
    assert found.values.get("p", 0) < 1


@pytest.mark.parametrize("text", REFUSED)
def test_refused(text):
    with pytest.raises(Unreadable):
        tree(text)


def test_the_counterexample_is_a_sentence_with_small_numbers():
    found = counterexample(tree("z/(1+lam)"), tree("z/lam"), DOMAINS)
    assert str(found) == "At z = 3, λ = 2, your formula gives 1.5, but the right one gives 1."


def test_a_key_with_no_value_is_not_passed_in_silence():
    with pytest.raises(Undefined):
        counterexample(tree("sqrt(-lam)"), tree("z"), DOMAINS)


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("lam", r"\lambda"),
        ("sigma", r"\sigma"),
        ("Sxy", "S_{xy}"),
        ("w0", "w_{0}"),
        ("lam_max", r"\lambda_{max}"),
        ("xbar", r"\bar{x}"),
        ("beta_hat", r"\hat{\beta}"),
        ("RSS", r"\mathrm{RSS}"),
        ("bias", r"\mathrm{bias}"),
        ("w_ols", "w_{ols}"),
        ("mu", r"\mu"),
        ("pred", r"\mathrm{pred}"),
        ("nu_1", r"\nu_{1}"),
        ("null", r"\mathrm{null}"),
    ],
)
def test_names_print_as_mathematics_and_read_back(name, latex):
    assert to_latex(symbol(name)) == latex
    assert read_formula(latex, [name]).value == symbol(name)


def test_follow_through_operators_survive_json():
    errors = tuple(map(symbol, ["part 1", "b", "c"]))
    rule = Node("pick", (Node("argmin", errors), constant(10), constant(Fraction(1, 3)), symbol("unanswered")))
    rule = msgspec.json.decode(msgspec.json.encode(rule), type=Node)
    assert evaluate(rule, {"part 1": Fraction(5), "b": Fraction(2), "c": Fraction(3)}) == Fraction(1, 3)
    with pytest.raises(Undefined, match="tie"):
        evaluate(rule, {"part 1": Fraction(2), "b": Fraction(2), "c": Fraction(3)})


def test_values_are_exact_where_rational_and_otherwise_good_to_50_digits():
    assert evaluate(tree("sqrt(4/9) + 8^(2/3) + log10(0.01)"), {}) == Fraction(8, 3)
    assert abs(evaluate(tree("sqrt(2)"), {}) ** 2 - 2) < Fraction(1, 10**50)
