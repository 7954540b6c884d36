"""The package as users get it: installed away from the checkout, with its templates and questions inside it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
@pytest.mark.slow
def test_an_installed_package_works(route, tmp_path):
    source, site, work = tmp_path / "source", tmp_path / "site", tmp_path / "work"
    for name in ("src", "templates", "question_bank"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    if route == "wheel":
        run(*pip, "wheel", *offline, "-w", tmp_path, source)
        (wanted,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
            run(*git, *step)
        wanted = f"git+{source.as_uri()}"
    run(*pip, "install", *offline, "--target", site, wanted)
    shutil.rmtree(source)
    work.mkdir()

    def python(*arguments):
        return run(sys.executable, *arguments, cwd=work, env=os.environ | {"PYTHONPATH": str(site)})

    assert python("-c", "import regquiz.resources as r; print(r.QUESTION_BANK)").startswith(str(site))
    listed = [line.split()[-1] for line in python("-m", "regquiz", "demo").splitlines() if line.startswith("  ")]
    assert len(listed) == 6
    assert all((work / name).stat().st_size > 500 for name in listed)
    if route == "wheel":
        for command in ("init .", "new mine", "check mine --seeds 20", "qa -o qa.pdf --count 3"):
            python("-m", "regquiz", *command.split())
