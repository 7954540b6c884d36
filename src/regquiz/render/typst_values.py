"""Python values as Typst expressions. Text is only ever written as an escaped literal."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

# \u{…} means the same in a string as in markup, so a literal stays text wherever a template puts it.
_SYNTAX = re.compile(r"""[\\"#$\[\]*_`@<>/~\r\n]""")
_CONTROL = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class TypstCode:
    """A Typst expression made by this package. It is not a str, so that text cannot be joined on to it."""

    code: str


@lru_cache(maxsize=2048)
def literal(text: str) -> str:
    text = _CONTROL.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)
    return '"' + _SYNTAX.sub(lambda match: f"\\u{{{ord(match[0]):x}}}", text) + '"'


def argument(text: str) -> str:
    """A shorter literal, for code written here that is certain to put it where Typst expects a value."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def expression(value: object) -> str:
    match value:
        case TypstCode():
            return value.code
        case str():
            return literal(value)
        case None:
            return "none"
        case bool():
            return str(value).lower()
        case int() | float():
            return f"({value})"
        case list() | tuple():
            return "(" + "".join(f"{expression(item)}," for item in value) + ")"
        case Mapping():
            return "(:" + "".join(f"{literal(str(key))}:{expression(item)}," for key, item in value.items()) + ")"
    return literal(str(value))
