"""The parts of the class site that have packages of their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask

from regquiz.course.folder import Course


def register(app: Flask, course: Course) -> None:
    """Add their pages."""


@contextmanager
def running(app: Flask) -> Iterator[None]:
    """What goes on in the background while the site is served."""
    yield
