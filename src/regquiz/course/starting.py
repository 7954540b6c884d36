"""Starter files for a course or a question."""

import re
from pathlib import Path

from regquiz.authoring.bank import Bank
from regquiz.errors import RegquizError
from regquiz.files.writing import write_new
from regquiz.resources import TEMPLATES


def init(folder: str | Path) -> list[Path]:
    """Write a sample exam file and roster, three ready-made exams, and a place for your own questions."""
    start = TEMPLATES / "course" / "start"
    sources = sorted(path for path in start.rglob("*") if path.is_file())
    files = {Path(folder) / path.relative_to(start): path.read_text(encoding="utf-8") for path in sources}
    write_new(files)
    return list(files)


def new(
    question_id: str, *, bank: str | Path = "questions", topic: str = "my-topic", concept: bool = False
) -> list[Path]:
    """Write a working question to edit. With `concept`, it needs no Python."""
    for name in (question_id, topic):
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,60}", name):
            raise RegquizError(f"{name!r} cannot be a name. Use letters, digits and hyphens, as in my-question.")
    folder, family_id = Path(bank), question_id.replace("_", "-")
    existing = Bank([folder] if folder.is_dir() else [])
    if family_id in existing:
        raise RegquizError(
            f"the question {family_id} already exists, in {existing[family_id].path}. Choose another id."
        )
    sources = sorted((TEMPLATES / "course" / "new").glob("concept.*" if concept else "numeric.*"))
    stem = folder / topic / question_id.replace("-", "_")
    files = {stem.with_suffix(path.suffix): path.read_text(encoding="utf-8") for path in sources}
    write_new(files)
    return list(files)
