"""Which files a print pack has, and whose documents go in each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from regquiz.files.names import safe_name
from regquiz.model.exam import Seat

# Merging holds a whole file in memory, at about a quarter of a megabyte for each paper.
MOST_IN_A_FILE = 1000

Contents = Literal["papers", "spares", "sign-in", "keys"]


class Printout(NamedTuple):
    """One printing of a seat's paper or key. Copies of an unnamed version are numbered from 1, and all else has 0."""

    seat: Seat
    number: int = 0


class PlannedFile(NamedTuple):
    name: str
    contents: Contents
    printouts: Sequence[Printout]


def plan_pack(seats: Sequence[Seat], copies: int | None) -> list[PlannedFile]:
    """Everything is in the roster's order. A version has one key; otherwise keys go by room, like papers."""
    numbers = [0] if copies is None else range(1, copies + 1)
    files: list[PlannedFile] = []
    for ending, seated in sorted(_by_room(seats).items()):
        papers = [Printout(seat) for seat in seated if not seat.unnamed]
        papers += [Printout(seat, number) for number in numbers for seat in seated if seat.unnamed]
        files += _volumes(f"papers{ending}", "papers", papers)
        files.append(PlannedFile(f"sign-in{ending}.pdf", "sign-in", papers))
        files += _volumes(f"keys{ending}", "keys", [Printout(seat) for seat in seated if not seat.version])
    spares = [Printout(seat) for seat in seats if seat.is_spare]
    files += [*_volumes("spares", "spares", spares), *_volumes("spare-keys", "keys", spares)]
    first_seats = {seat.version: seat for seat in reversed(seats) if seat.version}
    files += [PlannedFile(f"key-{name}.pdf", "keys", [Printout(first_seats[name])]) for name in sorted(first_seats)]
    return files


def _by_room(seats: Sequence[Seat]) -> dict[str, list[Seat]]:
    """The seats other than spares, by what their room adds to a file's name, such as "-Hall-A"."""
    rooms: dict[str, list[Seat]] = defaultdict(list)
    endings: dict[str, str] = {}
    for seat in seats:
        if not seat.is_spare:
            room = "-".join(seat.student.room.split())
            # "Hall A" and "hall a" are one room, and on many disks would be one file.
            ending = endings.setdefault(room.casefold(), f"-{safe_name(room)}" if room else "")
            rooms[ending].append(seat)
    return rooms


def _volumes(stem: str, contents: Contents, printouts: Sequence[Printout]) -> Iterator[PlannedFile]:
    for number, start in enumerate(range(0, len(printouts), MOST_IN_A_FILE), 1):
        name = f"{stem}.pdf" if number == 1 else f"{stem} ({number}).pdf"
        yield PlannedFile(name, contents, printouts[start : start + MOST_IN_A_FILE])
