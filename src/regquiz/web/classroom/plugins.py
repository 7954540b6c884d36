"""The parts of the class site that have packages of their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask

from regquiz.course.folder import Course
from regquiz.web.classroom.confirming import sorting
from regquiz.web.classroom.idle import IdleMarker
from regquiz.web.classroom.marking import app as marking
from regquiz.web.lti import arrival_pages, staff_pages
from regquiz.web.lti.tool import Tool


def register(app: Flask, course: Course) -> None:
    """Add their pages."""
    app.register_blueprint(sorting.pages)
    marking.attach(app)
    app.extensions["idle marker"] = IdleMarker(app, course)
    app.extensions["lti"] = Tool(course)
    app.register_blueprint(arrival_pages.pages)
    app.register_blueprint(staff_pages.pages)


@contextmanager
def running(app: Flask) -> Iterator[None]:
    """What goes on in the background while the site is served."""
    with app.extensions["lti"].sender.running(), app.extensions["idle marker"].running():
        yield
