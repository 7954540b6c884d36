"""Trees and numbers as plain text and as LaTeX. Both read back through the grammar."""

import re
from decimal import Context, Decimal
from fractions import Fraction

from regquiz.parsing.names import GREEK, name_key
from regquiz.parsing.tree import Node

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_BINDING = {"add": _SUM, "sub": _SUM, "neg": _PRODUCT, "mul": _PRODUCT, "div": _PRODUCT, "pow": _POWER}
_LATEX_FUNCTIONS = {
    **{name: "\\" + name for name in ("exp", "ln", "min", "max", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{"a" + name: "\\arc" + name for name in ("sin", "cos", "tan")},
    "log10": r"\log_{10}",
    "log2": r"\log_{2}",
}
_ESCAPES = {**{sign: "\\" + sign for sign in "{}%&#_$"}, **dict.fromkeys("\\^~", " ")}
_USUAL_INDEX = re.compile(r"[Ss][xy]{2}|lambda(?:min|max)|[a-z][ij]")
_NAME_PARTS = re.compile(rf"({'|'.join(GREEK)}|[A-Za-z])([A-Za-z0-9]*?)(hat|bar|tilde)?")


def decimal_text(value: Fraction, digits: int) -> str:
    """The value to so many significant digits, without trailing zeros."""
    context = Context(prec=digits)
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context)
    return format(rounded, "f" if -7 < rounded.adjusted() < 16 else "e").replace("e+", "e")


def exact_text(value: Fraction) -> str:
    """A decimal if there is an exact one, or else a fraction."""
    length = value.denominator.bit_length()
    if pow(10, length, value.denominator) == 0:  # the denominator divides a power of ten
        return decimal_text(value, length + value.numerator.bit_length() + 1)
    return str(value)


def number_text(value: Fraction) -> str:
    """The value exactly if that is short, or else to 15 significant digits."""
    text = exact_text(value)
    return text if len(text) <= (15 if "/" in text else 30) else decimal_text(value, 15)


def number_latex(text: str) -> str:
    """The LaTeX for what number_text or exact_text gave."""
    text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text) if "/" in text else text
    return re.sub(r"e(-?\d+)", r" \\times 10^{\1}", text)


def text_latex(text: str) -> str:
    return r"\text{" + "".join(_ESCAPES.get(character, character) for character in " ".join(text.split())) + "}"


def to_text(node: Node) -> str:
    op, args = node.op, node.args
    if op == "constant":
        return exact_text(Fraction(node.text))
    if op == "symbol":
        return node.text
    if op not in _BINDING:
        return f"{op}({', '.join(map(to_text, args))})" if args else {"e": "exp(1)"}.get(op, op)

    def operand(at: int) -> str:
        text = to_text(args[at])
        fraction = args[at].op == "constant" and "/" in text
        # In x^1/2 the power could be taken for a half.
        unclear = op == "div" and at == 0 and text.endswith("^1")
        bracketed = _needs_brackets(node, at, text) or unclear or (fraction and _BINDING[op] > _SUM)
        return f"({text})" if bracketed else text

    sign = {"add": " + ", "sub": " - ", "mul": "*", "div": "/", "pow": "^", "neg": ""}[op]
    return ("-" if op == "neg" else "") + sign.join(map(operand, range(len(args))))


def _needs_brackets(parent: Node, at: int, printed: str) -> bool:
    inner, outer = _BINDING.get(parent.args[at].op, _ATOM), _BINDING[parent.op]
    leads = at == 0 and parent.op not in ("pow", "neg")
    if printed.startswith("-") and not leads:
        return True
    return inner < outer or (inner == outer and not leads)


def to_latex(node: Node) -> str:
    op, args = node.op, node.args
    if op == "constant":
        return number_latex(to_text(node))
    if op == "symbol":
        return _symbol_latex(node.text)
    if not args:
        return r"\pi" if op == "pi" else r"\mathrm{e}"
    inner = [to_latex(arg) for arg in args]
    if op == "div":
        return rf"\frac{{{inner[0]}}}{{{inner[1]}}}"
    if op == "sqrt":
        return rf"\sqrt{{{inner[0]}}}"
    if op == "abs":
        return rf"\left|{inner[0]}\right|"
    if op not in _BINDING:
        return _LATEX_FUNCTIONS.get(op, rf"\operatorname{{{op}}}") + _bracketed(", ".join(inner))
    if op == "pow":
        plain = args[0].op in ("symbol", "pi", "abs") or inner[0].replace(".", "").isdecimal()
        return f"{inner[0] if plain else _bracketed(inner[0])}^{{{inner[1]}}}"
    inner = [
        _bracketed(text) if args[at].op != "div" and _needs_brackets(node, at, text) else text
        for at, text in enumerate(inner)
    ]
    if op == "mul":
        return inner[0] + "".join(_times(text) + text for text in inner[1:])
    return "-" + inner[0] if op == "neg" else (" + " if op == "add" else " - ").join(inner)


def _times(factor: str) -> str:
    """A dot wherever standing side by side could be misread."""
    unclear = factor[0].isdecimal() or factor.startswith((r"\frac", r"\left|", r"\mathrm{e}", "x", "X", "e", "E"))
    return r" \cdot " if unclear else " "


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)"


def _symbol_latex(name: str) -> str:
    if parts := _NAME_PARTS.fullmatch(name_key(name)):
        stem, index, accent = parts.groups("")
        marked = name_key(name.split("_")[0]) in (stem, stem + accent)
        if marked or index.isdecimal() or not index or _USUAL_INDEX.fullmatch(stem + index):
            stem = "\\" + stem if stem in GREEK else stem
            stem = rf"\{accent}{{{stem}}}" if accent else stem
            return f"{stem}_{{{index}}}" if index else stem
    return rf"\mathrm{{{name}}}" if name.isascii() and name.isalnum() else text_latex(name)
