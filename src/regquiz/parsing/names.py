"""The spellings of symbols and functions."""

import re
import unicodedata

HAT, BAR, TILDE = "\u0302", "\u0304", "\u0303"
ACCENTS = {"hat": HAT, "bar": BAR, "tilde": TILDE}

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
    " omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))

RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh", "csch": "sinh", "coth": "tanh"}

# Typed name, in lower case, to operator. The grammar rewrites log, cbrt, pos and the reciprocals with other operators.
FUNCTIONS = {
    **{name: name for name in ("abs", "sign", "sqrt", "cbrt", "exp", "ln", "log", "log10", "log2", "min", "max")},
    **{name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "pow")},
    **{arc + name: "a" + name for arc in ("a", "arc") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: name for name in RECIPROCALS},
    **{arc + name: "a" + name for arc in ("a", "arc") for name in RECIPROCALS},
    "cosec": "csc",
    "cosech": "csch",
    **dict.fromkeys(("sgn", "signum"), "sign"),
    **dict.fromkeys(("maximum", "pmax"), "max"),
    **dict.fromkeys(("minimum", "pmin"), "min"),
    **dict.fromkeys(("fraction", "rational"), "div"),
    "fabs": "abs",
    "loge": "ln",
    "power": "pow",
    "relu": "pos",
}

# A name runs on through digits, accents and subscripts; it may prove to be a product of shorter names.
NAME = r"[^\W\d_](?:[^\W_]|[\u0300-\u036f]|_\{[^\W_][\w, ]{0,20}\}|_(?=[^\W_]))*"

_SPELLED_OUT = str.maketrans({letter: name for name, letter in (GREEK | ACCENTS).items()})
_SHORT_LAMBDA = re.compile(r"^([lL])(?:am|amb|amda|ambd|mbda)(?![a-z])")
_ACCENT_THEN_INDEX = re.compile(r"(hat|bar|tilde)(\d+)$")


def name_key(name: str) -> str:
    """One spelling for all of λ₁, lam1, lambda_1 and \\lambda_{1}, once they are cleaned."""
    name = _SHORT_LAMBDA.sub(r"\1ambda", unicodedata.normalize("NFKD", name))
    return _ACCENT_THEN_INDEX.sub(r"\2\1", re.sub(r"[_{}, ]", "", name.translate(_SPELLED_OUT)))
