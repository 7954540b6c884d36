"""How well each family is known, and which to ask next. All of it is worked out afresh from the results."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from statistics import fmean

from fsrs import Card, Rating, Scheduler

from regquiz.authoring.bank import Family
from regquiz.web.practice.records import Result

_PASS = 0.6
_SOON = (timedelta(minutes=10),)
_SCHEDULER = Scheduler(learning_steps=_SOON, relearning_steps=_SOON, maximum_interval=60, enable_fuzzing=False)
_DIFFICULTIES = ("easy", "medium", "hard")


@dataclass(frozen=True)
class Standing:
    """`mastery`, from 0 to 1, is the recent score times the chance that FSRS gives of still remembering."""

    family: Family
    attempts: int = 0
    mastery: float = 0.0
    last: float = 0.0
    due_in: float = 0.0  # seconds

    @property
    def due(self) -> bool:
        return self.attempts > 0 and self.due_in <= 0


@dataclass(frozen=True)
class Topic:
    name: str
    standings: Sequence[Standing]

    @property
    def mastery(self) -> float:
        return fmean(standing.mastery for standing in self.standings)

    @property
    def tried(self) -> int:
        return sum(standing.attempts > 0 for standing in self.standings)

    @property
    def due(self) -> int:
        return sum(standing.due for standing in self.standings)


@dataclass(frozen=True)
class Habit:
    """A named mistake, and the number of attempts in which it was made."""

    family: Family
    name: str
    feedback: str
    times: int


def standings(families: Iterable[Family], results: Sequence[Result], now: float) -> list[Standing]:
    by_family: dict[str, list[Result]] = {}
    for result in results:
        by_family.setdefault(result.family, []).append(result)
    return [_standing(family, by_family.get(family.id, []), now) for family in families]


def _standing(family: Family, results: Sequence[Result], now: float) -> Standing:
    if not results:
        return Standing(family)
    card, score = Card(card_id=0), results[0].score
    for result in results:
        card, _ = _SCHEDULER.review_card(card, _rating(result), datetime.fromtimestamp(result.when, UTC))
        score = (score + result.score) / 2
    recall = _SCHEDULER.get_card_retrievability(card, datetime.fromtimestamp(now, UTC))
    return Standing(family, len(results), score * recall, results[-1].when, card.due.timestamp() - now)


def _rating(result: Result) -> Rating:
    if result.score < _PASS:
        return Rating.Again
    return Rating.Hard if result.hinted or result.score < 1 else Rating.Good


def topics(standings: Sequence[Standing]) -> list[Topic]:
    names = dict.fromkeys(standing.family.topic for standing in standings)
    return [Topic(name, [each for each in standings if each.family.topic == name]) for name in names]


def most_needed(standings: Sequence[Standing]) -> Family:
    """The weakest that is due, or else an easy new one from the weakest topic, or else the weakest of all."""
    latest = max(standings, key=lambda standing: standing.last)
    others = [each for each in standings if each is not latest or each.due or not each.attempts] or [latest]
    strength = {topic.name: topic.mastery for topic in topics(standings)}

    def urgency(each: Standing) -> tuple[float, ...]:
        if each.attempts:
            return (0 if each.due else 2, each.mastery)
        about = each.family.about
        return 1, _DIFFICULTIES.index(about.difficulty), about.mode == "code", strength[each.family.topic]

    return min(random.sample(others, len(others)), key=urgency).family


def habits(families: Iterable[Family], results: Sequence[Result]) -> list[Habit]:
    """Commonest first, and the latest first among equals."""
    known = {family.id: family for family in families}
    times = Counter(
        (result.family, name)
        for result in reversed(results)
        if result.family in known
        for name in dict.fromkeys(slip.name for slip in result.slips)
    )
    feedback = {(result.family, slip.name): slip.feedback for result in results for slip in result.slips}
    return [Habit(known[family], name, feedback[family, name], n) for (family, name), n in times.most_common()]


def to_revise(standings: Sequence[Standing], habits: Sequence[Habit], most: int = 8) -> list[str]:
    """The families behind the commonest mistakes, then the weakest of the others tried."""
    weakest = sorted((each for each in standings if each.attempts), key=lambda each: each.mastery)
    return list(dict.fromkeys([*(habit.family.id for habit in habits), *(each.family.id for each in weakest)]))[:most]
