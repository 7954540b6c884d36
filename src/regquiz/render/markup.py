"""Markdown with LaTeX maths to HTML.

Maths, figures and numbers are lifted out first. That keeps Markdown from eating the _, \\\\ and | in formulas, and
leaves a skeleton that is the same for a whole class, so that it is parsed only once.
"""

import re
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Literal

import math_core
import msgspec

from regquiz.errors import RegquizError

if TYPE_CHECKING:
    from markdown import Markdown

_FIRST_SLOT = 0xF0000  # a private-use plane: one character stands for each slot
SLOT = re.compile("[\U000f0000-\U000ffffd]")
_FENCED = r"```.*?```|~~~.*?~~~"
_CODE = rf"{_FENCED}|``[^\n]+?``|`[^`\n]+`"
# Dollars that cannot open maths: "($)", "$/kg", R's "df$x + df$y", and "$5 or 6$".
_NOT_OPENING = (
    r"""(?!\$[\s),;:/'"’”?!]|\$\.\s|(?<=\w)\$\w[^$]*\w\$[^\W\d]|\$\d[\d,.]*[kKmM]?,? (?:[a-z]{3}|or |to |in ))"""
)
# Maths closes only after a non-space and before a non-digit, so "$5 or $6" stays text.
SPANS = (
    rf"(?P<code>{_CODE})"
    r"|(?P<dollar>\\\$)"
    r"|\$\$(?P<display>.+?)\$\$"
    rf"|{_NOT_OPENING}\$(?P<inline>(?:[^$\n]|\n(?!\n))+?(?<![\s(]))\$(?!\d)"
)
# These are lifted out as text, so that `check` finds only the dollars and stars that may be markup left open.
_MONEY = r"(?<=\()\$(?=[^$\n]*\))|\$(?=[)/]|\d[\d,.]*[kKmM]?(?![\w^\\]))|(?<=[\dA-Z])\$(?![\w\\])"
_POWER = r"(?<=[\w)])\*\*(?=[\w(])"
FIGURE = re.compile(r"!\[(?P<alt>[^\]]*)\]\((?P<figure>[\w-]+)\)")
# Any number, or a feature's name such as x3, but not the one that starts an item of a numbered list.
_NUMBER = r"(?<![\w&#])(?!(?<![^\n])\d+\. )[−x]?\d++(?:\.\d++)?+(?!_)"
# Whatever is lifted out, as one group, so that splitting a text by it gives text and pieces in turn.
_ANY_PIECE = re.sub(r"\?P<\w+>", "?:", "|".join([_NUMBER, SPANS, _MONEY, _POWER, FIGURE.pattern, SLOT.pattern]))
_PIECES = re.compile(rf"(?=[`~*\\$!−x\d\U000f0000-\U000ffffd])({_ANY_PIECE})", re.DOTALL)
# Words that start with a letter or a slot, and have none of Markdown's punctuation; perhaps after some in bold.
_WORDS = r"[A-Za-z\U000f0000-\U000ffffd][^\\`*_\[<>&\x00-\x1f]*(?<!\s)"
_PLAIN = re.compile(rf"(?:\*\*(?P<bold>{_WORDS})\*\*(?P<gap>:? ))?(?P<rest>{_WORDS})")
_INDENTED_CODE = re.compile(
    # Indented lines that go on from a list's item, or lie within other code or maths, are passed over.
    rf"{_FENCED}|\$\$.+?\$\$|^ {{0,3}}(?:[-*+]|\d+\.) [^\n]*(?:\n+[ \t][^\n]*|\n[^\n#]+)*"
    r"|(?:\A\n?|(?<=\n\n))(?P<lines>(?: {4}|\t) *\S[^\n]*(?:\n+(?: {4}|\t)[^\n]*)*)",
    re.DOTALL | re.MULTILINE,
)
_STARS = re.compile(rf"{_CODE}|\\.|\n\n|(?P<stars>\*+)", re.DOTALL)
_ENDS_A_TERM = re.compile(r"[\w)\]\U000f0000-\U000ffffd]")
_STARTS_A_TERM = re.compile(r"[-−+.]?[\w(\U000f0000-\U000ffffd]")
_ONE_AT_A_TIME = threading.Lock()
_MATHML = math_core.LatexToMathML(fancy_error=False)


class Slot(msgspec.Struct, frozen=True):
    """`content` is plain text, LaTeX or a figure's name."""

    kind: Literal["text", "inline", "display", "figure"]
    content: str
    alt: str = ""


def outline(text: str) -> tuple[str, list[Slot]]:
    """The skeleton of some Markdown, and what fills it. `slot_number` says which slot a SLOT character stands for."""
    slots: list[Slot] = []
    pieces = _PIECES.split(fence_code(text))
    for at in range(1, len(pieces), 2):
        piece = pieces[at]
        if piece[0] in "`~":
            pieces[at] = SLOT.sub("\ufffd", piece)
        else:
            pieces[at] = chr(_FIRST_SLOT + len(slots))
            slots.append(_slot(piece) if piece[0] in "$!\\" else Slot("text", piece))
    return "".join(pieces), slots


def fence_code(text: str) -> str:
    """With every code block between backticks, which is how everything else knows to leave it alone."""

    def fenced(match: re.Match[str]) -> str:
        if match[0].startswith("~~~"):
            return f"```{match[0].strip('~')}```"
        if not match["lines"]:
            return match[0]
        return "```\n" + re.sub(r"^(?: {4}|\t)", "", match["lines"], flags=re.MULTILINE) + "\n```"

    return _INDENTED_CODE.sub(fenced, text) if "    " in text or "\t" in text or "~~~" in text else text


def _slot(piece: str) -> Slot:
    if piece[0] == "$" and piece[1:]:
        return Slot("display", piece[2:-2]) if piece[1] == "$" else Slot("inline", piece[1:-1])
    figure = FIGURE.match(piece)
    return Slot("figure", figure["figure"], " ".join(figure["alt"].split())) if figure else Slot("text", "$")


def slot_number(character: str) -> int:
    return ord(character) - _FIRST_SLOT


@cache
def _parser() -> "Markdown":
    from markdown import Markdown
    from markdown.extensions import fenced_code, sane_lists, tables

    extensions = [tables.TableExtension(), fenced_code.FencedCodeExtension(), sane_lists.SaneListExtension()]
    parser = Markdown(extensions=extensions, output_format="xhtml")
    # Raw HTML could not be printed or exported, and outside images would need the network: both stay text.
    parser.preprocessors.deregister("html_block")
    for pattern in ("html", "entity", "image_link", "image_reference", "short_image_ref"):
        parser.inlinePatterns.deregister(pattern)
    return parser


@lru_cache(maxsize=4096)
def skeleton_html(skeleton: str) -> str:
    """Well-formed XHTML, with the slots' characters still in place."""
    if plain := _PLAIN.fullmatch(skeleton):  # most answers, options and feedback, which vary too much to be cached
        lead = f"<strong>{plain['bold']}</strong>{plain['gap']}" if plain["bold"] else ""
        return f"<p>{lead}{plain['rest']}</p>"
    with _ONE_AT_A_TIME:
        return _parser().reset().convert(_escape_products(skeleton))


def _escape_products(skeleton: str) -> str:
    """Stars that follow a term, as in 2*3*4, x**2 and w*, are text unless they end an emphasis."""
    opened = 0

    def settled(match: re.Match[str]) -> str:
        nonlocal opened
        if not match["stars"]:
            opened = 0 if match[0] == "\n\n" else opened
            return match[0]
        start, end = match.span()
        before, count = skeleton[start - 1 : start], end - start
        if _ENDS_A_TERM.match(before) and (not opened or _STARTS_A_TERM.match(skeleton, end)):
            return r"\*" * count
        if opened and before.strip():
            opened = max(0, opened - count)
        elif skeleton[end : end + 1].strip():
            opened += count
        return match[0]

    return _STARS.sub(settled, skeleton)


@lru_cache(maxsize=4096)
def _format_string(skeleton: str, inline: bool) -> str:
    """The skeleton's HTML, with {0}, {1} and so on for its slots."""
    html = skeleton_html(skeleton)
    if inline and html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>"):
        html = html[3:-4]
    return SLOT.sub(lambda match: f"{{{slot_number(match[0])}}}", html.replace("{", "{{").replace("}", "}}"))


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool = False) -> str:
    try:
        return _MATHML.convert_with_local_state(latex, displaystyle=display)
    except math_core.LatexError as error:
        raise RegquizError(f"the maths ${latex.strip()}$ cannot be typeset: {error}") from None


def to_html(
    text: str,
    *,
    inline: bool = False,
    maths: Callable[[str, bool], str] = mathml,
    figure: Callable[[str, str], str] = lambda name, alt: escape(alt),
) -> str:
    """`maths(latex, display)` and `figure(name, alt)` return markup. With `inline`, a lone paragraph has no <p>."""
    skeleton, slots = outline(text)
    fillings = []
    for slot in slots:
        if slot.kind == "text":
            fillings.append(slot.content)
        elif slot.kind == "figure":
            fillings.append(figure(slot.content, slot.alt))
        else:
            fillings.append(maths(slot.content, slot.kind == "display"))
    return _format_string(skeleton, inline).format(*fillings)
