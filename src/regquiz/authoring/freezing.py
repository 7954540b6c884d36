"""Turning what `draw` returned into a question: its keys as plain data, and its prose filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from regquiz.authoring.bank import Family
from regquiz.authoring.blame import authoring_error, blaming
from regquiz.authoring.conventions import Convention
from regquiz.authoring.fairness import require_fair
from regquiz.authoring.filters import MINUS
from regquiz.authoring.pools import Half, pool_part, written_part
from regquiz.authoring.prose import FillProse, compile_prose
from regquiz.authoring.source import PartSource, PoolSettings, Setting
from regquiz.authoring.variant import Variant
from regquiz.files.tables import csv_bytes
from regquiz.model.paper import Part, Question

Values = Mapping[str, object]


@dataclass
class Freezer:
    """`stem` and `sections` are the family's Markdown, and `convention` is as much of the course's as it follows."""

    family: Family
    stem: str
    sections: Mapping[str, PartSource]
    convention: Convention
    _compiled: dict[str, FillProse] = field(default_factory=dict)

    def freeze(self, variant: Variant, setting: Setting, label: str, half: Half, rng: Generator, seed: str) -> Question:
        """Raises `Unfair` if the variant breaks one of the rules that hold for every question."""
        about = self.family.about
        computed = self._computed_parts(variant, seed)
        require_fair(list(computed.values()), about.mode)

        # A student sees only what is written from `public`, so a prompt cannot print an answer by mistake.
        notation = {"convention": self.convention, "L1": self.convention.lasso, "L2": self.convention.ridge}
        public = {"setting": setting, "data_file": f"{label}.csv", **notation, **variant.values}
        private = {**public, **variant.working, **{name: part.key.in_prose(MINUS) for name, part in computed.items()}}
        parts = []
        for name in self.sections:
            part = computed.get(name) or self._markdown_part(name, private, half, rng, seed)
            parts.append(self._with_prose(part, public, private, seed))
        with blaming(self.family.program_path, "data", seed):
            data = _csv(variant.data) if variant.data else ""
        return Question(
            id=self.family.id,
            label=label,
            title=about.title,
            topic=self.family.topic,
            mode=about.mode,
            difficulty=about.difficulty,
            minutes=about.minutes,
            stem=self._fill("stem", self.stem, public, seed),
            parts=tuple(parts),
            data=data,
        )

    def _computed_parts(self, variant: Variant, seed: str) -> dict[str, Part]:
        """In the Markdown's order, since a part may follow through only from those before it."""
        parts: dict[str, Part] = {}
        earlier_names: dict[int, str] = {}
        for name in self.sections:
            if name in variant.parts:
                with blaming(self.family.program_path, f"part '{name}'", seed):
                    parts[name] = variant.parts[name].freeze(name, earlier_names)
                earlier_names[id(variant.parts[name])] = name
        return parts

    def _markdown_part(self, name: str, values: Values, half: Half, rng: Generator, seed: str) -> Part:
        section, settings = self.sections[name], self.family.about.parts.get(name, PoolSettings())
        items = self._fill(f"## {name} / items", section.rubric or section.pool, values, seed)
        with blaming(self.family.path, f"section '## {name}'", seed):
            if not items:
                raise ValueError("give it an answer in draw(), a pool of '- [x]' items, or a '### rubric'")
            if section.rubric:
                return written_part(name, items, settings)
            return pool_part(name, items, section.pool, settings, half, rng)

    def _with_prose(self, part: Part, public: Values, private: Values, seed: str) -> Part:
        section, place = self.sections[part.name], f"## {part.name}"
        mistakes = []
        for mistake in part.mistakes:
            if source := section.mistakes.get(mistake.name):
                feedback = self._fill(f"{place} / mistake {mistake.name}", source, private, seed)
                mistake = replace(mistake, title=section.mistake_titles[mistake.name], feedback=feedback)
            mistakes.append(mistake)
        return replace(
            part,
            mistakes=tuple(mistakes),
            prompt=self._fill(place, section.prompt, public, seed),
            hint=self._fill(f"{place} / hint", section.hint, public, seed),
            solution=self._fill(f"{place} / solution", section.solution, private, seed),
        )

    def _fill(self, place: str, source: str, values: Values, seed: str) -> str:
        try:
            if place not in self._compiled:
                self._compiled[place] = compile_prose(source, self.family.root)
            return self._compiled[place](values)
        except Exception as error:
            raise authoring_error(error, self.family.path, f"section '{place}'", seed) from error


def _csv(data: Values) -> str:
    columns = [np.asarray(column) for column in data.values()]
    cells = [(column + 0.0 if column.dtype.kind == "f" else column).tolist() for column in columns]  # no negative zero
    return csv_bytes([list(data), *zip(*cells, strict=True)]).decode()
