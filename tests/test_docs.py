"""Each page is followed from top to bottom in an empty folder.

Commands in `console` blocks are run. So are `python` blocks, unless the line before says "Make `FILE`:", in which case
any block is saved as that file. A `toml` block is an exam file, and is built.
"""

import re
import shlex
from pathlib import Path

import pytest
from course_files import write

from regquiz import build
from regquiz.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:Make `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def runnable(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [block for block in blocks if block[0] or block[1] in ("console", "python", "toml")]


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for file, language, text in runnable(page):
        if file:
            write(Path(file), text)
        elif language == "python":
            exec(text, names)
        elif language == "toml":
            assert build(write(Path("example.toml"), text), "example", variants=1).added == ["A"]
        else:
            for program, *arguments in (shlex.split(line[2:], comments=True) for line in text.splitlines()):
                if program == "cd":
                    monkeypatch.chdir(*arguments)
                else:
                    assert (program, main(arguments)) == ("regquiz", 0), arguments


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target
