"""Practising one question. Its address names the variant, so it is also the link for a tutor."""

import re
import time
from collections.abc import Iterable

from flask import Blueprint, abort, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from regquiz.model.paper import Question
from regquiz.parsing import Unreadable, is_blank
from regquiz.render.html import render
from regquiz.render.markup import mathml
from regquiz.web.practice import progress, steps
from regquiz.web.practice.history import Diary
from regquiz.web.practice.library import new_seed
from regquiz.web.practice.records import Attempt
from regquiz.web.practice.site import MockRunning, diary, from_script, in_mock, page, site, typed

pages = Blueprint("questions", __name__)
_UNKNOWN = "There is no such question here. It may come from another bank of questions."


@pages.get("/next")
def next_question() -> Response:
    """The family asked for, or else the one most needed, within a topic if one is given."""
    library, topic, family_id = site().library, request.args.get("topic"), request.args.get("family")
    if not family_id:
        with diary() as mine:
            results = mine.results()
        families = [family for family in library.families if not topic or family.topic == topic]
        if not families:
            abort(404, "There is no such topic here.")
        families = [family for family in families if not in_mock(family.id)]
        if not families:
            raise MockRunning
        avoided = {*library.faulty, request.args.get("after")}
        families = [family for family in families if family.id not in avoided] or families
        family_id = progress.most_needed(progress.standings(families, results, time.time())).id
    return redirect(url_for(".show", family=family_id, seed=new_seed(), topic=topic or None), 303)


@pages.get("/q/<family>/<seed>")
def show(family: str, seed: str) -> str:
    with diary() as mine:
        attempt = _find(mine, family, seed)
    if attempt is None:
        if family not in site().library.bank or not re.fullmatch(r"[\w-]{1,64}", seed):
            abort(404, _UNKNOWN)
        item = site().library.draw(family, seed)
        with diary() as mine:
            attempt = mine.begin(item)
    return _page("question", attempt, attempt.typed, {})


@pages.post("/q/<family>/<seed>")
def act(family: str, seed: str) -> str:
    with diary() as mine:
        before = _find(mine, family, seed) or abort(
            404, "This question is not in your history. Allow cookies and reload."
        )
        answers = typed([before.item.question])
        attempt, queries = _step(before, answers)
        if attempt.work != before.work:
            mine.save(attempt, steps.result(attempt, time.time()))
    return _page("changes" if from_script() else "question", attempt, steps.answers_so_far(attempt, answers), queries)


def _step(attempt: Attempt, answers: dict[str, str]) -> tuple[Attempt, steps.Queries]:
    """The button's value is a step and a part's position, such as "check:0" or "reveal:all"."""
    step, _, target = request.form.get("do", "").partition(":")
    everything = list(range(len(attempt.work)))
    positions = [at for at in everything if target in (str(at), "all")]
    if not positions or step not in ("check", "reveal", "hint", "self"):
        abort(400, "The form did not say what to do. Reload the page.")
    if step == "check":
        return steps.check(attempt, answers, positions)
    if step == "reveal":
        return steps.give_up(attempt, positions), {}
    if step == "hint":
        return steps.hint(attempt, positions[0]), {}
    return steps.self_mark(attempt, positions[0], request.form.getlist(f"met:{target}", type=int)), {}


@pages.post("/q/<family>/<seed>/read")
def read(family: str, seed: str) -> str:
    with diary() as mine:
        attempt = _find(mine, family, seed) or abort(404, _UNKNOWN)
    return reading([attempt.item.question])


def reading(questions: Iterable[Question]) -> str:
    """How the posted text is read. The reader is never told the answer, so this gives nothing away."""
    box, text = request.form.get("box"), request.form.get("text", "")
    keys = [part.key for question in questions for part in question.parts if box in question.boxes(part)]
    if not keys:
        abort(404, "There is no such answer box.")
    if is_blank(text):
        return ""
    try:
        return render("web/reading.html", maths=Markup(mathml(keys[0].read(text).latex)), problem="")
    except Unreadable as problem:
        return render("web/reading.html", maths="", problem=str(problem).rstrip("."))


@pages.get("/q/<family>/<seed>/slider/<int(signed=True):offset>")
def slider_frame(family: str, seed: str, offset: int) -> str:
    """The fit `offset` positions from the question's own λ."""
    with diary() as mine:
        attempt = _find(mine, family, seed) or abort(404, _UNKNOWN)
    if not attempt.finished:
        abort(403, "The slider opens when the question is finished.")
    from regquiz.web.practice import slider

    if attempt.item.model is None or abs(offset) > slider.REACH:
        abort(404, "There is no such position of the slider.")
    return page("frame", frame=slider.frame(attempt.item.model, slider.REACH + offset), reach=slider.REACH, at=offset)


def _find(mine: Diary, family: str, seed: str) -> Attempt | None:
    if in_mock(family):
        raise MockRunning
    return mine.attempt(family, seed)


def _page(name: str, attempt: Attempt, answers: dict[str, str], queries: steps.Queries) -> str:
    question = attempt.item.question
    version = question.fingerprint()[:6]
    return page(
        name,
        attempt=attempt,
        typed=answers,
        queries=queries,
        topic=request.args.get("topic", ""),
        link=url_for(".show", family=question.id, seed=attempt.item.seed, v=version, _external=True),
        changed=request.args.get("v", version) != version,
    )
