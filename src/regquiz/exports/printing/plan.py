"""Which files a print pack has, and whose documents go in each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from regquiz.files.names import safe_name
from regquiz.model.exam import Seat

# Merging holds a whole file in memory, at about a quarter of a megabyte for each paper.
MOST_IN_A_FILE = 1000

Contents = Literal["papers", "spares", "sign-in", "keys"]


class PlannedFile(NamedTuple):
    name: str
    contents: Contents
    copies: Sequence[tuple[Seat, int]]  # each seat, and the number of this copy of its paper


def plan_pack(seats: Sequence[Seat], copies: int | None) -> list[PlannedFile]:
    """Everything is in the roster's order. A version has one key; otherwise keys go by room, like papers."""
    rooms: dict[str, list[Seat]] = defaultdict(list)
    endings: dict[str, str] = {}
    for seat in seats:
        room = "-".join(seat.student.room.split())
        if not seat.is_spare:
            # "Hall A" and "hall a" are one room, and on many disks would be one file.
            rooms[endings.setdefault(room.casefold(), f"-{safe_name(room)}" if room else "")].append(seat)

    files: list[PlannedFile] = []
    for ending, seated in sorted(rooms.items()):
        numbers = [0] if copies is None else range(1, copies + 1)
        papers = _once([seat for seat in seated if not seat.unnamed])
        papers += [(seat, number) for number in numbers for seat in seated if seat.unnamed]
        files += _volumes(f"papers{ending}", "papers", papers)
        files.append(PlannedFile(f"sign-in{ending}.pdf", "sign-in", papers))
        files += _volumes(f"keys{ending}", "keys", _once([seat for seat in seated if not seat.version]))
    spares = _once([seat for seat in seats if seat.is_spare])
    files += [*_volumes("spares", "spares", spares), *_volumes("spare-keys", "keys", spares)]
    versions = {seat.version: seat for seat in reversed(seats) if seat.version}
    return files + [PlannedFile(f"key-{name}.pdf", "keys", [(versions[name], 0)]) for name in sorted(versions)]


def _once(seats: Sequence[Seat]) -> list[tuple[Seat, int]]:
    return [(seat, 0) for seat in seats]


def _volumes(stem: str, contents: Contents, copies: Sequence[tuple[Seat, int]]) -> Iterator[PlannedFile]:
    for number, start in enumerate(range(0, len(copies), MOST_IN_A_FILE), 1):
        name = f"{stem}.pdf" if number == 1 else f"{stem} ({number}).pdf"
        yield PlannedFile(name, contents, copies[start : start + MOST_IN_A_FILE])
