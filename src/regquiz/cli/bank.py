"""Commands for looking at and checking questions."""

import json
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
    add_workers,
    banks,
    convention,
    print_table,
    workers,
)

if TYPE_CHECKING:
    from regquiz.authoring.checking.sweep import Checked

_EXAM_HALF = "take pooled options from the half that exams use, not revision's; keep this from students"


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "list", list_bank)
    add_topic(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_bank(parser)

    parser = add_command(commands, "show", show)
    parser.add_argument("id", metavar="ID")
    add_seed(parser)
    parser.add_argument("--json", action="store_true", help="the frozen question, with its key")
    add_output(parser, "write .html, .md or .pdf instead of printing", required=False)
    parser.add_argument("--no-solutions", action="store_true", help="only what a student sees")
    parser.add_argument("--exam", action="store_true", help=_EXAM_HALF)
    parser.add_argument("--data", type=Path, metavar="FILE", help="run a data question on this table")
    parser.add_argument("--target", default="", metavar="COLUMN", help="the column of --data to predict")
    add_bank(parser)
    add_convention(parser)

    parser = add_command(commands, "gallery", gallery)
    add_output(parser, ".html, .md or .pdf")
    add_topic(parser)
    add_seed(parser)
    parser.add_argument("--no-solutions", action="store_true", help="only what a student sees")
    parser.add_argument("--exam", action="store_true", help=_EXAM_HALF)
    add_bank(parser)
    add_convention(parser)

    parser = add_command(commands, "check", check)
    parser.add_argument("ids", nargs="*", metavar="ID", help="default: every question")
    parser.add_argument("--seeds", type=int, default=200, metavar="N", help="variants of each (default: 200)")
    parser.add_argument("--verbose", action="store_true", help="also list each part's best guess, and why draws failed")
    add_topic(parser)
    add_bank(parser)
    add_convention(parser)
    add_workers(parser)


def list_bank(options: Options) -> None:
    """List the question families."""
    from regquiz.authoring.bank import list_questions

    families = list_questions(options.topic, banks=banks(options))
    if options.json:
        print(json.dumps(families, indent=1))
    else:
        columns = ["topic", "id", "mode", "difficulty", "minutes", "title"]
        print_table([columns, *([family[name] for name in columns] for family in families)])


def show(options: Options) -> None:
    """Show one variant of a question, with its solution."""
    from regquiz.study.preview import show

    preview = show(
        options.id,
        options.seed,
        banks=banks(options),
        convention=convention(options),
        solutions=not options.no_solutions,
        exam=options.exam,
        data=options.data,
        target=options.target,
    )
    if options.out:
        preview.save(options.out, force=options.force)
        print(f"Wrote {options.out} (seed {preview.seed}).")
    else:
        print(preview.json() if options.json else str(preview).rstrip())


def gallery(options: Options) -> None:
    """Write one variant of every question family to one document."""
    from regquiz.study.preview import gallery

    seed = gallery(
        options.out,
        topics=options.topic,
        seed=options.seed,
        banks=banks(options),
        convention=convention(options),
        solutions=not options.no_solutions,
        exam=options.exam,
        force=options.force,
    )
    print(f"Wrote {options.out} (seed {seed}).")


def check(options: Options) -> int:
    """Sweep seeds for faults and unfairness, in every preset convention. Exits 1 on any.

    See a fault at seed N with `regquiz show ID --seed N`, adding --exam if N is odd.
    """
    from regquiz.authoring.checking.sweep import check

    results = check(
        options.ids,
        options.seeds,
        topics=options.topic,
        banks=banks(options),
        convention=convention(options),
        workers=workers(options),
    )
    print_table(
        [["question", "result", "distinct", "redrawn", "best blind score", "chance", "by"], *map(_row, results)]
    )
    for each in results:
        if options.verbose:
            _print_details(each)
        for fault in each.faults:
            print(f"{each.id}: {fault}")
    passed = sum(not each.faults for each in results)
    print(f"{passed} of {len(results)} questions passed at {options.seeds:,} seeds.")
    return 0 if passed == len(results) else 1


def _row(checked: "Checked") -> list[str]:
    guess = checked.best_guess
    blind = [f"{guess.score:.0%}", f"{guess.chance:.0%}", f"{guess.part}: {guess.strategy}"] if guess else [""] * 3
    verdict = "FAULT" if checked.faults else "ok"
    return [checked.id, verdict, f"{checked.distinct}/{checked.seeds}", f"{checked.redraw_rate:.0%}", *blind]


def _print_details(checked: "Checked") -> None:
    for guess in checked.guesses:
        print(f"{checked.id}.{guess.place}: {guess.strategy} scores {guess.score:.0%}, chance {guess.chance:.0%}")
    for reason, times in checked.redraws.most_common():
        print(f"{checked.id}: redrawn {times} times: {reason}")
