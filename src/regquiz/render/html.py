"""Self-contained HTML pages."""

import re
from functools import cache, lru_cache
from html import unescape

from jinja2 import Environment
from markupsafe import Markup

from regquiz.model.paper import Question
from regquiz.render.markup import to_html
from regquiz.render.templates import fill, new_environment

_PRIME = re.compile(r"<msup>(<mi>[^<]*</mi><mo[^>]*>[′″]</mo>)</msup>")
_PUNCTUATION = re.compile(r"</math>([.,;:?)]+)")


def render(name: str, folders: tuple[str, ...] = (), /, **context: object) -> str:
    """Fill a template, such as "html/paper.html". `folders` are searched before the bundled templates."""
    return fill(environment(folders), name, **context)


@cache
def environment(folders: tuple[str, ...] = ()) -> Environment:
    pages = new_environment("html", folders, autoescape=True)

    def md(text: str, question: Question | None = None, inline: bool = False) -> Markup:
        if question is None or "![" not in text:
            return _without_figures(text, inline)
        image = vars(pages.get_template("html/figure.html").module)["image"]
        return _markup(to_html(text, inline=inline, figure=lambda name, alt: image(question.figures[name], alt)))

    def inline(text: str, question: Question | None = None) -> Markup:
        return md(text, question, True) if "![" in text else _without_figures(text, True)

    pages.filters.update(md=md, inline=inline, spoken=spoken)
    return pages


@lru_cache(maxsize=4096)
def _without_figures(text: str, inline: bool) -> Markup:
    return _markup(to_html(text, inline=inline))


def _markup(html: str) -> Markup:
    """Mends two habits of browsers: breaking a line between a formula and its full stop, and raising primes twice."""
    if "′" in html or "″" in html:
        html = _PRIME.sub(r"<mrow>\1</mrow>", html)
    return Markup(_PUNCTUATION.sub(lambda match: f"<mtext>{match[1]}</mtext></math>", html))


@lru_cache(maxsize=1024)
def spoken(text: str) -> str:
    """Markdown as plain text, for a label that is read aloud."""
    return unescape(re.sub(r"<[^>]*>", "", _without_figures(text, True)))
