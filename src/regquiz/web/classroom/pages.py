"""Filling the class site's templates, and telling the user what a form did."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from flask import flash, get_flashed_messages, redirect, request, url_for
from werkzeug import Response

from regquiz.files.tables import csv_bytes
from regquiz.web import pages as shared
from regquiz.web.classroom.access import course, may_visit, visitor
from regquiz.web.classroom.menus import EXAM_TABS, SITE_MENU


def frame() -> dict[str, object]:
    """What the layout needs."""
    return {
        "course": course(),
        "person": visitor(),
        "endpoint": request.endpoint or "",
        "menu": [(target, label) for target, label in SITE_MENU if visitor() and may_visit(target)],
        "tabs": [(target, label) for target, label in EXAM_TABS if may_visit(target)],
        "may_visit": may_visit,
        "messages": get_flashed_messages(),
        "when": when,
    }


def page(name: str, /, **context: object) -> str:
    """Fill templates/classroom/NAME.html."""
    return shared.page(f"classroom/{name}.html", **{**frame(), **context})


def done(message: str, endpoint: str, /, **values: Any) -> Response:
    """Go on to a page that opens with `message`."""
    flash(message)
    return redirect(url_for(endpoint, **values), 303)


def csv_download(name: str, rows: Iterable[Iterable[object]]) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(csv_bytes(rows, bom=True), mimetype="text/csv", headers=headers)


def when(time: float, zone: str, *, seconds: bool = False, brief: bool = False) -> str:
    """Such as "Mon 4 Jan 2027, 09:30 GMT", or in brief "4 Jan, 09:30"."""
    local = datetime.fromtimestamp(time, ZoneInfo(zone))
    named = local.tzname() or ""
    clock = f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
    if brief:
        return f"{local.day} {local:%b}, {clock}"
    return f"{local:%a} {local.day} {local:%b %Y}, {clock} {named if named.isalpha() else f'UTC{named}'}"
