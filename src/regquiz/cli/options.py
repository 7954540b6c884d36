"""What several commands share."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from regquiz.resources import OWN_QUESTIONS

if TYPE_CHECKING:
    from regquiz.authoring.conventions import Convention

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Options: TypeAlias = argparse.Namespace


def add_command(commands: Commands, name: str, run: Callable[[Options], int | None]) -> argparse.ArgumentParser:
    """The first line of `run`'s docstring is the command's help."""
    text = run.__doc__ or ""
    parser = commands.add_parser(name, help=text.partition("\n")[0], description=text)
    parser.set_defaults(run=run)
    return parser


def add_bank(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bank",
        action="append",
        type=Path,
        metavar="DIR",
        help="a folder of your own questions (default: ./questions)",
    )


def banks(options: Options) -> list[Path]:
    given: list[Path] | None = options.bank
    return given or ([OWN_QUESTIONS] if OWN_QUESTIONS.is_dir() else [])


def add_convention(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--convention",
        metavar="NAME",
        help="the notation: a preset such as scikit-learn, or an exam or course file (default: that of ./course.toml)",
    )


def convention(options: Options) -> "Convention":
    from regquiz.authoring.conventions import convention_of, course_convention

    return convention_of(options.convention) if options.convention else course_convention(Path())


def add_topic(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--topic", action="append", default=[], metavar="T", help="only this topic; may be repeated")


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="S", help="the same seed gives the same questions (default: a new one)")


def add_output(parser: argparse.ArgumentParser, help: str, required: bool = True) -> None:
    parser.add_argument("-o", "--out", type=Path, required=required, metavar="FILE", help=help)
    parser.add_argument(
        "--force", action="store_true", help="let -o replace a file that regquiz did not write for this purpose"
    )


def add_table_reading(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_named_column,
        metavar="ROLE=HEADING",
        help=f"name a column of {what}, as in id=Matrikel; may be repeated",
    )
    parser.add_argument("--encoding", metavar="NAME", help=f"of {what}, if not Unicode (default: windows-1252)")


def _named_column(text: str) -> tuple[str, str]:
    role, _, heading = text.partition("=")
    if not role.strip() or not heading.strip():
        raise argparse.ArgumentTypeError("write it as ROLE=HEADING, as in id=Matrikel")
    return role.strip(), heading


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="processes to use (default: one for each core)")


def workers(options: Options) -> int:
    from regquiz.parallel import all_cores

    return int(options.workers or all_cores())


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """The first row is the header."""
    print(*table_lines(rows), sep="\n")


def table_lines(rows: Sequence[Sequence[object]]) -> list[str]:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
