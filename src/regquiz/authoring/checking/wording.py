"""What a student earns who knows nothing of the subject, but knows how examiners word true and false options."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from regquiz.kinds import AnswerKey, ChoiceKey, MatchingKey, SelectionKey
from regquiz.kinds.selection import selection_credit


class Cues(NamedTuple):
    hedge: bool
    absolute: bool
    caveat: bool
    reason: bool
    denial: bool

    @property
    def lean(self) -> int:
        """1 for wording that is only hedged, −1 for wording that is only absolute, and otherwise 0."""
        if self.hedge == self.absolute:
            return 0
        return 1 if self.hedge else -1


_WORDS = {
    "hedge": "can(?! only| never)|could|may|might|often|usually|typically|generally|sometimes|tends?|likely|probably"
    "|possibly|roughly|mostly|rarely|need not|in general|as a rule|on average",
    "absolute": "always|never|only|must|all|every|everywhere|any|none|nothing|cannot|exactly|entirely|completely"
    "|whatever|whenever|regardless|impossible|certain|certainly|necessarily|guarantee[ds]?|proves?",
    "caveat": "but|although|though|unless|yet|whereas|while|provided|except",
    "reason": "because|since|so|therefore",
    "denial": "not|no|neither|without",
}
_PATTERNS = {name: re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for name, words in _WORDS.items()}

# How much each way of guessing likes an option. It ticks those above zero, or chooses among the highest.
STRATEGIES: dict[str, Callable[[Cues], int]] = {
    "hedged wording, such as can or may": lambda cues: cues.hedge,
    "no absolute, such as always or only": lambda cues: not cues.absolute,
    "hedges and not absolutes": lambda cues: cues.lean,
    "absolutes and not hedges": lambda cues: -cues.lean,
    "a caveat, such as but or unless": lambda cues: cues.caveat,
    "a reason, such as because": lambda cues: cues.reason,
    "a denial, such as not": lambda cues: cues.denial,
}


@lru_cache(maxsize=4096)
def cues_in(text: str) -> Cues:
    prose = re.sub(r"\$[^$]*\$|`[^`]*`", " ", text)
    return Cues(**{name: bool(pattern.search(prose)) for name, pattern in _PATTERNS.items()})


def wording_scores(keys: Sequence[AnswerKey]) -> Iterator[tuple[str, float]]:
    """The share of a part's marks that each strategy earns, over the keys of its variants."""
    lists = [key for key in keys if isinstance(key, ChoiceKey | SelectionKey)]
    if any(any(cues_in(option.text)) for key in lists for option in key.options):
        for name, liking in STRATEGIES.items():
            yield name, fmean(_credit(key, [liking(cues_in(each.text)) for each in key.options]) for key in lists)
    if matchings := [key for key in keys if isinstance(key, MatchingKey)]:
        yield from _matching_score(matchings)


def _credit(key: ChoiceKey | SelectionKey, likings: Sequence[int]) -> float:
    if isinstance(key, ChoiceKey):
        return 1 / likings.count(max(likings)) if likings[key.answer[0]] == max(likings) else 0.0
    ticked = [at for at, liking in enumerate(likings) if liking > 0]
    return float(selection_credit(key.answer, ticked, len(likings))[0])


def _matching_score(keys: Sequence[MatchingKey]) -> Iterator[tuple[str, float]]:
    """One answer for the hedged items, another for the absolute ones, and luck for the rest."""
    answers: dict[int, Counter[str]] = defaultdict(Counter)
    luck = 0.0
    for key in keys:
        for item, answer in zip(key.to_match, key.words_of(key.answer), strict=True):
            if lean := cues_in(item.text).lean:
                answers[lean][answer] += 1
            else:
                luck += 1 / len(key.options)
    if answers:
        earned = luck + sum(max(each.values()) for each in answers.values())
        yield "matching by hedges and absolutes", earned / sum(len(key.to_match) for key in keys)
