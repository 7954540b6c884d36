"""LaTeX maths to Typst, by way of the MathML that the web pages show.

One parser then reads the LaTeX for both formats, so a formula cannot mean one thing on screen and another on paper.
Every symbol is written as an escape, which leaves no comma, bracket or letter that Typst could read as syntax.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element, fromstring

from regquiz.errors import RegquizError
from regquiz.render.markup import mathml
from regquiz.render.typst_values import literal

_INVISIBLE = dict.fromkeys([*range(0x2061, 0x2065), 0xFE00, 0xFE01])
_FENCES = {*"()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧", ""}
_LARGE_OPERATORS = set("∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂")
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt"}
_ACCENTS = dict(
    zip(
        "ˆ^˜~¯ˉ˙¨ˇ˘´`˚→←",
        "\u0302\u0302\u0303\u0303\u0304\u0304\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6",
        strict=True,
    )
)
_SPANNING = {
    "‾": "line",
    "_": "line",
    "\u0332": "line",
    "\u0305": "line",
    "⏞": "brace",
    "⏟": "brace",
    "⎴": "bracket",
    "⎵": "bracket",
}
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_ENTITY = re.compile(r"&#?\w+;")
_TYPEFACES = {"b": "bold", "i": "italic", "code": "mono"}
_NOTHING = "#none;"


@lru_cache(maxsize=8192)
def to_maths(latex: str, display: bool) -> str:
    """What goes between Typst's dollars."""
    root = parse_xhtml(mathml(latex, display))
    try:
        if len(root) == 1 and root[0].tag == "mtable" and root[0].get("displaystyle") == "true":
            return " \\ ".join("&".join(map(_row, _aligned_cells(line))) for line in root[0])
        return _row(root)
    except NotImplementedError as error:
        raise RegquizError(f"the maths ${latex.strip()}$ cannot be printed: {error}. Write it more simply.") from None


def parse_xhtml(markup: str) -> Element:
    """XML knows only five of HTML's named characters."""
    return fromstring(_ENTITY.sub(lambda match: escape(unescape(match[0])), markup))


def _aligned_cells(line: Element) -> list[Element]:
    """MathML centres the `align` environment with a blank first cell, which would swap Typst's left and right."""
    return list(line)[1:] if len(line) and line[0].get("style") == "width: 50%" else list(line)


def _row(nodes: Iterable[Element]) -> str:
    return "".join(map(_convert, nodes))


def _argument(node: Element) -> str:
    return _convert(node) or _NOTHING


def _text(node: Element) -> str:
    return "".join(node.itertext()).translate(_INVISIBLE)


def _convert(node: Element) -> str:
    code = _unstyled(node)
    if code and node.tag != "mtable" and "displaystyle" in node.attrib:
        return f"{'display' if node.get('displaystyle') == 'true' else 'inline'}({code})"
    return code


def _unstyled(node: Element) -> str:
    match node.tag:
        case "mi" | "mn":
            return _operand(_text(node), upright=node.get("mathvariant") == "normal")
        case "mo":
            return _operator(node)
        case "mtext":
            code = f"words(#{literal(_text(node))})"
            for inner in node.iter():
                code = f"{_TYPEFACES[inner.tag]}({code})" if inner.tag in _TYPEFACES else code
            return code
        case "mspace":
            return _gap(node.get("width", ""))
        case "mfrac":
            function = "stacked" if node.get("linethickness") == "0" else "frac"
            return f"{function}({_argument(node[0])},{_argument(node[1])})"
        case "msqrt":
            return f"sqrt({_row(node) or _NOTHING})"
        case "mroot":
            return f"root({_argument(node[1])},{_argument(node[0])})"
        case "mtable":
            return _table(node)
        case "mphantom":
            return f"phantom({_row(node) or _NOTHING})"
        case "menclose":
            return f"{'cancel' if 'strike' in node.get('notation', '') else 'boxed'}({_row(node) or _NOTHING})"
        case "mrow" | "mstyle" | "mpadded":
            return _fenced(node) if len(node) > 1 and _stretches(node[0]) and _stretches(node[-1]) else _row(node)
        case tag if tag in _SCRIPTS:
            return _scripted(node)
    raise NotImplementedError(f"it needs MathML's {node.tag}")


def _gap(width: str) -> str:
    return f"gap(#{float(width.rstrip('rem'))})" if width.endswith("em") else ""


def _operand(text: str, upright: bool) -> str:
    if _NUMBER.fullmatch(text):
        return text
    if len(text) != 1:
        return f"words(#{literal(text)})" if text else ""
    if text.isspace():
        return "gap(#0.25)"
    if not text.isalnum():
        return f"ord(\\{text})"
    return f"upright(\\{text})" if upright else f"\\{text}"


def _operator(node: Element, limits: bool = False) -> str:
    text = _text(node)
    if not text.strip():
        return _gap(node.get("lspace", "")) + _gap(node.get("rspace", ""))
    if text[0].isalpha():
        return f"op(#{literal(text)}{',limits:#true' if limits else ''})"
    symbols = "".join(f"\\{character}" for character in text if not character.isspace())
    if (size := node.get("minsize", "")).endswith("em"):
        return f"ord(lr({symbols},size:#{float(size[:-2])}em))"
    if text in "|‖" and node.get("form") in ("prefix", "postfix"):
        return f'class("{"opening" if node.get("form") == "prefix" else "closing"}",{symbols})'
    tight = node.get("rspace") == "0" and text not in _LARGE_OPERATORS
    return f"ord({symbols})" if tight or text in "|‖" else symbols


def _stretches(node: Element) -> bool:
    return node.tag == "mo" and _text(node) in _FENCES and node.get("stretchy") != "false" and not node.get("minsize")


def _fenced(node: Element) -> str:
    first, *inside, last = node
    opening, closing = (f"\\{_text(end)}" if _text(end) else "zws " for end in (first, last))
    middle = "".join(f"mid(\\{_text(each)})" if each.get("stretchy") == "true" else _convert(each) for each in inside)
    return f"lr({opening}{middle}{closing})"


def _scripted(node: Element) -> str:
    base, *scripts = node
    stacked = node.tag.startswith(("munder", "mover"))
    if stacked and len(scripts) == 1 and scripts[0].tag == "mo":
        mark = _text(scripts[0])
        if mark in _SPANNING:
            return f"{node.tag[1:]}{_SPANNING[mark]}({_argument(base)})"
        if node.get("accent") == "true" and mark:
            return f"accent({_argument(base)},#{literal(_ACCENTS.get(mark, mark))})"
    if base.tag == "mo" and (_text(base) in _LARGE_OPERATORS or _text(base)[:1].isalpha()):
        code = _operator(base, limits=stacked) if stacked else f"scripts({_operator(base)})"
    else:
        code = f"limits({_argument(base)})" if stacked else _convert(base) or "zws"
    sides = "".join(f",{side}:{_argument(script)}" for side, script in zip(_SCRIPTS[node.tag], scripts, strict=True))
    return f"attach({code}{sides})"


def _table(node: Element) -> str:
    rows = [[_row(cell) or _NOTHING for cell in line] for line in node if len(line)]
    if not rows:
        return ""
    if node.get("displaystyle") == "true":
        return "mat(delim:#none," + ";".join("&".join(f"display({cell})" for cell in row) for row in rows) + ")"
    styles = [cell.get("style", "") for cell in node[0]]
    side = next((side for side in ("left", "right") if all(f"text-align: {side}" in each for each in styles)), "center")
    bars = "".join(f"{at}," for at, style in enumerate(styles[:-1], 1) if "border-right" in style)
    rules = "".join(
        f"{at}," for at, line in enumerate(node) if at and len(line) and "border-top" in line[0].get("style", "")
    )
    lines = f"augment:#(vline:({bars}),hline:({rules}))," if bars or rules else ""
    return f"mat(delim:#none,align:#{side},{lines}" + " ;".join(",".join(row) for row in rows) + ")"
