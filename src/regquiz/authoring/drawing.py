"""Drawing a fair variant of a family, and freezing it with its prose."""

import hashlib
import json
import secrets
import tomllib
import traceback
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from jinja2 import UndefinedError
from msgspec.structs import replace
from numpy.random import PCG64, Generator

from regquiz.authoring.bank import Family
from regquiz.authoring.datasets import Dataset
from regquiz.authoring.fairness import Unfair, require_fair
from regquiz.authoring.filters import MINUS
from regquiz.authoring.images import with_images
from regquiz.authoring.pools import Half, pool_part, written_part
from regquiz.authoring.program import Program
from regquiz.authoring.prose import Prose, compile_prose
from regquiz.authoring.renaming import Renaming, renaming_for
from regquiz.authoring.source import PoolSettings, Setting, read_text, split_sections
from regquiz.authoring.variant import Variant
from regquiz.errors import AuthoringError
from regquiz.files.tables import csv_bytes
from regquiz.model.paper import Part, Question
from regquiz.render.markup import FIGURE
from regquiz.resources import QUESTION_BANK
from regquiz.solver import NonUniqueSolution, SingularProblem

MOST_DRAWS = 1000
_DISCARDED = (Unfair, SingularProblem, NonUniqueSolution)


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
        self._stem, self.sections = (family.body.strip(), {}) if all_stem else split_sections(family.path, family.body)
        self._prose: dict[str, Prose] = {}
        with self._blame("front matter"):
            self._settings = _settings(family)
            if strays := family.about.parts.keys() - self.sections.keys():
                raise ValueError(f"[parts.{min(strays)}] has no section '## {min(strays)}'")
        self.convention = family.convention.as_followed(family.about.follows)
        with self._blame("loading", path=family.script):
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
                question = self._freeze(variant, rng, seed, label or self.family.id, setting, half)
            except _DISCARDED as reason:
                redraws[str(reason)] += 1
                continue
            return self._finish(question, variant, redraws, seed, figures)
        reasons = "; ".join(f"{reason} ({count} times)" for reason, count in redraws.most_common(3))
        remedy = "Try other columns or more rows of data." if self._data else "Widen its ranges or relax that rule."
        place = self.family.script or self.family.path
        raise AuthoringError(
            f"{place}, draw(), seed {seed}: no fair variant in {MOST_DRAWS} draws: {reasons}. {remedy}"
        )

    def _finish(self, question: Question, variant: Variant, redraws: Counter[str], seed: str, figures: bool) -> Drawn:
        """Add the images, the course's symbols and the plots, none of which a discarded draw needs."""
        illustrated = [text for text in question.texts() if "![" in text]
        if illustrated:
            with self._blame("images", seed):
                question = with_images(question, illustrated, self.family.path.parent)
        renaming = renaming_for(question, self.convention.symbols, variant.plots.values())
        printed = renaming.question(question)
        if illustrated:
            printed = self._with_figures(printed, variant, renaming, seed, figures)
        return Drawn(printed, variant, redraws, question)

    def _call(self, function: str, rng: Generator, seed: str, **offered: object) -> object:
        if self._program is None:
            return None
        with self._blame(f"{function}()", seed, self.family.script):
            return self._program.call(function, rng, convention=self.convention, **offered)

    def _variant(self, rng: Generator, seed: str, **offered: object) -> Variant:
        variant = self._call("draw", rng, seed, **offered) if self._program else Variant()
        with self._blame("draw()", seed, self.family.script):
            if not isinstance(variant, Variant):
                raise ValueError("it must return a Variant")
            if missing := variant.parts.keys() - self.sections.keys():
                raise ValueError(f"add a section '## {min(missing)}' to {self.family.path.name} for that part")
            if clash := variant.parts.keys() & {*variant.values, *variant.working}:
                raise ValueError(f"{min(clash)!r} names both a part and a value. Rename one")
        return variant

    def _freeze(
        self, variant: Variant, rng: Generator, seed: str, label: str, setting: Setting, half: Half
    ) -> Question:
        about = self.family.about
        parts: dict[str, Part] = {}
        names: dict[int, str] = {}
        for name in self.sections:
            if name in variant.parts:
                with self._blame(f"part '{name}'", seed, self.family.script):
                    parts[name] = variant.parts[name].freeze(name, names)
                names[id(variant.parts[name])] = name
        require_fair(list(parts.values()), about.mode)

        notation = {"convention": self.convention, "L1": self.convention.lasso, "L2": self.convention.ridge}
        public = {"setting": setting, "data_file": f"{label}.csv", **notation, **variant.values}
        private = {**public, **variant.working, **{name: part.key.in_prose(MINUS) for name, part in parts.items()}}
        render = partial(self._render, seed=seed)
        finished = []
        for name, section in self.sections.items():
            place = f"## {name}"
            part = parts.get(name) or self._markdown_part(name, private, half, rng, seed)
            mistakes = tuple(
                replace(
                    each,
                    title=section.mistake_titles[each.name],
                    feedback=render(f"{place} / mistake {each.name}", source, private),
                )
                if (source := section.mistakes.get(each.name))
                else each
                for each in part.mistakes
            )
            prompt, hint = render(place, section.prompt, public), render(f"{place} / hint", section.hint, public)
            solution = render(f"{place} / solution", section.solution, private)
            finished.append(Part(name, part.marks, part.key, mistakes, prompt, hint, solution))
        with self._blame("data", seed, self.family.script):
            data = _csv(variant.data) if variant.data else ""
        return Question(
            id=self.family.id,
            label=label,
            title=about.title,
            topic=self.family.topic,
            mode=about.mode,
            difficulty=about.difficulty,
            minutes=about.minutes,
            stem=render("stem", self._stem, public),
            parts=tuple(finished),
            data=data,
        )

    def _markdown_part(self, name: str, context: Mapping[str, object], half: Half, rng: Generator, seed: str) -> Part:
        section, settings = self.sections[name], self.family.about.parts.get(name, PoolSettings())
        items = self._render(f"## {name} / items", section.rubric or section.pool, context, seed)
        with self._blame(f"section '## {name}'", seed):
            if not items:
                raise ValueError("give it an answer in draw(), a pool of '- [x]' items, or a '### rubric'")
            if section.rubric:
                return written_part(name, items, settings)
            return pool_part(name, items, section.pool, settings, half, rng)

    def _render(self, place: str, source: str, context: Mapping[str, object], seed: str) -> str:
        try:
            if place not in self._prose:
                self._prose[place] = compile_prose(source, self.family.root)
            return self._prose[place](context)
        except Exception as error:
            raise self._fault(error, f"section '{place}'", seed, None) from error

    def _with_figures(
        self, question: Question, variant: Variant, renaming: Renaming, seed: str, drawn: bool
    ) -> Question:
        figures = dict(question.figures)
        shown = FIGURE.findall("\n".join(question.texts()))
        for name in dict.fromkeys(name for _, name in shown if name not in figures):
            with self._blame(f"figure '{name}'", seed):
                if name not in variant.plots:
                    raise ValueError("draw() returns no plot of that name")
                figures[name] = ""
                if drawn:
                    from regquiz.authoring.figures import to_svg

                    figures[name] = to_svg(renaming.plot(variant.plots[name]))
        return replace(question, figures=figures) if figures else question

    @contextmanager
    def _blame(self, place: str, seed: str = "", path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except _DISCARDED:
            raise
        except Exception as error:
            raise self._fault(error, place, seed, path) from error

    def _fault(self, error: Exception, place: str, seed: str, path: Path | None) -> AuthoringError:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = [
            str(path or self.family.path),
            *(f"line {line}" for line in lines[-1:]),
            place,
            seed and f"seed {seed}",
        ]
        problem = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
        if isinstance(error, UndefinedError):
            problem = f"{error}. Prompts and hints see only `values`; solutions also see `working` and the answers."
        return AuthoringError(f"{', '.join(filter(None, where))}: {problem}")


def _settings(family: Family) -> Sequence[Setting]:
    settings = family.about.settings
    if not isinstance(settings, str):
        return settings
    if not settings:
        return []
    paths = [root / "_shared" / f"{settings}.toml" for root in (family.root, QUESTION_BANK)]
    shared: list[Setting] = tomllib.loads(read_text(paths[0] if paths[0].is_file() else paths[1]))["settings"]
    return shared


def _csv(data: Mapping[str, object]) -> str:
    columns = [np.asarray(column) for column in data.values()]
    cells = [(column + 0.0 if column.dtype.kind == "f" else column).tolist() for column in columns]
    return csv_bytes([list(data), *zip(*cells, strict=True)]).decode()
