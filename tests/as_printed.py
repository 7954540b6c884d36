"""A variant as its student sees it, so that a test can work the question for itself and have its answers marked."""

import csv
import io
import re
from functools import cache

import numpy as np

from regquiz import parsing
from regquiz.authoring.bank import Bank
from regquiz.authoring.conventions import PRESETS, ConventionTable
from regquiz.authoring.drawing import Drawer
from regquiz.decimals import exact
from regquiz.model.marking import mark_part, mark_question

NUMBER = r"-?\d+(?:\.\d+)?"
# Each preset's scaling and some others, all in the bank's own symbols.
SCALINGS = [
    *(ConventionTable(preset=name, strength="lambda", weight="w", rows="n") for name in PRESETS),
    *(
        ConventionTable(error=error, penalty=penalty)
        for error, penalty in [("1/n", "1"), ("1/2n", "1/2n"), ("1/2", "1"), ("1", "1/2")]
    ),
]
_OBJECTIVE = re.compile(
    r"(?:\\frac\{1\}\{(\w+)\})?(?:\\text\{RSS\}|\\sum_i \(y_i[^)]*\)\^2|\\lVert y - Xw \\rVert\^2)"
    r" \+ (?:\\lambda|\\frac\{\\lambda\}\{([^}]+)\}) ([^$]*)"
)


def numbers(text):
    return [float(number) for number in re.findall(NUMBER, text.replace("−", "-"))]


@cache
def _drawer(family_id, convention="default"):
    return Drawer(Bank((), convention)[family_id])


def papers(family_id, count=25, data=None, convention="default"):
    drawer = Drawer(Bank((), convention)[family_id], data) if data else _drawer(family_id, convention)
    return [Printed(drawer.study(f"test {seed}", figures=False)) for seed in range(count)]


def in_every_scaling(family_id, count=16, data=None):
    """Different variants, shared among the scalings. Read each one's own with `Printed.factor`."""
    drawers = [Drawer(Bank((), each)[family_id], data) if data else _drawer(family_id, each) for each in SCALINGS]
    seeds = range(max(count, len(drawers)))
    return [Printed(drawers[seed % len(drawers)].study(f"test {seed}", figures=False)) for seed in seeds]


class Printed:
    def __init__(self, drawn):
        self.question = drawn.question
        self.plots = drawn.variant.plots  # what the figures show
        self.experiment = drawn.variant.experiment
        self._parts = {part.name: part for part in self.question.parts}
        self.text = "\n\n".join([self.question.stem, *(part.prompt for part in self.question.parts)]).replace("−", "-")

    def find(self, pattern):
        """The number, or numbers, standing where the pattern has #. The rest of the pattern is literal."""
        match = re.search(re.escape(pattern).replace(r"\#", rf"\(?({NUMBER})\)?"), self.text)
        assert match, f"{pattern!r} is not printed in:\n{self.text}"
        found = [float(group) for group in match.groups()]
        return found[0] if len(found) == 1 else found

    def divisors(self, rows, lasso=False, y=None):
        """What the printed objective divides the RSS and the penalty by. Of several, that of the method named."""
        found = _OBJECTIVE.findall(self.text)
        assert found, f"no objective is printed in:\n{self.text}"
        error, penalty, _ = min(found, key=lambda each: ("|" in each[2]) != lasso)
        return [
            (2 if "2" in text else 1) * (rows if "n" in text else 1) * (np.std(y) if "s_y" in text else 1)
            for text in (error, penalty)
        ]

    def factor(self, rows=None, lasso=False, y=None):
        """What turns the printed λ into that of RSS + λ × penalty. Without `rows`, any n must be printed."""
        if rows is None and "$n = " in self.text:
            rows = self.find("$n = #$")
        error, penalty = self.divisors(rows, lasso, y)
        return error / penalty

    def table(self, index=0):
        """A printed table's rows of text, header first."""
        lines = re.findall(r"(?:^\|.*\|$\n?)+", self.text, re.MULTILINE)[index].splitlines()
        return [line[2:-2].split(" | ") for line in [lines[0], *lines[2:]]]

    def columns(self, index=0, start=0):
        """The columns of an upright table, from column `start`."""
        return np.array([[numbers(cell)[0] for cell in row[start:]] for row in self.table(index)[1:]]).T

    def rows(self, index=0):
        """The rows of a table that lies on its side."""
        return np.array([[numbers(cell)[0] for cell in row[1:]] for row in self.table(index)])

    def matrix(self, index=0):
        body = re.findall(r"\\begin\{pmatrix\}(.*?)\\end\{pmatrix\}", self.text)[index]
        return np.array([numbers(row) for row in body.split(r"\\")])

    def csv(self):
        """The attached file's columns: numbers where they can be, otherwise text."""
        header, *rows = csv.reader(io.StringIO(self.question.data))
        columns = dict(zip(header, np.array(rows).T, strict=True))
        return {name: cells if cells[0][:1].isalpha() else cells.astype(float) for name, cells in columns.items()}

    def options(self, part):
        """Each option's label by its printed text."""
        return {option.text or option.label: option.label for option in self._parts[part].key.options}

    def option(self, part, words):
        """The label of the one option that has these words."""
        (label,) = [label for text, label in self.options(part).items() if words in text]
        return label

    def items(self, part):
        """The texts to be matched."""
        return [item.text for item in self._parts[part].key.items]

    def headings(self, part):
        """The row headings of a table to be filled in."""
        return list(self._parts[part].key.rows)

    def formula_at(self, part, **values):
        """A formula key as a number, to compare with a numerical route."""
        exact_values = {name: exact(value) for name, value in values.items()}
        return float(parsing.evaluate(self._parts[part].key.formula, exact_values))

    def mark(self, part, answer):
        """Marks against the key alone. Numbers are first rounded as coarsely as the paper allows."""
        return mark_part(self._parts[part], _typed(self._parts[part], answer))

    def mark_together(self, **answers):
        """Each part's mark by name, when these answers are given at once and so can follow through."""
        typed = {}
        for name, answer in answers.items():
            part = self._parts[name]
            typed.update(zip(self.question.boxes(part), _typed(part, answer), strict=True))
        return dict(zip(self._parts, mark_question(self.question, typed), strict=True))

    def expect(self, part, answer):
        mark = self.mark(part, answer)
        assert mark.verdict == "correct", f"{self.question.id}.{part}: {mark}\n{self._parts[part].key}\n{self.text}"


def _typed(part, answer):
    """The text for each of the part's boxes."""
    cells = np.array(answer, dtype=object)
    texts = [_typed_cell(part.key, cell) for cell in cells.ravel()]
    if part.box_count > 1:
        return texts
    if len(getattr(part.key, "shape", ())) == 2 and cells.ndim == 2:
        return ["[" + ", ".join(f"[{', '.join(row)}]" for row in np.reshape(texts, cells.shape)) + "]"]
    return ["; ".join(texts) or "none"]


def _typed_cell(key, cell):
    if isinstance(cell, str):
        return cell
    if not hasattr(key, "tolerance"):
        return np.format_float_positional(float(cell), trim="-")
    unit, digits = key.tolerance.precision()
    if unit == "exact":  # to six places, which drops a numerical route's error
        return np.format_float_positional(round(float(cell), 6) + 0.0, trim="-")
    return format(float(cell), f".{digits}g" if unit == "figures" else f".{digits}f")
