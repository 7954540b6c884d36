"""MathML 2, which QTI 2.1 prescribes, from the MathML Core that our pages use."""

import re
from functools import lru_cache
from html import escape, unescape

from regquiz.render.markup import mathml

_TAG = re.compile(r"<(m\w+)( [^>]*?)?(/?)>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_LENGTHS = {"lspace", "rspace", "width", "height", "depth", "minsize", "maxsize"}
_OF_MSTYLE = {"displaystyle", "scriptlevel"}


@lru_cache(maxsize=8192)
def strict_mathml(latex: str, display: bool) -> str:
    markup = _TAG.sub(_strict_tag, mathml(latex, display))
    if latex.startswith(r"\displaystyle"):  # MathML 2 allows that attribute only on a style
        markup = re.sub(r"(<math[^>]*>)(.*)(</math>)", r'\1<mstyle displaystyle="true">\2</mstyle>\3', markup)
    markup = re.sub(r"&\w+;", lambda match: escape(unescape(match[0])), markup)  # XML knows no &ApplyFunction;
    return markup.replace("<math", '<math xmlns="http://www.w3.org/1998/Math/MathML"', 1)


def _strict_tag(match: re.Match[str]) -> str:
    name, kept = match[1], {}
    for attribute, value in _ATTRIBUTE.findall(match[2] or ""):
        if attribute == "style":  # QTI has no CSS
            if name == "mtd" and (side := re.search(r"text-align: *(?:-webkit-)?(left|right)", value)):
                kept["columnalign"] = side[1]
        elif attribute in _LENGTHS:
            kept[attribute] = "0em" if value == "0" else value
        elif attribute not in _OF_MSTYLE or name == "mstyle":
            kept[attribute] = value
    attributes = "".join(f' {attribute}="{value}"' for attribute, value in kept.items())
    return f"<{name}{attributes}{match[3]}>"
