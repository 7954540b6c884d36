"""Freezing a drawn variant with all that practice will later need of it."""

import re
from collections.abc import Iterator

import numpy as np

from regquiz.authoring.conventions import Convention
from regquiz.authoring.drawing import Drawer, Drawn
from regquiz.authoring.variant import Experiment, Sample
from regquiz.parsing.names import GREEK
from regquiz.web.practice.records import Exercise, Rows, SliderData

_TAGS = re.compile(r"<<.*?>>|<%.*?%>", re.DOTALL)


def exercise_of(drawer: Drawer, seed: str) -> Exercise:
    drawn = drawer.study(seed)
    experiment = drawn.variant.experiment
    slider = _slider_data(experiment, drawer.convention) if experiment else None
    printed = dict(zip(drawn.as_written.texts(), drawn.question.texts(), strict=True))
    return Exercise(drawn.question, seed, tuple(printed[text] for text in _spoilers(drawer, drawn)), slider)


def _spoilers(drawer: Drawer, drawn: Drawn) -> Iterator[str]:
    """The feedback that could give away another part's answer.

    Feedback is safe if it is the same in every variant, or is filled in only from the values that prompts may show.
    """
    private = {*drawn.variant.working, *drawn.variant.parts, "include"}
    for part in drawn.as_written.parts:
        sources = drawer.sections[part.name].mistakes
        for mistake in part.mistakes:
            names = re.findall(r"\w+", " ".join(_TAGS.findall(sources.get(mistake.name, ""))))
            if mistake.feedback and (mistake.name not in sources or private.intersection(names)):
                yield mistake.feedback
        yield from (feedback for feedback in part.key.own_feedback if feedback not in drawer.family.body)


def _slider_data(experiment: Experiment, convention: Convention) -> SliderData:
    return SliderData(
        method=experiment.method,
        lam=float(experiment.lam),
        train=_rows(experiment.train),
        held_out=None if experiment.held_out is None else _rows(experiment.held_out),
        held_out_name=experiment.held_out_name,
        names=tuple(map(str, experiment.names)),
        degree=int(experiment.degree) if experiment.degree else None,
        standardize=bool(experiment.standardize),
        intercept=experiment.intercept,
        factor=float(experiment.factor),
        strength=GREEK.get(convention.strength, convention.strength),
        weight=GREEK.get(convention.weight, convention.weight),
    )


def _rows(sample: Sample) -> Rows:
    X, y = (np.asarray(array, dtype=float) for array in sample)
    return Rows(tuple(map(tuple, X.reshape(len(y), -1).tolist())), tuple(y.tolist()))
