"""Choosing an exam's questions to fit its topics, modes, marks and minutes."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import get_args

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.drawing import Drawer, generator, seed_or_new
from regquiz.authoring.source import Mode, split_sections
from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.exams.composer import share_out
from regquiz.render.templates import fill, new_environment
from regquiz.store.outputs import Output

_SHUFFLES = 30
_LEAST_FILLED = 0.8  # of the time allowed


def choose_questions(
    bank: Bank,
    *,
    topics: Iterable[str] = (),
    modes: Iterable[str] = (),
    marks: int | None = None,
    minutes: int | None = None,
    seed: str,
    written: bool = False,
) -> list[tuple[str, Fraction]]:
    """Family ids, easiest first, with the marks that each should carry. Topics are covered as evenly as they can be.

    The questions never need more than `minutes`. Without `written`, all of them are marked automatically.
    """
    if not (marks or minutes) or min(marks or 1, minutes or 1) < 1:
        raise RegquizError("a blueprint needs its total marks, its minutes, or both, each above zero.")
    topics, modes = _one_or_more(topics), [mode.lower() for mode in _one_or_more(modes)]
    if unknown := set(modes) - set(get_args(Mode)):
        raise RegquizError(f"there is no mode {min(unknown)!r}. The modes are: {', '.join(get_args(Mode))}.")
    candidates = [
        family
        for family in bank.in_topics(topics)
        if (not modes or family.about.mode in modes) and (written or not is_written(family))
    ]
    if not candidates:
        raise RegquizError("no question has those topics and modes. Add a topic or a mode.")
    # With no time given, a mark is taken to be worth a minute and a half.
    budget = minutes or max(round(1.5 * (marks or 0)), min(family.about.minutes for family in candidates))
    chosen = fit_to_time(candidates, budget, seed, least=_LEAST_FILLED if minutes else 0)
    required = {family.topic for family in bank.in_topics(topics)} if topics else set()
    if missing := required - {each.topic for each in chosen}:
        shortest = _shortest_by_topic(candidates)
        if absent := missing - {family.topic for family in shortest}:
            raise RegquizError(f"no question on {min(absent)} has those modes. Add a mode, or drop that topic.")
        raise RegquizError(
            f"a question on each of those topics takes at least {_minutes(shortest)} minutes, and there are {budget}."
            " Allow more time or more modes, or drop a topic."
        )
    worth = [Drawer(family).study(0, figures=False).question.marks for family in chosen]
    shares = share_out(Fraction(marks), worth, units=(1, Fraction(1, 2))) if marks else worth
    return [(family.id, share) for family, share in zip(chosen, shares, strict=True)]


def _one_or_more(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def fit_to_time(candidates: Sequence[Family], minutes: int, seed: str, least: float = _LEAST_FILLED) -> list[Family]:
    """Easiest first, from as many topics as there is time for. They must fill the share `least` of the time."""
    rng = generator("blueprint", seed)
    orders = [[candidates[at] for at in rng.permutation(len(candidates))] for _ in range(_SHUFFLES)]

    def merit(families: Sequence[Family]) -> tuple[bool, int]:
        """First whether they fill enough of the time, and then how many topics they cover."""
        return _minutes(families) >= least * minutes, len({family.topic for family in families})

    chosen = max((_fill(order, minutes) for order in orders), key=lambda each: (merit(each), _minutes(each)))
    # Where time is tight, a shuffle seldom finds the few short questions that cover the most topics.
    shortest = _shortest_by_topic(orders[0])
    tight = [family for count, family in enumerate(shortest, 1) if _minutes(shortest[:count]) <= minutes]
    tight += _fill([family for family in orders[0] if family not in tight], minutes - _minutes(tight))
    chosen = max(chosen, tight, key=merit)
    if not chosen or _minutes(chosen) < least * minutes:
        raise RegquizError(
            f"the {len(candidates)} questions with those topics and modes fill only {_minutes(chosen)} of {minutes}"
            " minutes. Change the minutes, or add a topic or a mode."
        )
    return sorted(chosen, key=lambda family: (("easy", "medium", "hard").index(family.about.difficulty), family.topic))


def _shortest_by_topic(families: Iterable[Family]) -> list[Family]:
    """Shortest first."""
    shortest: dict[str, Family] = {}
    for family in sorted(families, key=lambda each: each.about.minutes):
        shortest.setdefault(family.topic, family)
    return list(shortest.values())


def is_written(family: Family) -> bool:
    return any(section.rubric for section in split_sections(family.path, family.body)[1].values())


def _fill(families: Iterable[Family], minutes: int) -> list[Family]:
    """Each next question is the first that fits, from the topic and then the mode that has been used least."""
    candidates, chosen = list(families), list[Family]()
    while fitting := [each for each in candidates if each.about.minutes <= minutes - _minutes(chosen)]:
        topics = Counter(family.topic for family in chosen)
        modes = Counter(family.about.mode for family in chosen)
        chosen.append(min(fitting, key=lambda family: (topics[family.topic], modes[family.about.mode])))
        candidates.remove(chosen[-1])
    return chosen


def _minutes(families: Sequence[Family]) -> int:
    return sum(family.about.minutes for family in families)


def blueprint(
    out: str | Path,
    *,
    topics: Iterable[str] = (),
    modes: Iterable[str] = (),
    marks: int | None = None,
    minutes: int | None = None,
    title: str = "Regularization exam",
    written: bool = False,
    seed: str | int | None = None,
    banks: Iterable[str | Path] = (),
    force: bool = False,
) -> str:
    """Write an exam file that fits the blueprint. Returns the seed that chose its questions."""
    output = Output(Path(out), "blueprint", force)
    bank, seed = Bank(banks), seed_or_new(seed)
    chosen = choose_questions(
        bank, topics=topics, modes=modes, marks=marks, minutes=minutes, seed=seed, written=written
    )
    home = Path(out).resolve().parent
    folders = [(path.relative_to(home) if path.is_relative_to(home) else path).as_posix() for path in bank.folders]
    environment = new_environment("exam-file", (), autoescape=False)
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)  # valid TOML for text and lists
    questions = [(bank[family_id], marks_text(share)) for family_id, share in chosen]
    text = fill(environment, "course/blueprint.toml", title=title, minutes=minutes, banks=folders, questions=questions)
    output.write(text.encode())
    return seed
