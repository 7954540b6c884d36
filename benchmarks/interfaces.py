"""Every command and public function, on a small and a large input. None of the inputs is one that has a target.

The commands, and the functions behind them, are in term_steps.py and lti_commands.py. The rest are in library.py.
"""

import argparse
import inspect
import os
from collections.abc import Iterator
from pathlib import Path

import library
import lti_commands
import term
import term_steps
from harness import Row

import regquiz
from regquiz.cli import COMMAND_MODULES


def measure(folder: Path) -> Iterator[Row]:
    timed = {*term_steps.COMMANDS, *term_steps.FUNCTIONS, "regquiz lti", *library.FUNCTIONS, *library.NOTHING_TO_TIME}
    if untimed := {*_commands(), *_functions()} - timed:
        raise SystemExit(f"Nothing times {', '.join(sorted(untimed))}. Add each to term_steps.py or library.py.")
    os.environ["XDG_STATE_HOME"] = str(folder / "state")  # so that no receipts for -o are left with the user
    for work, small, large in (each for part in (term, lti_commands, library) for each in part.timings(folder)):
        figure = _text(small) if large is None else f"{_text(small)} and {_text(large)} ({large / small:,.1f}×)"
        yield Row(work, figure, "")


def _commands() -> list[str]:
    commands = argparse.ArgumentParser().add_subparsers()
    for module in COMMAND_MODULES:
        module.add_commands(commands)
    return [f"regquiz {name}" for name in commands.choices]


def _functions() -> Iterator[str]:
    """The names in `regquiz.__all__`, with each module among them replaced by its own public functions."""
    for name in regquiz.__all__:
        yield from _named(name, getattr(regquiz, name))


def _named(name: str, public: object) -> Iterator[str]:
    if not inspect.ismodule(public):
        yield name
        return
    defined = [inner for inner, value in vars(public).items() if getattr(value, "__module__", "") == public.__name__]
    for inner in getattr(public, "__all__", defined):
        value = getattr(public, inner)
        if not inner.startswith("_") and (inspect.isfunction(value) or inspect.ismodule(value)):
            yield from _named(f"{name}.{inner}", value)


def _text(seconds: float) -> str:
    if seconds >= 0.1:
        return f"{seconds:.2f} s"
    return f"{1e3 * seconds:.1f} ms" if seconds >= 0.001 else f"{1e6 * seconds:.1f} µs"
