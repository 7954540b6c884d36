"""Rewrite the LaTeX that students type as plain notation. Unknown commands stay, and the grammar refuses them."""

import re

from regquiz.parsing.names import ACCENTS, FUNCTIONS, GREEK
from regquiz.parsing.reading import MAX_DEPTH, Unreadable

_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_ROOT_DEGREE = re.compile(r"\s*\[(\d{1,3})\]")
_COLUMN_FORMAT = re.compile(r"\s*\{[lcr| ]+\}")

_MATRICES = {"pmatrix", "bmatrix", "Bmatrix", "matrix", "smallmatrix", "array"}
_ACCENTS = ACCENTS | {"widehat": ACCENTS["hat"], "overline": ACCENTS["bar"], "widetilde": ACCENTS["tilde"]}
_STYLES = re.compile(r"text(?:rm|bf|it|tt)?|math(?:rm|bf|it|sf|tt|cal|bb)|operatorname|boldsymbol|bm|vec|boxed|mbox")
_SIZES = re.compile(r"left|right|[bB]igg?[lr]?|(?:display|text)style|rm|bf|[()\[\]!]")
_SIGNS = {
    **GREEK,
    **{"var" + name: GREEK[name] for name in ("epsilon", "theta", "phi", "rho")},
    **{name: " " + name for name in FUNCTIONS},
    **dict.fromkeys(("cdot", "times", "ast", "star"), "*"),
    **dict.fromkeys(("approx", "simeq", "sim", "cong", "doteq"), "≈"),
    **dict.fromkeys(("vert", "lvert", "rvert", "Vert", "lVert", "rVert", "|"), "|"),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("top", "intercal"), "T"),
    **dict.fromkeys(("emptyset", "varnothing"), "∅"),
    **dict.fromkeys(("to", "rightarrow", "Rightarrow", "implies"), "→"),
    **dict.fromkeys(("dots", "ldots", "cdots"), "..."),
    **{sign: sign for sign in "{}%_&#"},
    "\\": ";",
    "partial": "∂",
    "nabla": "∇",
    "in": "∈",
    "lt": "<",
    "le": "≤",
    "ge": "≥",
    "div": "/",
    "pm": "±",
    "infty": "∞",
    "prime": "'",
    "langle": "(",
    "rangle": ")",
    "gt": ">",
}


def without_latex(text: str, depth: int = 0) -> str:
    if depth > MAX_DEPTH:
        raise Unreadable(f"brackets are nested more than {MAX_DEPTH} deep")
    pieces, at = [], 0
    while command := _COMMAND.search(text, at):
        pieces.append(text[at : command.start()])
        plain, at = _expand(command[1], text, command.end(), depth)
        pieces.append(plain)
    return re.sub(r" ?(_\{?) ?", r"\1", "".join(pieces) + text[at:])


def _expand(name: str, text: str, at: int, depth: int) -> tuple[str, int]:
    """One command in plain notation, and where its arguments end."""
    if name in ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"):
        above, at = _argument(text, at, depth)
        below, at = _argument(text, at, depth)
        return f"{{{_grouped(above)}/{_grouped(below)}}}", at
    if name == "binom":  # the quick way to type a column of two
        above, at = _argument(text, at, depth)
        below, at = _argument(text, at, depth)
        return f"[{above};{below}]", at
    if name == "sqrt":
        degree = _ROOT_DEGREE.match(text, at)
        inside, at = _argument(text, degree.end() if degree else at, depth)
        return (f"{{{{{inside}}}^{{1/{degree[1]}}}}}" if degree else f"√{{{inside}}}"), at
    if name in ("begin", "end"):
        environment, at = _argument(text, at, depth)
        if environment not in _MATRICES:
            raise Unreadable("only LaTeX's matrix environments can be read")
        columns = _COLUMN_FORMAT.match(text, at) if environment == "array" else None
        return "[" if name == "begin" else "]", columns.end() if columns else at
    if name in _ACCENTS:
        inside, at = _argument(text, at, depth)
        return inside[:1] + _ACCENTS[name] + inside[1:], at
    if _STYLES.fullmatch(name):
        inside, at = _argument(text, at, depth)
        # Without its braces, a styled sum would merge with its neighbours.
        merges = re.search(r"\w\s*[-+*/]", inside) and not re.search("[=≈,]", inside)
        return (f"{{{inside}}}" if merges else inside), at
    return "" if _SIZES.fullmatch(name) else _SIGNS.get(name, "\\" + name), at


def _grouped(text: str) -> str:
    return text if text.isdecimal() else f"{{{text}}}"


def _argument(text: str, at: int, depth: int) -> tuple[str, int]:
    """A braced group, a command or a single character, as LaTeX takes them."""
    while text[at : at + 1].isspace():
        at += 1
    if text.startswith("{", at):
        level = 0
        for end in range(at, len(text)):
            if text[end] == "{":
                level += 1
            elif text[end] == "}":
                level -= 1
            if level == 0:
                return without_latex(text[at + 1 : end], depth + 1), end + 1
    elif command := _COMMAND.match(text, at):
        return without_latex(command[0], depth + 1), command.end()
    elif text[at : at + 1].isalnum():
        return text[at], at + 1
    raise Unreadable("a LaTeX command is unfinished: check its braces")
