"""Filling in a starter and running it, as a student would."""

import os
import re
import shutil
import subprocess
import sys

import pytest

SUFFIXES = {"python": ".py", "r": ".R"}
both_languages = pytest.mark.parametrize("language", SUFFIXES)


def model_code(question, language):
    """The program in the worked solutions."""
    solutions = "\n".join(part.solution for part in question.parts)
    return "\n\n".join(re.findall(rf"^```{language}\n(.*?)^```", solutions, re.DOTALL | re.MULTILINE))


def filled_in(starter, code):
    """With `code` just before the last cell, where it replaces the empty functions."""
    return re.sub(r"^(?=def _run\(|\.run <- )", lambda _: code + "\n\n", starter, count=1, flags=re.MULTILINE)


def run(script, language, folder, **environment):
    """What it printed, and the result file that it saved, if any."""
    if language == "r" and not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("put Rscript on PATH to run the R starters")
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"work{SUFFIXES[language]}"
    path.write_text(script, encoding="utf-8")
    command = ["Rscript", "--vanilla"] if language == "r" else [sys.executable]
    done = subprocess.run(
        [*command, path.name], cwd=folder, capture_output=True, text=True, env=os.environ | environment, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout, next(folder.glob("result-*.json"), None)
