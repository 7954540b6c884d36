"""Every paper that was ever typeset, kept so that its sheets can be scanned whatever has changed since."""

from pathlib import Path

from regquiz.files.writing import write_atomic
from regquiz.model.layout import Layout
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format

LAYOUT = Format("regquiz-layout", 1, Layout, "Restore it from a backup, or type in that paper's answers.")


def blank_pdf(folder: ExamFolder, layout_id: str) -> Path:
    """The paper as it was printed, with nothing written on it."""
    return _layout_file(folder, layout_id).with_suffix(".pdf")


def read_layout(folder: ExamFolder, layout_id: str) -> Layout | None:
    """None if this exam never printed it."""
    path = _layout_file(folder, layout_id)
    return LAYOUT.read(path) if path.is_file() else None


def all_layouts(folder: ExamFolder) -> list[Layout]:
    """The oldest first."""
    paths = sorted(folder.layouts.glob("*.json"), key=lambda path: (path.stat().st_mtime, path))
    return [LAYOUT.read(path) for path in paths]


def keep_layout(folder: ExamFolder, layout: Layout, document: bytes) -> None:
    write_atomic(blank_pdf(folder, layout.id), document)
    LAYOUT.write(_layout_file(folder, layout.id), layout)


def _layout_file(folder: ExamFolder, layout_id: str) -> Path:
    return folder.layouts / f"{layout_id}.json"
