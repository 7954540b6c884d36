"""Who gets which paper."""

import hashlib
import hmac
from collections import Counter
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from regquiz.collect.identity import ID_KINDS, fold
from regquiz.collect.records import some_of
from regquiz.collect.roster import Roster
from regquiz.errors import RegquizError
from regquiz.model.exam import Seat, Student

MOST_VERSIONS = 10_000
MOST_SPARES = 1_000
_CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # no I, L, O or U, which are misread


def version_name(index: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (version_name(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def paper_code(secret: str, owner: str, checksum: str) -> str:
    """Identifies a paper without telling anything about it or its student."""
    digest = hmac.digest(secret.encode(), f"{owner}\0{checksum}".encode(), hashlib.sha256)
    letters = "".join(_CODE_ALPHABET[byte % 32] for byte in digest[:8])
    return f"{letters[:4]}-{letters[4:]}"


def version_index(name: str) -> int:
    """From a version's letters, or from its number counted from 1."""
    if name.isdigit():
        return int(name) - 1
    return sum(26**place * (ascii_uppercase.index(letter) + 1) for place, letter in enumerate(reversed(name))) - 1


def seat_everyone(
    seated: Sequence[Seat], roster: Roster | None, variants: int | None, spares: int, assigned: Sequence[Seat]
) -> tuple[list[Seat], list[str]]:
    """The earlier seats followed by any new ones, which have no code yet; and notes on what the roster changed.

    `assigned` are the seats as they now stand. A late student who was given a paper with `assign` keeps it.
    """
    if variants is not None and not 1 <= variants <= MOST_VERSIONS:
        raise RegquizError(f"--variants must be from 1 to {MOST_VERSIONS:,}.")
    if not 0 <= spares <= MOST_SPARES:
        raise RegquizError(f"--spares must be from 0 to {MOST_SPARES:,}.")
    versions = [version_name(index) for index in range(variants or 0)]
    roster = roster and _under_earlier_ids(roster, seated)
    students = roster.students if roster else [Student(version) for version in versions]
    spare_seats = [Seat(Student(f"spare-{n}"), f"spare-{n}", "", unnamed=True) for n in range(1, spares + 1)]
    known = {fold(seat.student.id): seat for seat in (*spare_seats, *assigned, *seated)}
    for student in students:
        _require_own_id(student, known.get(fold(student.id)))
    listed, built = {student.id: student for student in students}, {seat.student.id for seat in seated}
    late = [student for student in students if fold(student.id) not in known]
    seats = [replace(seat, student=listed.get(seat.student.id, seat.student)) for seat in seated]
    notes = _notes(seated, seats, listed)

    joined = listed.keys() - built
    seats += [replace(each, student=listed[each.student.id]) for each in assigned if each.student.id in joined]
    if roster is None:
        seats += [Seat(each, each.id, "", each.id, unnamed=True) for each in late]
    else:
        asked = _asked_versions(roster, versions)
        if moved := [each.student.id for each in assigned if asked.get(each.student.id, each.version) != each.version]:
            notes.append(
                f"The roster now has another version for {some_of(moved, 10)}. They keep the paper that they have."
                " To change it, use `regquiz assign`."
            )
        taken = [*(seat.version for seat in seated), *(asked[each.id] for each in late if each.id in asked)]
        dealt = _deal([each.id for each in late if each.id not in asked], versions, taken) | asked
        seats += [Seat(each, dealt.get(each.id, each.id), "", dealt.get(each.id, "")) for each in late]
    return seats + [seat for seat in spare_seats if seat.paper not in built], notes


def _under_earlier_ids(roster: Roster, seated: Sequence[Seat]) -> Roster:
    """A student whose id now comes from another column is no newcomer, and must not get a second paper."""
    listed, built = {student.id for student in roster.students}, {seat.student.id for seat in seated}
    unlisted = {fold(each.removeprefix("#")): each for each in built - listed}
    earlier = {}
    for student in roster.students:
        # Canvas's own numbers can equal other people's ids.
        own = [text for kind, text in student.identifiers.items() if kind in ID_KINDS and kind != "canvas_id"]
        found = [key for key in map(fold, own) if key in unlisted and fold(unlisted[key]) != fold(student.id)]
        if found and student.id not in built:
            earlier[student.id] = unlisted.pop(found[0])
    students = [
        replace(each, id=earlier[each.id], identifiers={"other_id": each.id} | each.identifiers)
        if each.id in earlier
        else each
        for each in roster.students
    ]
    return Roster(students, roster.notes, {earlier.get(each, each): text for each, text in roster.versions.items()})


def _require_own_id(student: Student, twin: Seat | None) -> None:
    if twin and twin.is_spare:
        raise RegquizError(f"the roster's id {student.id!r} is the name of a spare paper. Give the student another.")
    if twin and twin.student.id != student.id:
        raise RegquizError(
            f"the roster's id {student.id!r} differs only in case from {twin.student.id!r}, who already has a"
            " paper. Spell it as before."
        )


def _notes(before: Sequence[Seat], after: Sequence[Seat], listed: Mapping[str, Student]) -> list[str]:
    notes = []
    if gone := [seat.student.id for seat in before if seat.student.id not in listed and not seat.is_spare]:
        notes.append(f"Not listed this time, but keeping their papers: {some_of(gone, 10)}.")
    if stale := [new.student.id for old, new in zip(before, after, strict=True) if _printed(old) != _printed(new)]:
        notes.append(
            f"Name or extra time changed for {some_of(stale, 10)}. Their papers are as they were; to reprint one"
            " with the same questions, delete its folder under students/ and build again."
        )
    return notes


def _asked_versions(roster: Roster, versions: Sequence[str]) -> dict[str, str]:
    asked = {student_id: version_index(text) for student_id, text in roster.versions.items() if versions}
    for student_id, index in asked.items():
        if index >= len(versions):
            raise RegquizError(
                f"the roster gives {student_id} version {roster.versions[student_id]}, but the versions go only up to"
                f" {versions[-1]}. Correct it, or give more --variants."
            )
    return {student_id: versions[index] for student_id, index in asked.items()}


def _deal(ids: Sequence[str], versions: Sequence[str], taken: Sequence[str]) -> dict[str, str]:
    """In order of id, so that neighbours on the list differ and the roster's own order does not matter."""
    if not versions:
        return {}
    held = Counter(taken)
    scarcest_first = sorted(versions, key=lambda version: held[version])
    return {student_id: scarcest_first[at % len(versions)] for at, student_id in enumerate(sorted(ids))}


def _printed(seat: Seat) -> tuple[str, int]:
    return seat.student.name, seat.student.extra_time
