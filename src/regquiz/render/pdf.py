"""PDF documents: Jinja fills a Typst template, and Typst compiles it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from jinja2 import Environment, Undefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from regquiz.errors import RegquizError
from regquiz.model.paper import Question
from regquiz.render.templates import fill, new_environment
from regquiz.render.typst_engine import Project, compile_pdf, printable
from regquiz.render.typst_markup import lines_needed, to_content
from regquiz.render.typst_values import TypstCode, expression
from regquiz.resources import TEMPLATES

_IMPORTED = ("style.typ", "areas.typ")
_NO_CODES = '{"pages": [], "copy": 0}'


def render(name: str, folders: tuple[str, ...] = (), /, **context: object) -> bytes:
    """Fill a template, such as "pdf/paper.typ". `folders` are searched before the bundled templates."""
    with explaining_typst_errors(name):
        return compile_pdf(typst_project(name, folders, **context))


def typst_project(name: str, folders: tuple[str, ...], /, **context: object) -> Project:
    """The filled template, with whatever it may import or read."""
    files = {"main.typ": fill(environment(folders), name, **context), "codes.json": _NO_CODES}
    own = [place for folder in folders if (place := Path(folder) / "pdf").is_dir()]
    # An instructor's own styles are read once, so that an edit during a build cannot move a paper's boxes.
    return Project(files | imported(folders), own[0]) if own else Project(files, TEMPLATES / "pdf")


@contextmanager
def explaining_typst_errors(name: str) -> Iterator[None]:
    import typst

    try:
        yield
    except typst.TypstError as error:
        raise RegquizError(
            f"{name}: Typst could not lay out this document: {error.message}.\n{error.diagnostic[:1000]}"
        ) from None


@cache
def environment(folders: tuple[str, ...] = ()) -> Environment:
    # Autoescaping is on so that a macro's result is marked as source. `_finalize` does the escaping itself.
    documents = new_environment("pdf", folders, autoescape=True)
    documents.finalize = _finalize
    documents.filters.update(md=_md, inline=_inline, lines=lines_needed, printable=printable)
    return documents


@pass_context
def _finalize(_: Context, value: object) -> object:
    """What every {{ }} writes. Taking the context stops Jinja from HTML-escaping constants as it compiles."""
    return value if isinstance(value, Markup | Undefined) else Markup(expression(value))


def _md(text: str, question: Question | None = None) -> TypstCode:
    return to_content(text, question.figures if question else {})


def _inline(text: str, question: Question | None = None) -> TypstCode:
    return to_content(text, question.figures if question else {}, inline=True)


@cache
def imported(folders: tuple[str, ...]) -> dict[str, str]:
    """The text of each plain Typst file that documents import."""
    documents = environment(folders)
    assert documents.loader
    return {name: documents.loader.get_source(documents, f"pdf/{name}")[0] for name in _IMPORTED}
