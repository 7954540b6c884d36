"""The Jinja environment that each output format starts from."""

import base64
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from regquiz.errors import RegquizError
from regquiz.model import printing
from regquiz.render import wording
from regquiz.resources import TEMPLATES


def data_uri(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"


FILTERS: dict[str, Callable[..., Any]] = {
    "accepted": wording.accepted,
    "answer": wording.answer,
    "box_label": wording.box_label,
    "data_uri": data_uri,
    "explanations": wording.explanations,
    "how_to_answer": wording.how_to_answer,
    "how_to_write_numbers": wording.how_to_write_numbers,
    "mark_scheme": wording.mark_scheme,
    "marks": printing.marks_text,
    "marks_phrase": wording.marks_phrase,
    "mistake_line": wording.mistake_line,
    "typed": printing.typed,
    "verdict": wording.VERDICTS.__getitem__,
}


def new_environment(folders: Sequence[str], *, autoescape: bool) -> Environment:
    """A file in one of `folders` replaces the bundled template with the same path."""
    environment = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(FILTERS)
    environment.globals["NONE_OF_THESE"] = printing.NONE_OF_THESE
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
