"""Practising one question. Its address names the variant, so it is also the link for a tutor."""

import re

from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug import Response

from regquiz.decimals import marks_text
from regquiz.web.form import AnswerForm, Edit, Posted
from regquiz.web.pages import from_script
from regquiz.web.practice import progress, steps
from regquiz.web.practice.context import MockRunning, diary, form_id, in_mock, is_withheld, on_offer, page, practice
from regquiz.web.practice.diary import Diary
from regquiz.web.practice.library import new_seed
from regquiz.web.practice.records import Attempt
from regquiz.web.reading import readings

pages = Blueprint("questions", __name__)
_UNKNOWN = "There is no such question here. It may come from another bank of questions."


@pages.get("/next")
def next_question() -> Response:
    """The family asked for, or else the one most needed, within a topic if one is given."""
    topic = request.args.get("topic")
    family_id = request.args.get("family") or _most_needed(topic)
    return redirect(url_for(".show", family=family_id, seed=new_seed(), topic=topic or None), 303)


def _most_needed(topic: str | None) -> str:
    with diary() as mine:
        outcomes, unfinished = mine.outcomes(), mine.unfinished()
    families = [family for family in on_offer() if not topic or family.topic == topic]
    if not families:
        abort(404, "There is no such topic here.")
    families = [family for family in families if not in_mock(family.id)]
    if not families:
        raise MockRunning
    avoided = {*practice().library.faulty, request.args.get("after")}
    families = [family for family in families if family.id not in avoided] or families
    families = progress.not_skipped(families, unfinished, g.now)
    return progress.most_needed(progress.standings(families, outcomes, g.now)).id


@pages.get("/q/<family>/<seed>")
def show(family: str, seed: str) -> str:
    with diary() as mine:
        attempt = _stored(mine, family, seed)
    if attempt is None:
        if family not in practice().library.bank or not re.fullmatch(r"[\w-]{1,64}", seed):
            abort(404, _UNKNOWN)
        exercise = practice().library.draw(family, seed)
        with diary() as mine:
            attempt = mine.begin(exercise, g.now)
    return _page("question", attempt, {})


@pages.post("/q/<family>/<seed>/save")
def save(family: str, seed: str) -> Response:
    with diary() as mine:
        before = _find(mine, family, seed)
        attempt = steps.type_in(before, _form(before).receive(g.now).edits)
        if attempt != before:
            mine.save(attempt, g.now)
    return _form(attempt).reply(Posted({}, {}), g.now)


@pages.post("/q/<family>/<seed>")
def act(family: str, seed: str) -> str:
    with diary() as mine:
        before = _find(mine, family, seed)
        attempt, queries = _step(steps.type_in(before, _form(before).receive(g.now).edits))
        if attempt != before:
            mine.save(steps.with_outcome(before, attempt, g.now), g.now)
    return _page("changes" if from_script() else "question", attempt, queries)


def _step(attempt: Attempt) -> tuple[Attempt, steps.Queries]:
    """The button's value is a step and a part's position, such as "check:0" or "reveal:all"."""
    step, _, target = request.form.get("do", "").partition(":")
    positions = [at for at in range(len(attempt.work)) if target in (str(at), "all")]
    if not positions or step not in ("check", "reveal", "hint", "self"):
        abort(400, "The form did not say what to do. Reload the page.")
    if step == "check":
        return steps.check(attempt, positions)
    if step == "reveal":
        return steps.give_up(attempt, positions), {}
    if step == "hint":
        return steps.hint(attempt, positions[0]), {}
    return steps.self_mark(attempt, positions[0], request.form.getlist(f"met:{target}", type=int)), {}


@pages.post("/q/<family>/<seed>/read")
def read(family: str, seed: str) -> dict[str, dict[str, object]]:
    with diary() as mine:
        attempt = _find(mine, family, seed)
    return readings([attempt.question])


@pages.get("/q/<family>/<seed>/slider/<int(signed=True):offset>")
def slider_frame(family: str, seed: str, offset: int) -> str:
    """The fit `offset` positions from the question's own λ."""
    with diary() as mine:
        attempt = _find(mine, family, seed)
    if not attempt.finished:
        abort(403, "The slider opens when the question is finished.")
    from regquiz.web.practice import slider

    data = attempt.exercise.slider
    if data is None or offset not in slider.offsets(data):
        abort(404, "There is no such position of the slider.")
    return page("frame", frame=slider.frame(data, offset), offsets=slider.offsets(data))


def _stored(mine: Diary, family: str, seed: str) -> Attempt | None:
    if is_withheld(family):
        abort(404, _UNKNOWN)
    if in_mock(family):
        raise MockRunning
    return mine.attempt(family, seed)


def _find(mine: Diary, family: str, seed: str) -> Attempt:
    return _stored(mine, family, seed) or abort(404, "This question is not in your history. Allow cookies and reload.")


def _form(attempt: Attempt) -> AnswerForm:
    """A closed part shows the answer that was marked, whatever was typed there afterwards."""
    family, seed, checked = attempt.question.id, attempt.exercise.seed, attempt.checked
    return AnswerForm(
        id=form_id(family, seed),
        questions=[attempt.question],
        saved=attempt.draft | {box: Edit(checked.get(box, ""), g.now) for box in attempt.closed_boxes},
        page_url=url_for(".show", family=family, seed=seed),
        save_url=url_for(".save", family=family, seed=seed),
        read_url=url_for(".read", family=family, seed=seed),
    )


def _page(name: str, attempt: Attempt, queries: steps.Queries) -> str:
    question = attempt.question
    version = {"v": question.fingerprint()[:6], "marks": marks_text(question.marks)}
    return page(
        name,
        attempt=attempt,
        form=_form(attempt),
        queries=queries,
        topic=request.args.get("topic") or None,
        link=url_for(
            ".show",
            family=question.id,
            seed=attempt.exercise.seed,
            v=version["v"],
            marks=version["marks"],
            _external=True,
        ),
        changed=any(request.args.get(name, value) != value for name, value in version.items()),
    )
