"""Markdown to Typst content, from the same parse as the HTML. The functions it calls are in templates/pdf/style.typ."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from xml.etree.ElementTree import Element

from regquiz.model.paper import Part
from regquiz.render.markup import SLOT, Slot, outline, skeleton_html, slot_number
from regquiz.render.typst_maths import parse_xhtml, to_maths
from regquiz.render.typst_values import TypstCode, argument, literal

_BLOCKS = {"p", "ul", "ol", "table", "pre", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_WRAPPERS = {"strong": "strong", "em": "emph", "blockquote": "aside"} | {f"h{n}": "label-line" for n in range(1, 7)}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SPACES = re.compile(r"[ \t\r\n]+")
# A number, or a row of them in brackets, needs no maths layout.
_NUMBERS = re.compile(r"-?[0-9.]+|\(-?[0-9.]+(, -?[0-9.]+)*\)")
_NUMBER = re.compile(r"[-−]?[0-9.]+")
_TALL = re.compile(r"(frac|mat|sqrt)\(")
_OPERATOR = re.compile(r"[-+=<>]|\\[lg]e")
_LATEX_COMMAND = re.compile(r"\\[a-zA-Z]+")
_CHARACTERS_IN_A_LINE = 85


def to_content(text: str, figures: Mapping[str, str], inline: bool = False) -> TypstCode:
    """With `inline`, a lone paragraph can run on within a line."""
    if "![" in text:
        return _Converter(text, figures).content(inline)
    return _without_figures(text, inline)


@lru_cache(maxsize=4096)
def _without_figures(text: str, inline: bool) -> TypstCode:
    return _Converter(text, {}).content(inline)


def lines_needed(part: Part) -> int:
    """A generous guess at a part's height in ordinary type, for deciding whether it is sure to fit on one page."""
    boxes = int(5 * part.marks) if part.key.widget == "essay" else 2 * part.box_count
    return boxes + sum(map(_lines, [part.prompt, *(option.text for option in part.shown_options)]))


def _lines(text: str) -> int:
    tall = 20 * text.count("![") + text.count("$$") + 2 * text.count("\\\\")
    return tall + sum(1 + len(line) // _CHARACTERS_IN_A_LINE for line in text.splitlines())


@lru_cache(maxsize=4096)
def _tree(skeleton: str) -> Element:
    return parse_xhtml("<div>" + skeleton_html(_NOT_XML.sub("\ufffd", skeleton)) + "</div>")


class _Converter:
    def __init__(self, text: str, figures: Mapping[str, str]) -> None:
        skeleton, self.slots = outline(text)
        self.root, self.figures = _tree(skeleton), figures

    def content(self, inline: bool) -> TypstCode:
        lone = inline and len(self.root) == 1 and self.root[0].tag == "p"
        markup = _isolated(self.root[0], self._inside(self.root[0])) if lone else self._inside(self.root)
        # Typst reuses a layout only if the content comes from the same line of source, and all `prose` does.
        return TypstCode(f"prose({argument(markup)})" if markup else "[]")

    def _inside(self, node: Element) -> str:
        pieces = list(self._run(node.text))
        for child in node:
            pieces.append(_from_its_side(child, self._element(child)))
            pieces += self._run(None if child.tag in _BLOCKS and not (child.tail or "").strip() else child.tail)
        return "".join(pieces).strip(" ")

    def _element(self, node: Element) -> str:
        match node.tag:
            case "p":
                return f"\n\n{self._paragraph(node)}\n\n"
            case "code":
                return f"#code({literal(self._plain(node))});"
            case "pre":
                return f"#raw(block:true,{literal(self._plain(node).rstrip())});"
            case "ul" | "ol":
                start = "list(" if node.tag == "ul" else f"enum(start:{int(node.get('start', 1))},"
                return f"#{start}{','.join(f'[{self._inside(item).strip()}]' for item in node)});"
            case "table":
                return self._table(node)
            case "br":
                return "#linebreak();"
            case "hr":
                return "#rule;"
            case "a":
                label, address = self._plain(node), self._filled(node.get("href", ""))
                return self._inside(node) + ("" if label in address else f" #{literal(f'({address})')};")
        return f"#{_WRAPPERS[node.tag]}[{self._inside(node)}];" if node.tag in _WRAPPERS else self._inside(node)

    def _run(self, text: str | None) -> Iterator[str]:
        """Numbers go back into their sentence, so that it stays one piece of text."""
        pending, start, text = "", 0, text or ""
        for match in SLOT.finditer(text):
            slot = self.slots[slot_number(match[0])]
            pending, start = pending + text[start : match.start()], match.end()
            if slot.kind == "text":
                pending += self._number(slot.content)
            elif slot.kind == "inline" and _NUMBERS.fullmatch(slot.content):
                pending += self._number(slot.content.replace("-", "−"))
            else:
                yield from (_words(pending), self._slot(slot))
                pending = ""
        yield _words(pending + text[start:])

    def _number(self, text: str) -> str:
        """Among right-to-left words, a minus sign would change sides and a vector's entries their order."""
        return f"\u2066{text}\u2069" if text[0] in "−(" and _sides(self.root)[1] else text

    def _slot(self, slot: Slot) -> str:
        if slot.kind == "inline":
            maths = to_maths(slot.content, False).strip()
            if _TALL.search(maths):
                return f"#tall(${maths}$);"
            # A line may break after an operator, but that only makes a short formula hard to read.
            whole = _ems(slot.content) <= 10 and _OPERATOR.search(slot.content)
            return f"#box(${maths}$);" if whole else f"${maths}$"
        if slot.kind == "display":
            return f"#shown({_ems(slot.content)},$ {to_maths(slot.content, True)} $);"
        return self._plots([slot]) if slot.content in self.figures else _words(slot.alt)

    def _paragraph(self, node: Element) -> str:
        if self.figures and not len(node) and not SLOT.sub("", node.text or "").strip():
            slots = [self.slots[slot_number(each)] for each in SLOT.findall(node.text or "")]
            if slots and all(slot.kind == "figure" and slot.content in self.figures for slot in slots):
                return self._plots(slots)
        if len(node) == 1 and node[0].tag == "strong" and not node.text and not node[0].tail:
            return f"#caption[{self._inside(node)}];"
        return self._inside(node)

    def _plots(self, slots: list[Slot]) -> str:
        return f"#plots({','.join(f'({argument(self.figures[slot.content])},{literal(slot.alt)})' for slot in slots)});"

    def _table(self, node: Element) -> str:
        rows = list(node.iter("tr"))
        sides = [
            next((side for side in ("right", "center") if side in cell.get("style", "")), "left") for cell in rows[0]
        ]
        cells = "".join("(" + "".join(f"{self._cell(cell)}," for cell in row) + ")," for row in rows)
        return f"#data-table(({','.join(sides)},),({cells}));"

    def _cell(self, node: Element) -> str:
        if SLOT.fullmatch(node.text or "") and not len(node):
            slot = self.slots[slot_number(node.text or "")]
            if slot.kind in ("text", "inline") and _NUMBER.fullmatch(slot.content):
                return literal(slot.content.replace("-", "−"))
        return f"[{_isolated(node, self._inside(node))}]"

    def _plain(self, node: Element) -> str:
        return self._filled("".join(node.itertext()))

    def _filled(self, text: str) -> str:
        return SLOT.sub(lambda match: self.slots[slot_number(match[0])].content, text)


@lru_cache(maxsize=4096)
def _sides(node: Element) -> tuple[int, int]:
    """How many of its letters run from the left, and how many from the right."""
    sides = Counter(map(unicodedata.bidirectional, SLOT.sub("", "".join(node.itertext()))))
    return sides["L"], sides["R"] + sides["AL"]


def _is_right_to_left(node: Element) -> bool:
    """By most of its letters, since a Hebrew or Arabic sentence may well begin with "Python"."""
    from_left, from_right = _sides(node)
    return from_right > from_left


def _from_its_side(node: Element, markup: str) -> str:
    if node.tag in _BLOCKS - {"pre", "table"} and _is_right_to_left(node):
        return f"#block(width:100%)[#set text(dir:rtl);{markup.strip()}];"
    return markup


def _isolated(node: Element, markup: str) -> str:
    """For words within a line, which keep their own order whatever stands beside them."""
    return f'#"\u2067";{markup}#"\u2069";' if _is_right_to_left(node) else markup


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    """Spaces at either end stay markup, which Typst drops next to a block."""
    text = _SPACES.sub(" ", text)
    words = re.sub(r"(?<=\w)'", "’", text.strip(" "))
    before, after = " " if text.startswith(" ") else "", " " if text.endswith(" ") else ""
    return f"{before}#{literal(words)};{after}" if words else text


def _ems(latex: str) -> int:
    """A generous guess at the width of a formula. Measuring is slow, so it is kept for those that might be too wide."""
    return round(0.7 * len(_LATEX_COMMAND.sub("xx", latex)))
