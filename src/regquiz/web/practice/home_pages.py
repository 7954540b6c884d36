"""The first page, the progress page and the revision sheet."""

import io
from typing import NamedTuple

from flask import Blueprint, Response, abort, g, send_file

from regquiz.authoring.bank import Family
from regquiz.render.html import render
from regquiz.web.practice import progress
from regquiz.web.practice.context import MockRunning, diary, in_mock, on_offer, page, practice, running_mock
from regquiz.web.practice.records import Unfinished

pages = Blueprint("home", __name__)


class _SoFar(NamedTuple):
    standings: list[progress.FamilyProgress]
    habits: list[progress.Habit]
    half_done: list[tuple[Family, Unfinished]]  # latest first


def _so_far() -> _SoFar:
    with diary() as mine:
        outcomes, unfinished = mine.outcomes(), mine.unfinished()
    families = {family.id: family for family in on_offer()}
    half_done = [
        (families[each.family], each)
        for each in reversed(unfinished)
        if each.begun and each.family in families and not in_mock(each.family)
    ]
    standings = progress.standings(families.values(), outcomes, g.now)
    return _SoFar(standings, progress.habits(families.values(), outcomes), half_done)


@pages.get("/")
def home() -> str:
    return _page("home")


@pages.get("/progress")
def show_progress() -> str:
    return _page("progress")


def _page(name: str) -> str:
    standings, habits, half_done = _so_far()
    return page(name, topics=progress.topics(standings), standings=standings, habits=habits, half_done=half_done)


@pages.get("/sheet.<any(html, md, pdf):suffix>")
def sheet(suffix: str) -> Response:
    so_far = _so_far()
    if running_mock():
        raise MockRunning
    if not (ids := progress.to_revise(so_far.standings, so_far.habits)):
        abort(404, "A revision sheet is made from your answers, so answer a question first.")
    content = io.BytesIO(practice().library.sheet(f".{suffix}", ids))
    return send_file(content, as_attachment=True, download_name=f"revision-sheet.{suffix}")


@pages.get("/practice.js")
def script() -> Response:
    return Response(render("practice/practice.js"), mimetype="text/javascript")
