"""Drawing variants of a family until one is fair."""

import hashlib
import json
import secrets
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace
from numpy.random import PCG64, Generator

from regquiz.authoring.bank import Family
from regquiz.authoring.blame import DISCARDED, blaming
from regquiz.authoring.datasets import Dataset
from regquiz.authoring.freezing import Freezer
from regquiz.authoring.images import with_images
from regquiz.authoring.pools import Half
from regquiz.authoring.program import Program
from regquiz.authoring.renaming import Renaming, renaming_for
from regquiz.authoring.source import Setting, read_text, split_sections
from regquiz.authoring.variant import Variant
from regquiz.errors import AuthoringError
from regquiz.model.paper import Question
from regquiz.render.markup import FIGURE
from regquiz.resources import QUESTION_BANK

MOST_DRAWS = 1000


def generator(*seed: str) -> Generator:
    """A generator that depends on these strings and nothing else."""
    return Generator(PCG64(int.from_bytes(hashlib.sha256(json.dumps(seed).encode()).digest())))


def seed_or_new(seed: str | int | None) -> str:
    """Short enough to read out, since it only has to reproduce study material."""
    return str(secrets.randbelow(1_000_000) if seed is None else seed)


@dataclass(frozen=True)
class Drawn:
    question: Question
    variant: Variant
    redraws: Counter[str]  # by reason
    as_written: Question  # before the course's symbols were put in, and with no figures


class Drawer:
    """A family with its files loaded, ready to draw many variants. Revision notes are `all_stem`, with no parts."""

    def __init__(self, family: Family, data: Dataset | None = None, *, all_stem: bool = False) -> None:
        self.family, self._data = family, data
        stem, self.sections = (family.body.strip(), {}) if all_stem else split_sections(family.path, family.body)
        with blaming(family.path, "front matter"):
            self._settings = _settings(family)
            if strays := family.about.parts.keys() - self.sections.keys():
                raise ValueError(f"[parts.{min(strays)}] has no section '## {min(strays)}'")
        self.convention = family.convention.as_followed(family.about.follows)
        self._freezer = Freezer(family, stem, self.sections, self.convention)
        with blaming(family.program_path, "loading"):
            self._program = Program(family.script, family.root) if family.script else None

    @property
    def takes_data(self) -> bool:
        return self._program is not None and self._program.takes_data

    def study(self, seed: str | int, *, label: str = "", figures: bool = True, half: Half = "revision") -> Drawn:
        """A variant for sheets, practice and previews. No seed given here reaches an exam's variants."""
        rng = generator("study", str(seed), self.family.id)
        return self.draw(rng, str(seed), label=label, figures=figures, half=half)

    def draw(self, rng: Generator, seed: str, *, label: str = "", figures: bool = True, half: Half = "exam") -> Drawn:
        """`seed` describes the generator in error messages. Without `figures`, plots are left empty.

        `half` says which half of each pool the options come from.
        """
        setting = self._settings[int(rng.integers(len(self._settings)))] if self._settings else {}
        plan = self._call("plan", rng, seed, setting=setting, data=self._data)
        redraws: Counter[str] = Counter()
        for _ in range(MOST_DRAWS):
            try:
                variant = self._variant(rng, seed, plan=plan, setting=setting, data=self._data)
                question = self._freezer.freeze(variant, setting, label or self.family.id, half, rng, seed)
            except DISCARDED as reason:
                redraws[str(reason)] += 1
                continue
            return self._finish(question, variant, redraws, seed, figures)
        reasons = "; ".join(f"{reason} ({count} times)" for reason, count in redraws.most_common(3))
        remedy = "Try other columns or more rows of data." if self._data else "Widen its ranges or relax that rule."
        place = self.family.program_path
        raise AuthoringError(
            f"{place}, draw(), seed {seed}: no fair variant in {MOST_DRAWS} draws: {reasons}. {remedy}"
        )

    def _finish(self, question: Question, variant: Variant, redraws: Counter[str], seed: str, figures: bool) -> Drawn:
        """Add the images, the course's symbols and the plots, none of which a discarded draw needs."""
        illustrated = [text for text in question.texts() if "![" in text]
        if illustrated:
            with blaming(self.family.path, "images", seed):
                question = with_images(question, illustrated, self.family.path.parent)
        renaming = renaming_for(question, self.convention.symbols, variant.plots.values())
        printed = renaming.question(question)
        if illustrated:
            printed = self._with_figures(printed, variant, renaming, seed, figures)
        return Drawn(printed, variant, redraws, question)

    def _call(self, function: str, rng: Generator, seed: str, **offered: object) -> object:
        if self._program is None:
            return None
        with blaming(self.family.program_path, f"{function}()", seed):
            return self._program.call(function, rng, convention=self.convention, **offered)

    def _variant(self, rng: Generator, seed: str, **offered: object) -> Variant:
        variant = self._call("draw", rng, seed, **offered) if self._program else Variant()
        with blaming(self.family.program_path, "draw()", seed):
            if not isinstance(variant, Variant):
                raise ValueError("it must return a Variant")
            if missing := variant.parts.keys() - self.sections.keys():
                raise ValueError(f"add a section '## {min(missing)}' to {self.family.path.name} for that part")
            if clash := variant.parts.keys() & {*variant.values, *variant.working}:
                raise ValueError(f"{min(clash)!r} names both a part and a value. Rename one")
        return variant

    def _with_figures(
        self, question: Question, variant: Variant, renaming: Renaming, seed: str, drawn: bool
    ) -> Question:
        figures = dict(question.figures)
        shown = FIGURE.findall("\n".join(question.texts()))
        for name in dict.fromkeys(name for _, name in shown if name not in figures):
            with blaming(self.family.path, f"figure '{name}'", seed):
                if name not in variant.plots:
                    raise ValueError("draw() returns no plot of that name")
                figures[name] = ""
                if drawn:
                    from regquiz.authoring.figures import to_svg

                    figures[name] = to_svg(renaming.plot(variant.plots[name]))
        return replace(question, figures=figures) if figures else question


def _settings(family: Family) -> Sequence[Setting]:
    settings = family.about.settings
    if not isinstance(settings, str):
        return settings
    if not settings:
        return []
    paths = [root / "_shared" / f"{settings}.toml" for root in (family.root, QUESTION_BANK)]
    shared: list[Setting] = tomllib.loads(read_text(paths[0] if paths[0].is_file() else paths[1]))["settings"]
    return shared
