"""What every site starts from: its guards, its error pages and the answer form's script."""

from collections.abc import Iterable

from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from regquiz.render.html import render
from regquiz.web.guards import guard
from regquiz.web.pages import Problem, problem, refusal


def new_app(*, shared: bool = False, names: Iterable[str] = (), problem_page: str = "web/problem.html") -> Flask:
    """With `shared`, the site answers to `names` and to any address. `problem_page` explains a refusal."""
    app = Flask(__name__, static_folder=None)
    guard(app, shared=shared, names=names)

    @app.get("/form.js")
    def form_script() -> Response:
        return Response(render("web/form.js"), mimetype="text/javascript")

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Problem:
        return problem(problem_page, *refusal(error))

    return app
