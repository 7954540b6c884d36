"""Drawing each family many times and summing up what was found."""

import hashlib
import math
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.checking.faults import faults_in, render_everywhere
from regquiz.authoring.checking.guessing import Guess, best_guess, numbers_in
from regquiz.authoring.conventions import PRESETS, GivenConvention
from regquiz.authoring.drawing import MOST_DRAWS, Drawer, Drawn
from regquiz.authoring.pools import Half
from regquiz.authoring.source import split_sections
from regquiz.errors import RegquizError
from regquiz.kinds import Key
from regquiz.parallel import run_all
from regquiz.resources import QUESTION_BANK

DEFAULT_SEEDS = 200
MOST_SEEDS = 100_000
# Every variant's text and maths are checked. Plots and whole documents cost far more, and get the first few.
WHOLE_DOCUMENTS = 2
# A family may need this many draws for a variant, on average. About one build in ten million would then run out.
MOST_MEAN_DRAWS = MOST_DRAWS / 25
# The other conventions get a share of the seeds. One that changes the keys needs more than one that changes symbols.
_SHARE_IF_RESCALED = Fraction(1, 4)
_SHARE_IF_RENAMED = Fraction(1, 20)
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
    mistakes: set[tuple[str, str]] = field(default_factory=set)  # those that arose, by part and name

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
    convention: GivenConvention = "default",
    workers: int | None = None,
) -> list[Checked]:
    """Sweep these families, or all of them. Seed N here is `show --seed N`, with `--exam` if N is odd.

    Every seed is drawn in `convention`, and some of them in each of the other presets.
    """
    if not 1 <= seeds <= MOST_SEEDS:
        raise RegquizError(f"--seeds must be from 1 to {MOST_SEEDS:,}.")
    bank = Bank(banks, convention)
    families = [bank[each] for each in ([ids] if isinstance(ids, str) else ids)] or bank.in_topics(topics)
    return list(run_all(partial(sweep, seeds=seeds), families, "Checking", workers=workers, worth_a_worker=2))


def sweep(family: Family, seeds: int) -> Checked:
    result, swept = _sweep_one(family, seeds, WHOLE_DOCUMENTS), [family.convention]
    for name, preset in PRESETS.items():
        if result.faults or preset in swept:
            continue
        is_new_scaling = all((preset.ridge, preset.lasso) != (each.ridge, each.lasso) for each in swept)
        share = _SHARE_IF_RESCALED if is_new_scaling and "scaling" in family.about.follows else _SHARE_IF_RENAMED
        other = _sweep_one(replace(family, convention=preset), math.ceil(seeds * share), 0)
        result.faults += [f"with --convention {name}, {fault}" for fault in other.faults]
        result.mistakes |= other.mistakes
        swept.append(preset)
    if family.root == QUESTION_BANK and not result.faults:  # an instructor's own questions may do without titles
        result.faults += [
            f"{part}: give mistake {name} a title, as in '### mistake {name}: Left out the penalty'"
            for part, section in split_sections(family.path, family.body)[1].items()
            for name, title in section.mistake_titles.items()
            if not title
        ]
    if seeds >= DEFAULT_SEEDS and not result.faults:
        _, sections = split_sections(family.path, family.body)
        unused = {(part, name) for part, section in sections.items() for name in section.mistakes} - result.mistakes
        result.faults += [f"{part}: draw() never gives mistake {name}" for part, name in sorted(unused)]
    return result


def _sweep_one(family: Family, seeds: int, documents: int) -> Checked:
    result = Checked(family.id)
    try:
        _sweep(Drawer(family), seeds, documents, result)
    except RegquizError as error:
        result.faults.append(str(error))
    return result


def _sweep(drawer: Drawer, seeds: int, documents: int, result: Checked) -> None:
    keys: list[list[Key]] = []
    printed: list[list[list[float]]] = []
    fingerprints, layout = set(), None
    for seed in range(seeds):
        drawn = drawer.study(seed, figures=seed < documents, half=_HALVES[seed % 2])
        question = drawn.question
        result.seeds += 1
        result.redraws += drawn.redraws
        layout = layout or question.layout()
        if question.layout() != layout:
            raise RegquizError(f"seed {seed}: its answer boxes or marks differ from seed 0's")
        try:
            faults = list(faults_in(question))
            if seed < documents:
                render_everywhere(question)
        except RegquizError as error:
            faults = [str(error)]
        result.faults += [f"seed {seed}: {fault}" for fault in faults]
        if len(result.faults) >= _FAULTS_KEPT:
            del result.faults[_FAULTS_KEPT:]
            return
        fingerprints.add(_fingerprint(drawn))
        result.mistakes |= {(part.name, each.name) for part in drawn.as_written.parts for each in part.mistakes}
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
