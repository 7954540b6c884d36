"""The notebooks and scripts in which students write a question's functions. They hold its inputs, and no key."""

import json
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from jinja2 import FileSystemLoader

from regquiz.decimals import marks_text
from regquiz.errors import AuthoringError
from regquiz.kinds.code import ERROR, OUTPUTS
from regquiz.model.exam import Seat
from regquiz.model.paper import Question
from regquiz.render.jinja import QuickEnvironment
from regquiz.render.markup import FIGURE
from regquiz.resources import TEMPLATES

MOST_SOURCE = 15_000  # characters for one function, so that it fits a box on the class site
_WIDTH = 100


class Starter(NamedTuple):
    name: str
    description: str
    media_type: str
    text: str


class _Cell(NamedTuple):
    text: str
    is_code: bool


def starters(question: Question, seat: Seat | None = None, *, typed_in: bool = False) -> list[Starter]:
    """None unless the question asks for a function. With a `seat`, `grade` can tell whose a result file is.

    Where the outputs are to be `typed_in`, as in an LMS quiz, the starter only prints them.
    """
    if not question.asks_for_code:
        return []
    python, r = (_cells(language, question, seat, typed_in) for language in ("python", "r"))
    return [
        Starter(f"{question.label}.ipynb", "Python notebook", "application/x-ipynb+json", _notebook(python)),
        Starter(f"{question.label}.py", "Python script", "text/x-python", _script(python)),
        Starter(f"{question.label}.Rmd", "R notebook", "text/x-r-markdown", _r_markdown(r)),
        Starter(f"{question.label}.R", "R script", "text/x-r", _script(r)),
    ]


def _cells(language: str, question: Question, seat: Seat | None, typed_in: bool) -> list[_Cell]:
    asked = [(part, part.key.call) for part in question.parts if part.key.call]
    inputs = dict.fromkeys(each for _, call in asked for each in call.inputs)
    for names in ([each.name for each in inputs], [call.name for _, call in asked]):
        if twice := [name for name in names if names.count(name) > 1]:
            raise AuthoringError(f"{question.id}: two parts use the name {twice[0]} for different things. Rename one.")
    code, words = _macros(language), _macros("words")
    owner = {"student": seat.student.id if seat and not seat.unnamed else "", "paper": seat.code if seat else ""}
    cells = [_Cell(words["opening"](question, typed_in, **owner), False), _Cell(code["inputs"](inputs), True)]
    for part, call in asked:
        cells += [_Cell(words["task"](question, part), False), _Cell(code["stub"](call), True)]
    cells += [
        _Cell(words["closing"](typed_in), False),
        _Cell(code["last_cell"](question, asked, typed_in, **owner), True),
    ]
    return [
        cell._replace(text=cell.text.strip() if cell.is_code else FIGURE.sub(r"[Figure: \g<alt>]", cell.text.strip()))
        for cell in cells
    ]


def _notebook(cells: Sequence[_Cell]) -> str:
    unrun: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
    listed = [
        {
            "id": f"cell-{at}",
            "metadata": {},
            "source": cell.text,
            **(unrun if cell.is_code else {"cell_type": "markdown"}),
        }
        for at, cell in enumerate(cells)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": listed}, indent=1
    )


def _r_markdown(cells: Sequence[_Cell]) -> str:
    pieces = (f"```{{r}}\n{cell.text}\n```" if cell.is_code else cell.text for cell in cells)
    return "---\noutput: html_notebook\n---\n\n" + "\n\n".join(pieces) + "\n"


def _script(cells: Sequence[_Cell]) -> str:
    """Editors run what lies between two lines of `# %%` as a cell."""

    def commented(text: str) -> str:
        lines = (wrapped for line in text.splitlines() for wrapped in textwrap.wrap(line, _WIDTH) or [""])
        # Python would take "coding:" in a file's first two lines for the name of its encoding.
        return "# %%\n#\n" + "\n".join(f"# {line}".rstrip() for line in lines)

    return "\n\n\n".join(cell.text if cell.is_code else commented(cell.text) for cell in cells) + "\n"


def _quoted(text: str) -> str:
    """A string in both languages. R has no escape for a null."""
    return json.dumps(text.replace("\0", ""), ensure_ascii=False)


@cache
def _macros(name: str) -> dict[str, Callable[..., str]]:
    environment = QuickEnvironment(
        loader=FileSystemLoader(TEMPLATES / "starters"), trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(quoted=_quoted, marks=marks_text)
    environment.globals.update(OUTPUTS=OUTPUTS, ERROR=ERROR, MOST_SOURCE=MOST_SOURCE)
    return vars(environment.get_template(f"{name}.jinja").module)
