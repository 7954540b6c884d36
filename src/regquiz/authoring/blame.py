"""Telling an author which file, line, section and seed a fault came from."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jinja2 import UndefinedError

from regquiz.authoring.fairness import Unfair
from regquiz.errors import AuthoringError
from regquiz.solver import NonUniqueSolution, SingularProblem

# These are no fault of the author's. They end one draw, and another is tried.
DISCARDED = (Unfair, SingularProblem, NonUniqueSolution)


@contextmanager
def blaming(path: Path, place: str, seed: str = "") -> Iterator[None]:
    """`place` says what in the file at `path` is being run, such as "draw()"."""
    try:
        yield
    except DISCARDED:
        raise
    except Exception as error:
        raise authoring_error(error, path, place, seed) from error


def authoring_error(error: Exception, path: Path, place: str, seed: str) -> AuthoringError:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    where = [str(path), *([f"line {lines[-1]}"] if lines else []), place, *([f"seed {seed}"] if seed else [])]
    problem = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
    if isinstance(error, UndefinedError):
        problem = f"{error}. Prompts and hints see only `values`; solutions also see `working` and the answers."
    return AuthoringError(f"{', '.join(where)}: {problem}")
