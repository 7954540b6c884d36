"""What a course remembers of its learning platforms, in a ledger of its own. The latest entry about a thing counts."""

import hashlib
import json
import threading
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import assert_never, get_args

from filelock import FileLock
from jwcrypto.jwk import JWK

from regquiz.course.accounts import Person, Role
from regquiz.files.writing import explaining_write_errors, write_atomic
from regquiz.frozen import Frozen
from regquiz.store.ledger import Entry, Ledger


def _code(*identity: str) -> str:
    """A short name for a course or an account, which a person can type."""
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:10].upper()


class Invitation(Entry, frozen=True, tag="lti-invitation"):
    """Lets one platform register itself. Only the digest of its token is kept."""

    digest: str
    expires: float  # 0 once it is used


class Platform(Entry, frozen=True, tag="lti-platform"):
    issuer: str
    client_id: str
    login_url: str
    token_url: str
    keys_url: str
    audience: str = ""  # of token requests, if it is not `token_url`


class LmsCourse(Entry, frozen=True, tag="lti-course"):
    """A course on a platform, as its instructor's launch described it."""

    issuer: str
    client_id: str
    deployment: str
    context: str
    title: str = ""
    members_url: str = ""
    columns_url: str = ""

    @property
    def code(self) -> str:
        return _code(self.issuer, self.client_id, self.deployment, self.context)


class CourseLink(Entry, frozen=True, tag="lti-link"):
    """Any teacher on a platform can add the tool to a course, so only the courses linked here let anyone in."""

    course: str
    linked: bool


class Account(Frozen, frozen=True):
    """The one thing about a user that a platform never lets them change."""

    issuer: str
    user_id: str

    @property
    def code(self) -> str:
        return _code(self.issuer, self.user_id)


class Member(Entry, frozen=True, tag="lti-member"):
    """An account in the course with that code, and its profile when it was last seen."""

    course: str
    account: Account
    role: Role | None  # None for an observer, or one who has left
    name: str = ""
    email: str = ""
    id_number: str = ""
    username: str = ""

    @property
    def is_staff(self) -> bool:
        return self.role in ("marker", "instructor")

    @property
    def label(self) -> str:
        """Safe to print on a terminal, though the user wrote it."""
        text = self.name or self.email or f"user {self.account.user_id}"
        return "".join(filter(str.isprintable, text))[:100]


class Match(Entry, frozen=True, tag="lti-match"):
    """The account is that of `student`. With no student, it is nobody's, and only a person may match it again."""

    account: Account


class LmsScore(Frozen, frozen=True):
    marks: Fraction
    out_of: Fraction


class Delivery(Entry, frozen=True, tag="lti-delivery"):
    """A score sent, or cleared if it is None. Until one is `confirmed`, nobody knows what the platform holds."""

    course: str
    assessment: str
    account: Account
    score: LmsScore | None = None
    confirmed: bool = False


_Record = Invitation | Platform | LmsCourse | CourseLink | Member | Match | Delivery


@dataclass
class Known:
    """The latest record about each thing. An LMS course is known by its code."""

    invitations: dict[str, float] = field(default_factory=dict)  # when each expires, by its digest
    platforms: dict[tuple[str, str], Platform] = field(default_factory=dict)  # by issuer and client id
    courses: dict[str, LmsCourse] = field(default_factory=dict)
    links: dict[str, bool] = field(default_factory=dict)
    members: dict[tuple[str, Account], Member] = field(default_factory=dict)
    first_labels: dict[Account, str] = field(default_factory=dict)  # the name under which each was first seen
    matches: dict[Account, str] = field(default_factory=dict)  # student ids
    deliveries: dict[tuple[str, str, Account], Delivery] = field(default_factory=dict)  # by course, exam and account

    def copy(self) -> "Known":
        return Known(**{name: dict(held) for name, held in vars(self).items()})

    @property
    def linked(self) -> list[LmsCourse]:
        return [course for code, course in self.courses.items() if self.links.get(code)]

    def platform_of(self, course: LmsCourse) -> Platform:
        return self.platforms[course.issuer, course.client_id]

    def members_of(self, course: LmsCourse) -> list[Member]:
        code = course.code
        return [each for each in self.members.values() if each.course == code]

    def learners(self, *courses: LmsCourse) -> list[Member]:
        """The students of those courses, each once."""
        found = (each for course in courses for each in self.members_of(course) if each.role == "student")
        return list({each.account: each for each in found}.values())

    def staff_person(self, member: Member) -> Person:
        """Their decisions are signed with an id that no change of profile, and no namesake, can affect."""
        role: Role = "instructor" if member.role == "instructor" else "marker"
        return Person(role, f"{self.first_labels[member.account]} ({member.account.code[:6]})", member.label)

    def take(self, record: _Record) -> None:
        match record:
            case Invitation():
                self.invitations[record.digest] = record.expires
            case Platform():
                self.platforms[record.issuer, record.client_id] = record
            case LmsCourse():
                self.courses[record.code] = record
            case CourseLink():
                self.links[record.course] = record.linked
            case Member():
                self.members[record.course, record.account] = record
                self.first_labels.setdefault(record.account, record.label)
            case Match():
                self.matches[record.account] = record.student
            case Delivery():
                self.deliveries[record.course, record.assessment, record.account] = record
            case _:
                assert_never(record)


class Records:
    """The site and any number of commands may use one folder at once. It is made when something is first added."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "lti.sqlite"
        self._known, self._read_to = Known(), 0
        self._reading = threading.Lock()

    def known(self) -> Known:
        """What is known now. The result does not change when more is added."""
        with self._reading:
            if not self._path.exists():
                return self._known
            with Ledger(self._path) as ledger:
                fresh = ledger.read(*get_args(_Record), after=self._read_to)
            if fresh:
                self._known = self._known.copy()  # other threads may be reading the old one
                for each in fresh:
                    self._known.take(each.entry)
                self._read_to = fresh[-1].id
            return self._known

    def add(self, *records: _Record, author: str = "") -> None:
        self._make_folder()
        with Ledger(self._path) as ledger:
            ledger.append("staff", "LTI", records, author)

    @cached_property
    def key(self) -> JWK:
        """It signs this site's requests to every platform."""
        path = self.folder / "private-key.pem"
        with self.lock("key"):
            if not path.exists():
                write_atomic(path, JWK.generate(kty="RSA", size=2048).export_to_pem(True, None), durable=True)
                path.chmod(0o600)
        return JWK.from_pem(path.read_bytes())

    def lock(self, job: str) -> FileLock:
        """Keeps other threads and processes from doing the same job at once."""
        self._make_folder()
        return FileLock(self.folder / f".{job}.lock")

    def _make_folder(self) -> None:
        with explaining_write_errors(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
