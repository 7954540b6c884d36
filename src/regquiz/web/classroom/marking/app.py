"""Adding the marking pages to the class site."""

from flask import Flask

from regquiz.web.classroom.marking import amending, appeals, doubts, marking


def attach(app: Flask) -> None:
    app.extensions["desks"] = {}
    for module in (marking, doubts, amending, appeals):
        app.register_blueprint(module.pages)
