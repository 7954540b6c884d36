"""Commands that write study material."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from regquiz.cli.options import (
    Commands,
    Options,
    add_bank,
    add_command,
    add_convention,
    add_output,
    add_seed,
    add_topic,
    banks,
    convention,
    count,
    print_notes,
)

if TYPE_CHECKING:
    from regquiz.store.outputs import Output
    from regquiz.study.booklet import Booklet


def add_commands(commands: Commands) -> None:
    parser = _add_booklet_command(commands, "sheet", sheet)
    parser.add_argument(
        "--difficulty", action="append", default=[], metavar="D", help="only easy, medium or hard; may be repeated"
    )
    parser.add_argument("--exam", type=Path, metavar="FILE", help="ask the families of this exam file")
    parser.add_argument("--count", type=int, metavar="N", help="questions (default: 5, or one of each in --exam)")

    parser = _add_booklet_command(commands, "qa", qa)
    sizes = "only questions of 2, 5 or 10 marks; may be repeated"
    parser.add_argument("--marks", action="append", default=[], type=int, metavar="M", help=sizes)
    parser.add_argument("--count", type=int, default=9, metavar="N", help="questions (default: 9)")


def _add_booklet_command(commands: Commands, name: str, run: Callable[[Options], None]) -> ArgumentParser:
    parser = add_command(commands, name, run)
    add_output(parser, ".html, .md or .pdf")
    add_topic(parser)
    add_seed(parser)
    add_bank(parser)
    add_convention(parser)
    return parser


def sheet(options: Options) -> None:
    """Write a revision sheet: notes, then fresh questions with solutions."""
    from regquiz.authoring.drawing import seed_or_new
    from regquiz.study.booklet import document_output
    from regquiz.study.sheets import SHEET_PURPOSE, revision_sheet

    output = document_output(options.out, SHEET_PURPOSE, options.force)
    booklet = revision_sheet(
        topics=options.topic,
        difficulties=options.difficulty,
        count=options.count,
        seed=seed_or_new(options.seed),
        banks=banks(options),
        convention=None if options.exam and not options.convention else convention(options),
        exam=options.exam,
    )
    _save(booklet, output)


def qa(options: Options) -> None:
    """Write exam-style questions, each with its model answer and mark scheme."""
    from regquiz.authoring.drawing import seed_or_new
    from regquiz.study.booklet import document_output
    from regquiz.study.qa import QA_PURPOSE, questions_and_answers

    output = document_output(options.out, QA_PURPOSE, options.force)
    seed = seed_or_new(options.seed)
    booklet = questions_and_answers(
        topics=options.topic,
        marks=options.marks,
        count=options.count,
        seed=seed,
        banks=banks(options),
        convention=convention(options),
    )
    _save(booklet, output)


def _save(booklet: "Booklet", output: "Output") -> None:
    booklet.save(output)
    print(f"Wrote {output.path}: {count(len(booklet.questions), 'question')} (seed {booklet.seed}).")
    print_notes(filter(None, [booklet.shortfall, *booklet.advice]))
