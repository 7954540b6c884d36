"""Maths as HTML text with subscripts and superscripts, for places where a platform typesets nothing."""

import re
from functools import lru_cache
from html import escape, unescape
from unicodedata import normalize
from xml.etree.ElementTree import Element, fromstring

from regquiz.render.markup import mathml

_SPACED = set("=≠≈<>≤≥→←⇒∈∝∼±+−×·⋅")
_ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304", "~": "\u0303", "˜": "\u0303"}
_INVISIBLE = dict.fromkeys([*range(0x2061, 0x2065), 0xFE00, 0xFE01])  # "function application" and the like


@lru_cache(maxsize=8192)
def text_maths(latex: str) -> str:
    markup = re.sub(r"&\w+;", lambda match: escape(unescape(match[0])), mathml(latex))
    return " ".join(_text(fromstring(markup)).translate(_INVISIBLE).split())


def _text(node: Element) -> str:
    parts = list(map(_text, node))
    if node.tag in ("msub", "msup", "msubsup") and node[0].tag == "mfrac":
        parts[0] = f"({parts[0]})"
    match node.tag, parts:
        case "mi", []:
            name = escape(normalize("NFKC", node.text or ""), quote=False)
            return f"<i>{name}</i>" if len(name) == 1 and name.isalpha() else name
        case "mspace", _:
            return " "
        case "mphantom", _:
            return ""
        case _, []:
            return escape(node.text or "", quote=False)
        case "mfrac", [top, bottom] if node.get("linethickness") == "0":
            return f"{top} choose {bottom}"
        case "mfrac", [top, bottom]:
            return f"{_enclosed(node[0], top)}/{_enclosed(node[1], bottom)}"
        case "msqrt", _:
            return f"√{parts[0]}" if len(list(node.iter())) == 2 else f"√({_row(node, parts)})"
        case "mroot", [base, degree]:
            return f"<sup>{degree}</sup>√({base})"
        case "mover", [base, mark] if mark in _ACCENTS or "\u0300" <= mark <= "\u036f":
            return re.sub(r"(</i>)?$", _ACCENTS.get(mark, mark) + r"\1", base, count=1)
        case "msub" | "munder", [base, below]:
            return f"{base.rstrip()}<sub>{below}</sub>"
        case "msup" | "mover", [base, above]:
            return f"{base}<sup>{above}</sup>"
        case "msubsup" | "munderover", [base, below, above]:
            return f"{base}<sub>{below}</sub><sup>{above}</sup>"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return ", ".join(parts)
        case _:
            return _row(node, parts)


def _row(node: Element, parts: list[str]) -> str:
    row, follows_a_term = [], False
    for child, text in zip(node, parts, strict=True):
        if child.tag == "mo" and child.text in _SPACED and follows_a_term:
            text = f" {text} "
        elif text in (",", ";") or (child.tag in ("mi", "mo") and text.rstrip("\u2061").isalpha()):
            text = f"{text} "
        elif child.tag == "mfrac" and not _stands_alone(node, child):
            text = f"({text})"
        row.append(text)
        follows_a_term = child.tag != "mo" or child.text not in {*_SPACED, *"([,;"}
    return "".join(row)


def _stands_alone(row: Element, fraction: Element) -> bool:
    """Otherwise a half of n would read as 1/2n."""
    children = list(row)
    at = children.index(fraction)
    beside = [*children[max(0, at - 1) : at], *children[at + 1 : at + 2]]
    return all(each.tag == "mo" and each.text in {*_SPACED, *",;."} - {*"×·⋅"} for each in beside)


def _enclosed(node: Element, text: str) -> str:
    is_compound = node.tag == "mfrac" or (node.tag in ("mrow", "mstyle") and len(list(node.iter())) > 2)
    return f"({text})" if is_compound else text
