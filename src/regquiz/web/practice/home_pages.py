"""The first page, the progress page and the revision sheet."""

import io
import time

from flask import Blueprint, Response, abort, send_file

from regquiz.render.html import render
from regquiz.web.practice import progress
from regquiz.web.practice.site import MockRunning, diary, page, running_mock, site

pages = Blueprint("home", __name__)


def _so_far() -> tuple[list[progress.Standing], list[progress.Habit]]:
    with diary() as mine:
        results = mine.results()
    families = site().library.families
    return progress.standings(families, results, time.time()), progress.habits(families, results)


@pages.get("/")
def home() -> str:
    standings, _ = _so_far()
    return page("home", topics=progress.topics(standings), standings=standings)


@pages.get("/progress")
def show_progress() -> str:
    standings, habits = _so_far()
    return page("progress", topics=progress.topics(standings), standings=standings, habits=habits[:6])


@pages.get("/sheet.<any(html, md, pdf):suffix>")
def sheet(suffix: str) -> Response:
    ids = progress.to_revise(*_so_far())
    if running_mock():
        raise MockRunning
    if not ids:
        abort(404, "A revision sheet is made from your answers, so answer a question first.")
    content = io.BytesIO(site().library.sheet(f".{suffix}", ids))
    return send_file(content, as_attachment=True, download_name=f"revision-sheet.{suffix}")


@pages.get("/site.js")
def script() -> Response:
    return Response(render("practice/site.js"), mimetype="text/javascript")
