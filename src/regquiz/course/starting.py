"""Starter files for a course or a question."""

import re
from pathlib import Path

from regquiz.authoring.bank import Bank
from regquiz.authoring.source import read_text
from regquiz.errors import RegquizError
from regquiz.files.writing import write_new
from regquiz.resources import QUESTION_BANK, TEMPLATES


def init(folder: str | Path) -> list[Path]:
    """Write a sample exam file and roster, three ready-made exams, and a place for your own questions."""
    start = TEMPLATES / "course" / "start"
    sources = sorted(path for path in start.rglob("*") if path.is_file())
    files = {Path(folder) / path.relative_to(start): path.read_text(encoding="utf-8") for path in sources}
    write_new(files)
    return list(files)


def new(
    question_id: str,
    *,
    bank: str | Path = "questions",
    topic: str | None = None,
    concept: bool = False,
    copy_of: str | None = None,
) -> list[Path]:
    """Write a working question to edit: a sample, which with `concept` needs no Python, or a `copy_of` another.

    A copy that keeps a bundled question's id takes its place.
    """
    for name in (question_id, topic):
        if name is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,60}", name):
            raise RegquizError(f"{name!r} cannot be a name. Use letters, digits and hyphens, as in my-question.")
    folder, family_id = Path(bank), question_id.replace("_", "-")
    existing = Bank([folder] if folder.is_dir() else [])
    original = existing[copy_of.replace("_", "-")] if copy_of else None
    replaces = original is not None and (original.id, original.root) == (family_id, QUESTION_BANK)
    if family_id in existing and not replaces:
        raise RegquizError(
            f"the question {family_id} already exists, in {existing[family_id].path}. Choose another id."
        )
    if original:
        sources = [path for path in (original.path, original.script) if path]
        home = folder / (topic or original.path.parent.relative_to(original.root))
    else:
        sources = sorted((TEMPLATES / "course" / "new").glob("concept.*" if concept else "numeric.*"))
        home = folder / (topic or "my-topic")
    stem = home / question_id.replace("-", "_")
    files = {stem.with_suffix(path.suffix): read_text(path) for path in sources}
    write_new(files)
    return list(files)
