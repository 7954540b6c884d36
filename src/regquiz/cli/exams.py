"""Commands for setting an exam."""

from pathlib import Path

from regquiz.cli.options import (
    Commands,
    Options,
    add_bank,
    add_command,
    add_output,
    add_seed,
    add_table_reading,
    add_topic,
    add_workers,
    banks,
    count,
    print_notes,
    workers,
)


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "build", build)
    parser.add_argument("exam", type=Path, metavar="EXAM.toml")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the class list: a paper for each student")
    add_table_reading(parser, "the roster")
    parser.add_argument("--variants", type=int, metavar="N", help="versions A, B, …, dealt across the roster if given")
    parser.add_argument("--spares", type=int, default=0, metavar="N", help="papers with no name, to `assign` later")
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--format", default="html", help="html (the default), pdf or html,pdf")
    parser.add_argument("--seed", metavar="TEXT", help="the secret behind every draw (default: random, kept in staff/)")
    parser.add_argument(
        "--resit-of", type=Path, action="append", default=[], metavar="DIR", help="repeat no variant seen in that exam"
    )
    add_workers(parser)

    parser = add_command(commands, "blueprint", blueprint)
    add_output(parser, "the exam file to write")
    add_topic(parser)
    parser.add_argument(
        "--mode", action="append", default=[], help="hand, read, code, concept or derive; may be repeated"
    )
    parser.add_argument("--marks", type=int, metavar="N", help="the exam's total")
    parser.add_argument("--minutes", type=int, metavar="N", help="the time allowed")
    parser.add_argument("--title", default="Regularization exam")
    parser.add_argument("--written", action="store_true", help="allow questions that a person must mark")
    add_seed(parser)
    add_bank(parser)


def build(options: Options) -> None:
    """Write each student's paper, worked solutions and key.

    Building again into the same folder adds late students and changes no existing paper.
    """
    from regquiz.exams.building import build

    built = build(
        options.exam,
        options.out,
        roster=options.roster,
        columns=dict(options.column),
        encoding=options.encoding,
        variants=options.variants,
        spares=options.spares,
        formats=options.format,
        seed=options.seed,
        resit_of=options.resit_of,
        workers=workers(options),
    )
    print_notes(built.notes)
    kept = len(built.students) - len(built.added)
    print(f"Built {count(len(built.added), 'paper')}" + (f"; {kept:,} already there and unchanged." if kept else "."))
    if built.spares:
        print(f"  Spares:       {len(built.spares):,}, from {built.folder / 'students' / built.spares[0]}")
    print(f"  Hand out:     {built.folder / 'students'}")
    print(f"  Keep private: {built.folder / 'staff'}")


def blueprint(options: Options) -> None:
    """Write an exam file to fit given topics, modes, marks and minutes."""
    from regquiz.exams.blueprint import blueprint

    seed = blueprint(
        options.out,
        topics=options.topic,
        modes=options.mode,
        marks=options.marks,
        minutes=options.minutes,
        title=options.title,
        written=options.written,
        seed=options.seed,
        banks=banks(options),
        force=options.force,
    )
    print(f"Wrote {options.out} (seed {seed}). Edit it if you like, then build it.")
