"""A question's Markdown as the HTML that each platform keeps, with the files that it links to."""

import hashlib
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from html import escape

from markupsafe import Markup

from regquiz.model.paper import Question
from regquiz.render.markup import to_html
from regquiz.render.starters import starters

# Moodle's cloze fields give \} a meaning of their own, so braces in maths are written by name.
_LATEX_BRACES = {r"\{": r"\lbrace ", r"\}": r"\rbrace "}
_TALL = re.compile(r"\\(?:displaystyle|d?frac|begin)")


class LmsPage:
    """HTML with LaTeX maths. `files` gathers what the texts converted so far link to."""

    links: str  # what each platform wants before a file's name in a link
    table = '<table border="1" cellpadding="6" style="border-collapse: collapse; margin: 0.6em 0">'
    boxes_style = ' style="margin-bottom: 1em"'
    figure_style = ' style="max-width: 100%; background: white"'

    def __init__(self, question: Question | None = None) -> None:
        self._question = question
        self.files: dict[str, bytes] = {}
        self._written: dict[object, Markup] = {}

    def block(self, text: str) -> Markup:
        return self._convert(text, inline=False)

    def inline(self, text: str) -> Markup:
        return self._convert(text, inline=True)

    def option(self, text: str) -> Markup:
        """Platforms give an option one line's height, so that fractions would touch."""
        html = self.inline(text)
        return (
            Markup('<span style="display: inline-block; padding: 0 0 0.8em">{}</span>').format(html)
            if is_tall(text)
            else html
        )

    def literal(self, text: str) -> Markup:
        """Text that is not Markdown."""
        return Markup(self._finish(escape(text)))

    @cached_property
    def data_name(self) -> str:
        assert self._question
        return self._file_name(self._question.data_name, self._question.data)

    def data_link(self) -> str:
        assert self._question
        return self._link(self.data_name, self._question.data.encode())

    def starter_links(self) -> list[tuple[str, str]]:
        """The address and description of each file in which the question's functions can be written."""
        assert self._question
        return [
            (self._link(self._file_name(each.name, each.text), each.text.encode()), each.description)
            for each in starters(self._question, typed_in=True)
        ]

    def _file_name(self, name: str, content: str) -> str:
        """All of a package's files share a folder, so the name includes a digest of the content."""
        stem, _, suffix = name.rpartition(".")
        return f"{re.sub(r'[^A-Za-z0-9_-]', '-', stem)}-{_digest(content)}.{suffix}"

    def once(self, key: object, macro: Callable[..., Markup], *arguments: object) -> Markup:
        """What the macro gave the first time that this page met the key."""
        if key not in self._written:
            self._written[key] = macro(*arguments)
        return self._written[key]

    def _convert(self, text: str, inline: bool) -> Markup:
        if "![" in text:
            html = self.once((text, inline), self._to_html, text, inline)
        else:
            html = self._without_figures(text, inline)
        question = self._question
        if question and question.data and question.data_name in html:
            return Markup(str(html).replace(question.data_name, self.data_name))
        return html

    @classmethod
    @lru_cache(maxsize=4096)
    def _without_figures(cls, text: str, inline: bool) -> Markup:
        """Such a text links to no file, so all pages share it. Many variants have the same prompts and options."""
        return cls()._to_html(text, inline)

    def _to_html(self, text: str, inline: bool) -> Markup:
        html = to_html(text, inline=inline, maths=self._maths, figure=self._figure)
        return Markup(self._finish(html.replace("<table>", self.table)))

    def _finish(self, html: str) -> str:
        """A platform's last changes to the HTML."""
        return html

    def _maths(self, latex: str, display: bool) -> str:
        if r"\{" in latex or r"\}" in latex:
            latex = re.sub(r"\\.", lambda match: _LATEX_BRACES.get(match[0], match[0]), latex)
        latex = escape(latex.replace("−", "-"), quote=False)
        return f"$${latex}$$" if display else rf"\({latex}\)"

    def _figure(self, name: str, alt: str) -> str:
        if not self._question or not self._question.figures[name]:  # a check may leave figures undrawn
            return escape(alt)
        svg = self._question.figures[name]
        # An author's name for a figure, such as "lasso", could give the answer away.
        link = self._link(f"figure-{_digest(svg)}.svg", svg.encode())
        return f'<img src="{link}" alt="{escape(alt)}"{self.figure_style}/>'

    def _link(self, name: str, content: bytes) -> str:
        self.files[name] = content
        return self.links + name


def is_tall(text: str) -> bool:
    """Whether it has maths that needs more than a line's height."""
    return bool(_TALL.search(text))


def _digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:12]
