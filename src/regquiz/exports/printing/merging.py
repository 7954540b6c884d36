"""Joining PDFs into one."""

from collections.abc import Iterable
from pathlib import Path

import pikepdf

from regquiz.files.writing import open_atomic


def merge_pdfs(sources: Iterable[Path], target: Path) -> int:
    """Write every source's pages in order, and return their number. Tags, bookmarks and attachments are left out."""
    with pikepdf.new() as merged:
        for source in sources:
            with pikepdf.open(source) as document:
                merged.pages.extend(document.pages)
        with open_atomic(target) as stream:
            merged.save(stream, min_version="1.7", deterministic_id=True)
        return len(merged.pages)
