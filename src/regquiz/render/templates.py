"""The Jinja environment that each output format starts from."""

import base64
import traceback
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from jinja2 import Environment, FileSystemLoader

from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.kinds import NONE_OF_THESE
from regquiz.model.paper import Part
from regquiz.render import feedback, views, wording
from regquiz.render.jinja import QuickEnvironment
from regquiz.render.starters import starters
from regquiz.render.template_cache import TemplateCache
from regquiz.resources import TEMPLATES


def data_uri(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"


def unknown_widget(part: Part) -> NoReturn:
    """Ends each template's choice among the widgets, so that a part is never shown with the wrong boxes."""
    raise LookupError(f"it has no layout for the widget {part.key.widget!r} of a {part.kind} part")


FILTERS: dict[str, Callable[..., Any]] = {
    "accepted": lambda part: part.key.accepted(),
    "answer": lambda part, mistake=None: part.key.stated(mistake),
    "box_label": lambda part, position: part.key.box_label(position),
    "data_uri": data_uri,
    "explanations": lambda part: part.key.explanations(),
    "how_to_answer": lambda part: part.key.how_to_answer(),
    "how_to_write_numbers": wording.how_to_write_numbers,
    "mark_scheme": Part.mark_scheme,
    "marks": marks_text,
    "marks_phrase": wording.marks_phrase,
    "mistake_line": wording.mistake_line,
    "typed": Part.typed,
    "verdict": wording.VERDICTS.__getitem__,
}


def new_environment(purpose: str, folders: Sequence[str], *, autoescape: bool) -> Environment:
    """A file in one of `folders` replaces the bundled template with the same path.

    Environments that differ in their settings or filters need different `purpose`s, under which templates are cached.
    """
    environment = QuickEnvironment(
        bytecode_cache=TemplateCache(purpose),
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=autoescape,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(FILTERS)
    environment.globals.update(
        NONE_OF_THESE=NONE_OF_THESE,
        marking_notes=wording.marking_notes,
        starters=starters,
        unknown_widget=unknown_widget,
        views=views,
        feedback=feedback,
    )
    return environment


def fill(environment: Environment, name: str, **context: object) -> str:
    try:
        return environment.get_template(name).render(context)
    except RegquizError:
        raise
    except Exception as error:  # an instructor's own template can fail in any way
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.endswith(".py")]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else name
        raise RegquizError(f"{place}: the template failed: {error}. Correct it, or remove it.") from error
