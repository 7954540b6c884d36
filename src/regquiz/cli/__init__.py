"""The command line. Each module adds its commands, and imports the real work only when one is run."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from regquiz.cli import bank, classroom, course, exams, export, history, lti, marks, practice, printing, scan, study
from regquiz.errors import RegquizError

COMMAND_MODULES = (course, exams, classroom, lti, printing, scan, export, marks, history, bank, study, practice)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: object, **more: object) -> None:
        from importlib.metadata import version

        print(f"regquiz {version('regquiz')}")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are tiny, and the cores are better spent on a process each.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many long-lived objects, and by default the collector searches them again and again.
    gc.set_threshold(250_000, 20, 100)
    atexit.register(gc.freeze)  # and once more as the process ends
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # λ must survive a pipe on Windows
    parser = argparse.ArgumentParser(
        prog="regquiz",
        description="Auto-graded exams and exercises on regularization. Try `regquiz demo` first.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in COMMAND_MODULES:
        module.add_commands(commands)
    options = parser.parse_args(arguments)
    if "run" not in options:
        parser.print_help()
        return 0
    try:
        return int(options.run(options) or 0)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (RegquizError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Nothing is half-written; the command can be run again.", file=sys.stderr)
        return 130
