"""Markdown documents, with LaTeX maths left as it is."""

import re
from functools import cache

from jinja2 import Environment

from regquiz.model.paper import Question
from regquiz.render.markup import FIGURE
from regquiz.render.templates import data_uri, fill, new_environment


def render(name: str, folders: tuple[str, ...] = (), /, *, embed_figures: bool = True, **context: object) -> str:
    """Fill a template, such as "markdown/document.md". A figure that is not embedded is replaced by its description."""
    text = fill(environment(folders, embed_figures), name, **context)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", text)).strip() + "\n"


@cache
def environment(folders: tuple[str, ...] = (), embed_figures: bool = True) -> Environment:
    def md(text: str, question: Question) -> str:
        def figure(match: re.Match[str]) -> str:
            if not embed_figures:
                return f"[Figure: {match['alt']}]"
            return f"![{match['alt']}]({data_uri(question.figures[match['figure']], 'image/svg+xml')})"

        return FIGURE.sub(figure, text)

    documents = new_environment("markdown-with-figures" if embed_figures else "markdown", folders, autoescape=False)
    documents.filters["md"] = md
    return documents
