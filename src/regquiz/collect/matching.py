"""Finding the student that a row, a file or a file's name refers to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from regquiz.collect.identity import ID_KINDS, clean_id, fold, is_rounded
from regquiz.collect.records import Notice, notice, some_of
from regquiz.files.tables import heading_key
from regquiz.model.exam import Seat, Student

_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:[.,]0+)?")
# Where each platform's bulk download names the student who uploaded a file.
_UPLOADER = {
    "name": re.compile(r"(?:^|/)([^/]+)_\d+_assignsubmission_"),
    "username": re.compile(r"_([^_/]+)_attempt_\d{4}-"),
    "canvas_id": re.compile(r"(?:^|/)[^\W\d_][^/_]*_(?:LATE_|late_)?(\d+)_\d+_"),
}


class _Match(NamedTuple):
    """The students who best fit one cell. Staff are told of a match that is not exact."""

    students: set[str]
    is_exact: bool


class ClassList:
    """The students who have seats, indexed by everything that can identify them."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        self._ids: set[str] = set()
        self._with_names: set[str] = set()
        self._unnamed = {seat.student.id for seat in seats if seat.unnamed}
        self._has_emails = any("@" in seat.student.identifiers.get("email", seat.student.id) for seat in seats)
        self._has_canvas_ids = any("canvas_id" in seat.student.identifiers for seat in seats)
        # Students by (kind, text). Beside the kinds of id, "any" is an id of any kind, "loose" is one without its
        # leading zeros, and "mailbox" is a login that may be what comes before the @ of an e-mail address.
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        # A script may give its paper's code, or just its version. A spare is also known by its name.
        self._papers: dict[str, Seat] = {}
        for seat in sorted(seats, key=lambda seat: seat.unnamed):
            names = (seat.code, seat.paper if seat.is_spare else seat.version)
            self._papers |= {heading_key(name): seat for name in names if name}
            self._add(seat.student)
        self._has_unnamed_versions = any(seat.unnamed and seat.version for seat in seats)

    def _add(self, student: Student) -> None:
        self._ids.add(student.id)
        if name := _name_key(student.name):
            self._with_names.add(student.id)
            self._index["name", name].add(student.id)
        for kind, text in [("student_id", student.id), *student.identifiers.items()]:
            if kind in ID_KINDS:
                self._index[kind, fold(text)].add(student.id)
            if kind in ID_KINDS and kind != "canvas_id":  # Canvas's own numbers can equal other people's ids.
                self._index["any", fold(text)].add(student.id)
                self._index["loose", _loose(text)].add(student.id)
        if "email" not in student.identifiers:
            for login in (student.id, *map(student.identifiers.get, ("username", "sis_login_id"))):
                self._index["mailbox", fold(login or "")].add(student.id)

    def place(self, claims: Mapping[str, str], code: str, source: str, notices: list[Notice]) -> tuple[str, str] | None:
        """Whose a script is, and the code of the paper that it answers, if it says. None if it cannot be marked."""
        paper = self._papers.get(heading_key(code))
        claimed = clean_id(next(filter(None, map(claims.get, ID_KINDS)), ""))
        if paper and paper.is_spare:
            # It waits under the spare's own name until somebody is assigned to it.
            return self.identify(claims, source, []) or paper.student.id, paper.code
        is_new = claimed and not is_rounded(claimed) and ("any", fold(claimed)) not in self._index
        if paper and paper.unnamed and is_new:
            self._add(Student(claimed))  # With no roster, a new id that comes with a version is a new student.
        student_id = self.identify(claims, source, notices)
        if student_id and code and not paper:
            what = (
                f"these answers of {student_id} are for the paper {code[:40]!r}, which is mistyped or from another"
                " exam. Not marked: check the code, or ask for the right file."
            )
            notices.append(notice("other_exam", source, what, student_id))
            return None
        return (student_id, paper.code if paper else "") if student_id else None

    def identify(self, claims: Mapping[str, str], source: str, notices: list[Notice]) -> str | None:
        """The one student that the claims (text by kind of column) point to. Anything inexact is noticed."""
        claims = {kind: text for kind, raw in claims.items() if (text := clean_id(raw)) and text != "anonymous"}
        name = claims.pop("name", "")
        called = self.called(name)
        if len(claims) > 1 and not self._has_canvas_ids:
            claims.pop("canvas_id", None)
        fits = {kind: self._candidates(kind, text) for kind, text in claims.items()}
        found = [fit.students for fit in fits.values() if fit.students]
        agreed = set.intersection(*found) if found else set()
        if len(agreed) > 1 and agreed & called:
            agreed &= called
        if len(agreed) == 1 and called and not agreed & called and agreed <= self._with_names:
            what = (
                f"{_quoted(claims)} is {min(agreed)}, but the name {name[:80]!r} is that of {some_of(sorted(called))}."
            )
            notices.append(notice("ambiguous_id", source, f"{what} Not marked: correct one of them.", min(agreed)))
            return None
        # A name is enough only where the row has nothing else that the roster could confirm.
        can_be_checked = any(kind != "email" or self._has_emails for kind in claims)
        if not found and len(called) == 1 and not can_be_checked:
            what = f"{name[:80]!r} is taken to be {min(called)}, the only student of that name."
            notices.append(notice("matched_id", source, what, min(called), serious=False))
            return min(called)
        if len(agreed) == 1:
            (student_id,) = agreed
            id_is_inexact = "student_id" in fits and not fits["student_id"].is_exact
            if id_is_inexact or not any(fit.is_exact for fit in fits.values()):
                what = f"{_quoted(claims)} is taken to be {student_id}, the only student who fits."
                notices.append(notice("matched_id", source, what, student_id, serious=False))
            return student_id
        notices.append(self._unidentified(claims, name, set().union(*found), source))
        return None

    def _unidentified(self, claims: Mapping[str, str], name: str, possible: set[str], source: str) -> Notice:
        """Why the claims point to no one student."""
        if not claims:
            whose = f" for {name[:80]!r}" if name else ""
            return notice("unknown_id", source, f"there is no student id{whose}. Not marked: fill it in.")
        first = next(iter(claims.values()))
        if possible:
            what = f"{_quoted(claims)} could be {some_of(sorted(possible))}. Not marked: correct the id."
            return notice("ambiguous_id", source, what, first)
        if is_rounded(first):
            what = f"a spreadsheet has rounded the id to {first}. Not marked: download the file again, or retype it."
            return notice("unknown_id", source, what, first)
        remedy = "add a column headed version" if self._has_unnamed_versions else "correct the id, or add the student"
        what = f"{_quoted(claims)} is not on the roster. Not marked: {remedy}, and grade the file again."
        if called := self.called(name):
            what += f" The name is that of {some_of(sorted(called))}."
        return notice("unknown_id", source, what, first)

    def fitting(self, kind: str, text: str) -> set[str]:
        """The students whom one cell could mean. A version's letter is nobody."""
        return self._candidates(kind, text).students - self._unnamed if text else set()

    def called(self, name: str) -> set[str]:
        return self._index.get(("name", _name_key(name[:200])), set())

    def is_paper_code(self, text: str) -> bool:
        paper = self._papers.get(heading_key(text))
        return bool(text and paper and heading_key(paper.code) == heading_key(text))

    def with_more_zeros(self, student_id: str) -> list[str]:
        """Students whose id would become this one if a spreadsheet dropped its leading zeros."""
        return sorted(self._index.get(("loose", student_id), set()) - {student_id}) if student_id.isdigit() else []

    def uploaders(self, file_name: str) -> set[str] | None:
        """Who a platform says uploaded a file, from its name in a bulk download. None if it does not say."""
        for kind, pattern in _UPLOADER.items():
            if found := pattern.search(file_name):
                if kind == "name":
                    return self.called(found[1])
                if students := self._candidates(kind, found[1]).students:
                    return students
        return None

    def named_in(self, file_name: str) -> set[str]:
        """The students whom a file's name, folders included, points to."""
        if (uploaders := self.uploaders(file_name)) is not None:
            return uploaders
        words = {word for marks in (r"[/_\s]", r"[\W_]") for word in re.split(marks, fold(file_name))}
        words.add(fold(file_name).rpartition("/")[2].rpartition(".")[0])
        # Short words and small numbers in a name are more often dates and counters than ids.
        telling = [word for word in words if len(word) > (4 if word.isdigit() else 2)]
        return {student for word in telling for student in self._index.get(("any", word), ())}

    def _candidates(self, kind: str, text: str) -> _Match:
        if kind == "canvas_id" and not self._has_canvas_ids:
            return _Match({text} & self._ids, is_exact=False)
        if text in self._ids and kind in ("student_id", "id", "student"):
            return _Match({text}, is_exact=True)
        for key, is_exact in _lookups(kind, text):
            if students := self._index.get(key):
                differs_in_case = any(each != text and fold(each) == fold(text) for each in students)
                return _Match(students, is_exact and not differs_in_case)
        return _Match(set(), is_exact=False)


def _lookups(kind: str, text: str) -> Iterator[tuple[tuple[str, str], bool]]:
    """The keys to try in the index, best first, and whether a match by each is exact."""
    yield (kind, fold(text)), True
    if kind != "canvas_id":
        yield ("any", fold(text)), True
        yield ("any", fold(text.removeprefix("#"))), True
        yield ("loose", _loose(text)), False
        if mailbox := text.rpartition("@")[0]:
            yield ("mailbox", fold(mailbox)), False


def _loose(text: str) -> str:
    """An id as it is once a spreadsheet has taken it for a number, and without Brightspace's #."""
    text = text.removeprefix("#")
    number = _WHOLE_NUMBER.fullmatch(text) if len(text) < 100 else None
    return number[1] if number else fold(text)


def _name_key(name: str) -> str:
    """Equal for `Ng, Zoe` and `Zoe Ng`."""
    return " ".join(sorted(re.findall(r"\w+", fold(name))))


def _quoted(claims: Mapping[str, str]) -> str:
    return " / ".join(repr(text[:80]) for text in claims.values())
