"""Who gets which paper."""

import hashlib
import hmac
from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from regquiz.collect.identity import fold
from regquiz.collect.records import some_of
from regquiz.errors import RegquizError
from regquiz.model.exam import Seat, Student

MOST_VERSIONS = 10_000
_CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # no I, L, O or U, which are misread


def version_name(index: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (version_name(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def paper_code(secret: str, owner: str, checksum: str) -> str:
    """Identifies a paper without telling anything about it or its student."""
    digest = hmac.digest(secret.encode(), f"{owner}\0{checksum}".encode(), hashlib.sha256)
    letters = "".join(_CODE_ALPHABET[byte % 32] for byte in digest[:8])
    return f"{letters[:4]}-{letters[4:]}"


def seat_everyone(
    seated: Sequence[Seat], roster: Sequence[Student] | None, variants: int | None
) -> tuple[list[Seat], list[str]]:
    """The earlier seats followed by any new ones, which have no code yet; and notes on what the roster changed."""
    if variants is not None and not 1 <= variants <= MOST_VERSIONS:
        raise RegquizError(f"--variants must be from 1 to {MOST_VERSIONS:,}.")
    versions = [version_name(index) for index in range(variants or 0)]
    students = [Student(version) for version in versions] if roster is None else roster
    known = {fold(seat.student.id): seat for seat in seated}
    listed = {student.id: student for student in students}
    late = [student for student in students if fold(student.id) not in known]
    for student in students:
        twin = known.get(fold(student.id))
        if twin and twin.student.id != student.id:
            raise RegquizError(
                f"the roster's id {student.id!r} differs only in case from {twin.student.id!r}, who already has a"
                " paper. Spell it as before."
            )

    notes = []
    if gone := [seat.student.id for seat in seated if seat.student.id not in listed]:
        notes.append(f"Not listed this time, but keeping their papers: {some_of(gone, 10)}.")
    seats = [replace(seat, student=listed.get(seat.student.id, seat.student)) for seat in seated]
    if stale := [new.student.id for old, new in zip(seated, seats, strict=True) if _printed(old) != _printed(new)]:
        notes.append(
            f"Name or extra time changed for {some_of(stale, 10)}. Their papers are as they were; to reprint one"
            " with the same questions, delete its folder under students/ and build again."
        )
    if roster is None:
        return seats + [Seat(each, each.id, "", each.id, unnamed=True) for each in late], notes
    dealt = _deal([student.id for student in late], versions, seated)
    return seats + [Seat(each, dealt.get(each.id, each.id), "", dealt.get(each.id, "")) for each in late], notes


def _deal(ids: Sequence[str], versions: Sequence[str], seated: Sequence[Seat]) -> dict[str, str]:
    """In order of id, so that neighbours on the list differ and the roster's own order does not matter."""
    if not versions:
        return {}
    held = Counter(seat.version for seat in seated)
    scarcest_first = sorted(versions, key=lambda version: held[version])
    return {student_id: scarcest_first[at % len(versions)] for at, student_id in enumerate(sorted(ids))}


def _printed(seat: Seat) -> tuple[str, int]:
    return seat.student.name, seat.student.extra_time
