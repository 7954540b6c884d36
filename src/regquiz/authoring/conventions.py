"""A course's notation: its symbols, and the constants in front of the two terms of each objective."""

from collections.abc import Collection
from fractions import Fraction
from pathlib import Path
from statistics import pstdev
from typing import Any, Literal, TypeAlias, get_args

import msgspec
from msgspec.structs import asdict, replace

from regquiz.errors import RegquizError
from regquiz.files.settings import read_settings
from regquiz.frozen import Frozen
from regquiz.parsing.names import GREEK, name_key

COURSE_FILE = "course.toml"
Coefficient = Literal["1", "1/2", "1/n", "1/2n"]
Followed = Literal["symbols", "scaling"]

_GREEK_SYMBOLS = [name for name in GREEK if name.islower() and name != "pi"]
_ALLOWED = {"strength": [*_GREEK_SYMBOLS, "k"], "weight": [*_GREEK_SYMBOLS, "w", "b"], "rows": ["n", "N", "m", "M"]}


class Coefficients(Frozen, frozen=True):
    """The coefficients of the RSS and of λ × penalty, as a file gives them."""

    error: Coefficient = "1"
    penalty: Coefficient = "1"


class Objective(Coefficients, frozen=True):
    """One method's objective. Its LaTeX is written with λ and n, like the question that it goes into.

    The *plain* strength is the one that gives the same fit in RSS + strength × penalty, which the solver minimises.
    """

    over_spread: bool = False  # the penalty is also divided by the targets' standard deviation

    @property
    def is_plain(self) -> bool:
        return self == PLAIN

    @property
    def uses_rows(self) -> bool:
        return "n" in self.error

    @property
    def changes_strength(self) -> bool:
        return self.error != self.penalty or self.over_spread

    @property
    def is_per_row(self) -> bool:
        """Whether the plain strength has a factor n."""
        return self.uses_rows and "n" not in self.penalty

    def error_divisor(self, rows: int) -> int:
        return _divisor(self.error, rows)

    def penalty_divisor(self, rows: int) -> int:
        return _divisor(self.penalty, rows)

    def factor(self, rows: int) -> Fraction:
        """The plain strength divided by λ, in a fit to so many rows."""
        if self.over_spread:
            raise ValueError("this objective depends on the targets. Use factor_on(y)")
        return Fraction(self.error_divisor(rows), self.penalty_divisor(rows))

    def factor_on(self, y: Collection[float]) -> float:
        """The same, in a fit to these targets."""
        spread = pstdev(map(float, y)) if self.over_spread else 1
        return self.error_divisor(len(y)) / self.penalty_divisor(len(y)) / spread

    @property
    def multiplier(self) -> str:
        """What the objective is multiplied by to make the RSS stand alone. Empty for 1."""
        return self.error[2:]

    @property
    def on_error(self) -> str:
        return rf"\frac{{1}}{{{self.multiplier}}}" if self.multiplier else ""

    @property
    def on_penalty(self) -> str:
        divisor = self.penalty[2:] + (" s_y" if self.over_spread else "")
        return rf"\frac{{\lambda}}{{{divisor}}}" if divisor else r"\lambda"

    @property
    def plain(self) -> str:
        return self._plain_times(Fraction(1))

    @property
    def half(self) -> str:
        return self._plain_times(Fraction(1, 2))

    @property
    def twice(self) -> str:
        return self._plain_times(Fraction(2))

    @property
    def before(self) -> str:
        """The plain strength, bracketed if need be to stand before another factor."""
        return f"({self.plain})" if "/" in self.plain else self.plain

    @property
    def base(self) -> str:
        """The plain strength, bracketed if need be to take a power."""
        return f"({self.plain})" if self.changes_strength else self.plain

    def _plain_times(self, multiple: Fraction) -> str:
        number = multiple * self.error_divisor(1) / self.penalty_divisor(1)
        rows = "n" if self.is_per_row else ""
        top = f"{number.numerator if number.numerator > 1 else ''}{rows}\\lambda"
        return top + (f"/{number.denominator}" if number.denominator > 1 else "") + ("/s_y" if self.over_spread else "")


def _divisor(coefficient: Coefficient, rows: int) -> int:
    return {"1": 1, "1/2": 2, "1/n": rows, "1/2n": 2 * rows}[coefficient]


PLAIN = Objective()


class Convention(Frozen, frozen=True):
    """Each symbol is a Latin letter or the name of a Greek one. `preset` names the preset that this began from."""

    preset: str = "default"
    strength: str = "lambda"
    weight: str = "w"
    rows: str = "n"
    ridge: Objective = PLAIN
    lasso: Objective = PLAIN
    set_aside: bool = False  # the course has another scaling, which this question does not follow

    def __str__(self) -> str:
        return self.preset if PRESETS[self.preset] == self else msgspec.json.encode(self).decode()

    @property
    def software_ridge(self) -> Objective:
        """What the course's software minimises. glmnet standardises y, which weakens a squared penalty only."""
        is_glmnet = self.preset == "glmnet" and self.ridge == PRESETS["glmnet"].ridge
        return replace(self.ridge, over_spread=is_glmnet)

    @property
    def symbols(self) -> dict[str, str]:
        """The course's symbol for each of the bank's that differs."""
        pairs = {"lambda": self.strength, "w": self.weight, "n": self.rows}
        return {written: printed for written, printed in pairs.items() if written != printed}

    def as_followed(self, followed: Collection[Followed]) -> "Convention":
        """What is left of it for a question that follows only these."""
        kept = (
            self if "symbols" in followed else replace(DEFAULT, preset=self.preset, ridge=self.ridge, lasso=self.lasso)
        )
        if "scaling" in followed or (self.ridge.is_plain and self.lasso.is_plain):
            return kept
        return replace(kept, ridge=PLAIN, lasso=PLAIN, set_aside=True)


DEFAULT = Convention()
_HALVES = Objective("1/2", "1/2")
PRESETS = {
    each.preset: each
    for each in (
        DEFAULT,
        Convention("islr", weight="beta"),
        Convention("scikit-learn", strength="alpha", lasso=Objective("1/2n", "1")),
        Convention("glmnet", weight="beta", rows="N", ridge=Objective("1/2n", "1/2"), lasso=Objective("1/2n", "1")),
        Convention("bishop", rows="N", ridge=_HALVES, lasso=_HALVES),
        Convention("cs229", weight="theta", rows="m", ridge=_HALVES, lasso=_HALVES),
    )
}


class ConventionTable(Frozen, frozen=True, kw_only=True):
    """Changes to a preset. `error` and `penalty` scale both methods, unless a method has a table of its own."""

    preset: str = "default"
    strength: str = ""
    weight: str = ""
    rows: str = ""
    error: Coefficient | None = None
    penalty: Coefficient | None = None
    ridge: Coefficients | None = None
    lasso: Coefficients | None = None


ConventionSetting: TypeAlias = str | dict[str, Any]
GivenConvention: TypeAlias = Convention | ConventionTable | ConventionSetting | Path


class _AnyFile(msgspec.Struct):
    """An exam file or a course file, whose other settings are not needed here."""

    convention: ConventionSetting | None = None


def convention_of(given: GivenConvention) -> Convention:
    """From a preset's name, a table, or the path of an exam file or course file."""
    if isinstance(given, Convention):
        return given
    if isinstance(given, ConventionTable | dict):
        return _from_table(given)
    if isinstance(given, Path) or given.endswith(".toml"):
        return convention_in(Path(given), read_settings(Path(given), _AnyFile, {}).convention)
    return _preset(given)


def convention_in(path: Path, setting: ConventionSetting | None) -> Convention:
    """A file's own setting. An exam file that has none takes its course's."""
    if setting is None:
        return DEFAULT if path.name == COURSE_FILE else course_convention(path.parent)
    try:
        return _preset(setting) if isinstance(setting, str) else _from_table(setting)
    except RegquizError as error:
        raise RegquizError(f"{path}, convention: {error}") from None


def course_convention(folder: Path) -> Convention:
    """That of the course file in this folder, or else in the one above."""
    for each in (folder, folder.resolve().parent):
        if (each / COURSE_FILE).is_file():
            return convention_of(each / COURSE_FILE)
    return DEFAULT


def _preset(name: str) -> Convention:
    if name.lower() not in PRESETS:
        raise RegquizError(f"there is no convention {name!r}. The presets are: {', '.join(PRESETS)}.")
    return PRESETS[name.lower()]


def _from_table(given: ConventionTable | dict[str, Any]) -> Convention:
    try:
        table = msgspec.convert(given, ConventionTable)
    except msgspec.ValidationError as error:
        problem = str(error).replace("$.", "").replace("`", "'")
        settings, values = ", ".join(ConventionTable.__struct_fields__), '", "'.join(get_args(Coefficient))
        raise RegquizError(f'{problem}. The settings are: {settings}. A coefficient is one of "{values}".') from None
    start = _preset(table.preset)
    symbols = {role: _symbol(role, getattr(table, role) or getattr(start, role)) for role in _ALLOWED}
    if symbols["strength"] == symbols["weight"]:
        raise RegquizError(f"the strength and the weights are both {symbols['weight']!r}. Change one.")
    objectives = {}
    for method, own, usual in (("ridge", table.ridge, start.ridge), ("lasso", table.lasso, start.lasso)):
        objective = Objective(**asdict(own or Coefficients(table.error or usual.error, table.penalty or usual.penalty)))
        if "n" in objective.penalty and not objective.uses_rows:
            raise RegquizError(f"{method}'s penalty is divided by n, so its error must be too.")
        objectives[method] = objective
    return replace(start, **symbols, **objectives)


def _symbol(role: str, text: str) -> str:
    name = name_key(text.removeprefix("\\"))
    if name not in _ALLOWED[role]:
        raise RegquizError(f"{role} cannot be {text!r}. Use one of: {', '.join(_ALLOWED[role])}.")
    return name
