"""The command that turns a built exam into a platform's quiz."""

from pathlib import Path

from regquiz.cli.options import Commands, Options, add_command, add_output, add_workers, count, workers


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "export", export)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder made by `build`")
    parser.add_argument("--to", required=True, type=str.lower, choices=["moodle", "canvas", "qti21"])
    add_output(parser, "for Moodle, .mbz (a finished quiz) or .xml (only its questions); otherwise .zip")
    add_workers(parser)


def export(options: Options) -> None:
    """Write a built exam as a Moodle, Canvas or QTI 2.1 quiz.

    The file holds the answers: keep it from students.
    """
    from regquiz.exports.lms.exporting import changes_file, export

    changes = export(options.folder, options.to, options.out, workers=workers(options), force=options.force)
    for change in changes:
        print(f"- {change}")
    print(f"Wrote {options.out}, with {count(len(changes), 'change')} from the papers.")
    print(f"Its questions, marks and changes are listed in {changes_file(options.out)}.")
