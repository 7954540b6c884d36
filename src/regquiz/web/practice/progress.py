"""How well each family is known, and which to ask next. All of it is worked out afresh from the outcomes."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import fmean
from string import ascii_lowercase

from fsrs import Card, Rating, Scheduler

from regquiz.authoring.bank import Family
from regquiz.authoring.source import split_sections
from regquiz.errors import AuthoringError
from regquiz.web.practice.records import Outcome, Slip, Unfinished

_PASS, _GOOD = 0.6, 0.9
_SOON_SECONDS = 600  # until a failed family is due again
_SKIPPED_SECONDS = 3600  # for which a family that was opened and left is passed over
# FSRS's short learning steps would hold a student whose every score is rated Hard at the first of them.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), maximum_interval=60, enable_fuzzing=False)
_DIFFICULTIES = ("easy", "medium", "hard")


@dataclass(frozen=True)
class FamilyProgress:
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
    standings: Sequence[FamilyProgress]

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
    """A named mistake in the part with that letter, and the number of attempts in which it was made."""

    family: Family
    letter: str
    name: str
    feedback: str
    times: int
    title: str


def standings(families: Iterable[Family], outcomes: Sequence[Outcome], now: float) -> list[FamilyProgress]:
    by_family: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        by_family.setdefault(outcome.family, []).append(outcome)
    return [_standing(family, by_family.get(family.id, []), now) for family in families]


def _standing(family: Family, outcomes: Sequence[Outcome], now: float) -> FamilyProgress:
    if not outcomes:
        return FamilyProgress(family)
    card, score = Card(card_id=0), outcomes[0].score
    for outcome in outcomes:
        card, _ = _SCHEDULER.review_card(card, _rating(outcome), datetime.fromtimestamp(outcome.when, UTC))
        score = (score + outcome.score) / 2
    recall = _SCHEDULER.get_card_retrievability(card, datetime.fromtimestamp(now, UTC))
    last = outcomes[-1]
    due = last.when + _SOON_SECONDS if last.score < _PASS else card.due.timestamp()
    return FamilyProgress(family, len(outcomes), score * recall, last.when, due - now)


def _rating(outcome: Outcome) -> Rating:
    if outcome.score < _PASS:
        return Rating.Again
    return Rating.Hard if outcome.hinted or outcome.score < _GOOD else Rating.Good


def topics(standings: Sequence[FamilyProgress]) -> list[Topic]:
    names = dict.fromkeys(standing.family.topic for standing in standings)
    return [Topic(name, [each for each in standings if each.family.topic == name]) for name in names]


def not_skipped(families: Sequence[Family], unfinished: Sequence[Unfinished], now: float) -> list[Family]:
    """Those that were not opened and left lately, or else the one that was left longest ago."""
    left = {each.family: each.touched for each in unfinished if now - each.touched < _SKIPPED_SECONDS}
    return [family for family in families if family.id not in left] or [min(families, key=lambda each: left[each.id])]


def most_needed(standings: Sequence[FamilyProgress]) -> Family:
    """The weakest that is due, or else an easy new one from the weakest topic, or else the weakest of all."""
    # The family that was just answered is not asked again at once, unless it is due or there is no other.
    latest = max(standings, key=lambda standing: standing.last)
    others = [each for each in standings if each is not latest or each.due or not each.attempts] or [latest]
    strength = {topic.name: topic.mastery for topic in topics(standings)}

    def urgency(each: FamilyProgress) -> tuple[float, ...]:
        """The least comes first. It begins with 0 for a family that is due, 1 for a new one, and 2 for any other."""
        if each.attempts:
            return (0 if each.due else 2, each.mastery)
        about = each.family.about
        needs_computer = about.mode == "code"
        return 1, _DIFFICULTIES.index(about.difficulty), needs_computer, strength[each.family.topic]

    random.shuffle(others)  # to break ties
    return min(others, key=urgency).family


def habits(families: Iterable[Family], outcomes: Sequence[Outcome]) -> list[Habit]:
    """Commonest first, and the latest first among equals."""
    known = {family.id: family for family in families}
    times = Counter(
        (outcome.family, *mistake)
        for outcome in reversed(outcomes)
        if outcome.family in known
        for mistake in dict.fromkeys((slip.letter, slip.name) for slip in outcome.slips)
    )
    latest = {(outcome.family, slip.letter, slip.name): slip for outcome in outcomes for slip in outcome.slips}
    found = []
    for (family, letter, name), count in times.most_common():
        slip = latest[family, letter, name]
        title = slip.title or _title_now(known[family], slip)
        found.append(Habit(known[family], letter, name, slip.feedback, count, title))
    return found


def _title_now(family: Family, slip: Slip) -> str:
    """For a mistake that had no title when it was made."""
    try:
        sections = split_sections(family.path, family.body)[1].values()
    except AuthoringError:
        return ""
    section = dict(zip(ascii_lowercase, sections, strict=False)).get(slip.letter)
    return section.mistake_titles.get(slip.name, "") if section else ""


def to_revise(standings: Sequence[FamilyProgress], habits: Sequence[Habit], most: int = 8) -> list[str]:
    """The families behind the commonest mistakes, then the weakest of the others tried."""
    weakest = sorted((each for each in standings if each.attempts), key=lambda each: each.mastery)
    return list(dict.fromkeys([*(habit.family.id for habit in habits), *(each.family.id for each in weakest)]))[:most]
