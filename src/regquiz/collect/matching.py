"""Finding the student that a row, a file or a file's name refers to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from regquiz.collect.identity import ID_KINDS, clean_id, fold, is_rounded
from regquiz.collect.records import Expected, Notice, notice, some_of
from regquiz.files.tables import heading_key
from regquiz.model.exam import Student

_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:[.,]0+)?")
# Where each platform's bulk download names the student who uploaded a file.
_UPLOADER = {
    "name": re.compile(r"(?:^|/)([^/]+)_\d+_assignsubmission_"),
    "username": re.compile(r"_([^_/]+)_attempt_\d{4}-"),
    "canvas_id": re.compile(r"(?:^|/)[^\W\d_][^/_]*_(?:LATE_|late_)?(\d+)_\d+_"),
}


class ClassList:
    """The expected students, indexed by everything that can identify them."""

    def __init__(self, expected: Sequence[Expected]) -> None:
        self.enrolled: list[Expected] = []
        self._papers: dict[str, Expected] = {}
        self._has_canvas_ids = any("canvas_id" in each.student.identifiers for each in expected)
        self._holders: dict[str, list[str]] = defaultdict(list)
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._unnamed = {name: each for each in expected if each.unnamed for name in _paper_names(each)}
        for each in expected:
            self._add(each)

    def _add(self, each: Expected) -> None:
        student = each.student
        self._papers[student.id] = each
        for name in _paper_names(each):
            self._holders[name].append(student.id)
        self._index["name", _name_key(student.name)].add(student.id)
        for kind, text in [("student_id", student.id), *student.identifiers.items()]:
            if kind in ID_KINDS:
                self._index[kind, fold(text)].add(student.id)
            if kind in ID_KINDS and kind != "canvas_id":  # Canvas's own numbers can equal other people's ids.
                self._index["any", fold(text)].add(student.id)
                self._index["loose", _loose(text)].add(student.id)
        if "email" not in student.identifiers:
            for login in (student.id, *map(student.identifiers.get, ("username", "sis_login_id"))):
                self._index["mailbox", fold(login or "")].add(student.id)

    def enrol(self, claimed_id: str, code: str) -> None:
        """With no roster, a new id that comes with a version's code or letter is a new student."""
        paper, student_id = self._unnamed.get(heading_key(code)), clean_id(claimed_id)
        if paper and student_id and not is_rounded(student_id) and ("any", fold(student_id)) not in self._index:
            self.enrolled.append(Expected(Student(student_id), paper.code, paper.version))
            self._add(self.enrolled[-1])

    def identify(self, claims: Mapping[str, str], source: str, notices: list[Notice]) -> str | None:
        """The one student that the claims (text by kind of column) point to. Anything inexact is noticed."""
        claims = {kind: text for kind, raw in claims.items() if (text := clean_id(raw)) and text != "anonymous"}
        if len(claims) > 1 and not self._has_canvas_ids:
            claims.pop("canvas_id", None)
        fits = {kind: self._candidates(kind, text) for kind, text in claims.items()}
        found = [students for students, _ in fits.values() if students]
        agreed = set.intersection(*found) if found else set()
        if len(agreed) == 1:
            (student_id,) = agreed
            typed = fits.get("student_id", (agreed, True))
            if not typed[1] or not any(exact for _, exact in fits.values()):
                what = f"{_quoted(claims)} is taken to be {student_id}, the only student who fits."
                notices.append(notice("matched_id", source, what, student_id, serious=False))
            return student_id
        first = next(iter(claims.values()), "")
        if found:
            what = f"{_quoted(claims)} could be {some_of(sorted(set.union(*found)))}. Not marked: correct the id."
            notices.append(notice("ambiguous_id", source, what, first))
        elif not claims:
            notices.append(notice("unknown_id", source, "there is no student id. Not marked: fill it in."))
        elif is_rounded(first):
            what = f"a spreadsheet has rounded the id to {first}. Not marked: download the file again, or retype it."
            notices.append(notice("unknown_id", source, what, first))
        else:
            remedy = "add a column headed version" if self._unnamed else "correct the id, or add the student"
            what = f"{_quoted(claims)} is not on the roster. Not marked: {remedy}."
            notices.append(notice("unknown_id", source, what, first))
        return None

    def sat_paper(self, student_id: str, code: str, source: str, notices: list[Notice]) -> bool:
        """Whether the code is that of the student's own paper; if not, its answers must not meet their key."""
        own = self._papers[student_id]
        if heading_key(code) in _paper_names(own):
            return True
        holders = self._holders.get(heading_key(code))
        what = f"{student_id} was given paper {own.code}, but these answers are for {code[:40]!r}"
        if holders:
            what += f", the paper of {some_of(holders)}. Not marked: check the id and the code."
        else:
            what += ", which is mistyped or from another exam. Not marked: check the code, or ask for the right file."
        notices.append(notice("wrong_paper" if holders else "other_exam", source, what, student_id))
        return False

    def with_more_zeros(self, student_id: str) -> list[str]:
        """Students whose id would become this one if a spreadsheet dropped its leading zeros."""
        return sorted(self._index.get(("loose", student_id), set()) - {student_id}) if student_id.isdigit() else []

    def named_in(self, file_name: str) -> set[str]:
        """The students whom a file's name, folders included, points to."""
        for kind, pattern in _UPLOADER.items():
            if found := pattern.search(file_name):
                if kind == "name":
                    return self._index.get((kind, _name_key(found[1])), set())
                if students := self._candidates(kind, found[1])[0]:
                    return students
        words = {word for marks in (r"[/_\s]", r"[\W_]") for word in re.split(marks, fold(file_name))}
        words.add(fold(file_name).rpartition("/")[2].rpartition(".")[0])
        # Short words and small numbers in a name are more often dates and counters than ids.
        telling = [word for word in words if len(word) > (4 if word.isdigit() else 2)]
        return {student for word in telling for student in self._index.get(("any", word), ())}

    def _candidates(self, kind: str, text: str) -> tuple[set[str], bool]:
        """The students who fit best, and whether the fit needs no remark."""
        if kind == "canvas_id" and not self._has_canvas_ids:
            return {text} if text in self._papers else set(), False
        if text in self._papers and kind in ("student_id", "id", "student"):
            return {text}, True
        for key, exact in _lookups(kind, text):
            if students := self._index.get(key):
                return students, exact and all(fold(each) != fold(text) or each == text for each in students)
        return set(), False


def _paper_names(each: Expected) -> list[str]:
    """A script may give its paper's code, or just its version."""
    return [heading_key(name) for name in (each.code, each.version) if name]


def _lookups(kind: str, text: str) -> Iterator[tuple[tuple[str, str], bool]]:
    yield (kind, fold(text)), True
    if kind != "canvas_id":
        yield ("any", fold(text)), True
        yield ("loose", _loose(text)), False
        if mailbox := text.rpartition("@")[0]:
            yield ("mailbox", fold(mailbox)), False


def _loose(text: str) -> str:
    """An id as it is once a spreadsheet has taken it for a number."""
    number = _WHOLE_NUMBER.fullmatch(text) if len(text) < 100 else None
    return number[1] if number else fold(text)


def _name_key(name: str) -> str:
    """Equal for `Ng, Zoe` and `Zoe Ng`."""
    return " ".join(sorted(re.findall(r"\w+", fold(name))))


def _quoted(claims: Mapping[str, str]) -> str:
    return " / ".join(repr(text[:80]) for text in claims.values())
