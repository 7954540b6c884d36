"""How the ledger knows a file again: by where it is, or else by what it holds."""

import re
from collections.abc import Collection, Hashable, Mapping, Set
from pathlib import Path

from regquiz.store.folder import ExamFolder


def origin_of(source: str, folder: ExamFolder) -> str:
    """From a file's full name. Within the course's folder it is relative, so that the course can be moved."""
    course, path = folder.root.resolve().parent, Path(source)
    return path.relative_to(course).as_posix() if path.is_relative_to(course) else source


def is_within(source: str, places: Collection[str]) -> bool:
    """Whether the source is one of these files or folders, or a row, sheet or file in one."""
    return any(source.startswith(place) and re.match(r"$|[/\\,]", source[len(place) :]) for place in places)


def copied_from(rows: Set[Hashable], earlier: Mapping[str, Set[Hashable]]) -> str:
    """The table of which one with a new name is a copy, if any: it repeats two or more rows, and most, of that one."""
    shared = {origin: len(rows & theirs) for origin, theirs in earlier.items()}
    copies = [origin for origin, count in shared.items() if count >= 2 and 2 * count > len(earlier[origin])]
    return max(copies, key=shared.__getitem__, default="")
