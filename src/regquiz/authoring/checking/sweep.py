"""Drawing each family many times and summing up what was found."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.checking.faults import faults_in, render_everywhere
from regquiz.authoring.checking.guessing import Guess, best_guess, numbers_in
from regquiz.authoring.drawing import MOST_DRAWS, Drawer, Drawn
from regquiz.authoring.pools import Half
from regquiz.errors import RegquizError
from regquiz.kinds import Key
from regquiz.parallel import run_all

DEFAULT_SEEDS = 200
MOST_SEEDS = 100_000
# Every variant's text and maths are checked. Plots and whole documents cost far more, and get the first few.
WHOLE_DOCUMENTS = 2
# At this mean, about one build in ten million would run out of draws.
MOST_MEAN_DRAWS = MOST_DRAWS / 25
_FAULTS_KEPT = 5
_HALVES: tuple[Half, Half] = ("revision", "exam")  # for even and for odd seeds


@dataclass
class Checked:
    """What a sweep found in one family. `faults` is empty if it passed."""

    id: str
    seeds: int = 0
    distinct: int = 0
    redraws: Counter[str] = field(default_factory=Counter)
    guesses: list[Guess] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def redraw_rate(self) -> float:
        """The share of draws that were discarded."""
        return self.redraws.total() / ((self.redraws.total() + self.seeds) or 1)

    @property
    def best_guess(self) -> Guess | None:
        return max(self.guesses, key=lambda guess: guess.edge, default=None)


def check(
    ids: Iterable[str] = (),
    seeds: int = DEFAULT_SEEDS,
    *,
    topics: Iterable[str] = (),
    banks: Iterable[str | Path] = (),
    workers: int | None = None,
) -> list[Checked]:
    """Sweep these families, or all of them. Seed N here is `show --seed N`, with `--exam` if N is odd."""
    if not 1 <= seeds <= MOST_SEEDS:
        raise RegquizError(f"--seeds must be from 1 to {MOST_SEEDS:,}.")
    bank = Bank(banks)
    families = [bank[each] for each in ([ids] if isinstance(ids, str) else ids)] or bank.in_topics(topics)
    return list(run_all(partial(sweep, seeds=seeds), families, "Checking", workers=workers, worth_a_worker=2))


def sweep(family: Family, seeds: int) -> Checked:
    result = Checked(family.id)
    try:
        _sweep(Drawer(family), seeds, result)
    except RegquizError as error:
        result.faults.append(str(error))
    return result


def _sweep(drawer: Drawer, seeds: int, result: Checked) -> None:
    keys: list[list[Key]] = []
    printed: list[list[list[float]]] = []
    fingerprints, mistakes, layout = set(), set(), None
    for seed in range(seeds):
        drawn = drawer.study(seed, figures=seed < WHOLE_DOCUMENTS, half=_HALVES[seed % 2])
        question = drawn.question
        result.seeds += 1
        result.redraws += drawn.redraws
        layout = layout or question.layout()
        if question.layout() != layout:
            raise RegquizError(f"seed {seed}: its answer boxes or marks differ from seed 0's")
        try:
            faults = list(faults_in(question))
            if seed < WHOLE_DOCUMENTS:
                render_everywhere(question)
        except RegquizError as error:
            faults = [str(error)]
        result.faults += [f"seed {seed}: {fault}" for fault in faults]
        if len(result.faults) >= _FAULTS_KEPT:
            del result.faults[_FAULTS_KEPT:]
            return
        fingerprints.add(_fingerprint(drawn))
        mistakes |= {(part.name, mistake.name) for part in question.parts for mistake in part.mistakes}
        keys.append([part.key for part in question.parts])
        stem = numbers_in(question.stem)
        printed.append([numbers_in(part.prompt) + stem for part in question.parts])

    result.distinct = len(fingerprints)
    result.guesses = list(_guesses(drawer, keys, printed))
    result.faults += [
        f"{guess.place}: '{guess.strategy}' scores {guess.score:.0%} unseen, where chance is {guess.chance:.0%}"
        for guess in result.guesses
        if guess.is_unfair
    ]
    if seeds >= 20 and result.redraws.total() > MOST_MEAN_DRAWS * seeds:
        result.faults.append(f"{result.redraw_rate:.1%} of draws are discarded: {result.redraws.most_common(1)[0][0]}")
    if seeds >= DEFAULT_SEEDS:
        written = {(part, name) for part, section in drawer.sections.items() for name in section.mistakes}
        result.faults += [f"{part}: draw() never gives mistake {name}" for part, name in sorted(written - mistakes)]


def _fingerprint(drawn: Drawn) -> str:
    """Most variants' plots are not drawn here, so their descriptions stand in for them."""
    plots = hashlib.sha256(pickle.dumps(dict(drawn.variant.plots))).hexdigest() if drawn.variant.plots else ""
    return drawn.question.fingerprint() + plots


def _guesses(drawer: Drawer, keys: Sequence[list[Key]], printed: Sequence[list[list[float]]]) -> Iterator[Guess]:
    for at, (name, section) in enumerate(drawer.sections.items()):
        fixed_pool = bool(section.pool) and "- [<" not in section.pool
        to_be_known = fixed_pool or drawer.family.about.mode in ("concept", "derive")
        its_keys, its_numbers = [each[at] for each in keys], [each[at] for each in printed]
        if section.pool and len(keys) > 1:
            # A student meets one half at a time, and a cue in one could hide behind its opposite in the other.
            guesses = [
                best_guess(name, its_keys[first::2], its_numbers[first::2], to_be_known, half)
                for first, half in enumerate(_HALVES)
            ]
        else:
            guesses = [best_guess(name, its_keys, its_numbers, to_be_known, None)]
        yield from filter(None, guesses)
