"""Who is who on the class site: private links and sessions, kept in the course's own ledger."""

import hashlib
import hmac
import secrets
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from regquiz.frozen import Frozen
from regquiz.model.exam import Student
from regquiz.store.ledger import Entry, Ledger

Role = Literal["student", "marker", "instructor"]
SESSION_SECONDS = 30 * 86_400


class Person(Frozen, frozen=True):
    """`id` is a student's id, or the name under which a member of staff signs their decisions."""

    role: Role
    id: str
    name: str = ""

    @property
    def account(self) -> str:
        """Stays the same when a name or a member of staff's role changes."""
        return f"{'student' if self.role == 'student' else 'staff'}:{self.id}"

    @property
    def shown_name(self) -> str:
        return self.name or self.id


def as_person(student: Student) -> Person:
    return Person("student", student.id, student.name)


class Secret(Entry, frozen=True, tag="secret"):
    """The course's secret, from which every private link is derived."""

    value: str


class Reissued(Entry, frozen=True, tag="reissued"):
    """The account's earlier links and sessions stop working."""

    account: str


class SignedIn(Entry, frozen=True, tag="signed in"):
    """Only a hash of the browser's token is kept. `vouched` means by an LMS, not by the course's own lists."""

    session: str
    person: Person
    at: float
    vouched: bool = False


class SignedOut(Entry, frozen=True, tag="signed out"):
    session: str


class Appointed(Entry, frozen=True, tag="appointed"):
    """A marker was added on the site, or removed."""

    name: str
    serving: bool = True


class Served(Entry, frozen=True, tag="served"):
    """Where the site last ran. Links lead there, unless the course file gives an address."""

    address: str


_KINDS = (Secret, Reissued, SignedIn, SignedOut, Appointed, Served)


class Accounts:
    """Any thread may use it, and it sees what other processes have written."""

    def __init__(self, folder: Path) -> None:
        self._ledger = Ledger(folder / "accounts.sqlite", one_connection=True)
        self._lock = threading.RLock()
        self._read_to = 0  # the id of the last entry taken in
        self._secret, self._address = "", ""
        self._reissues: dict[str, int] = {}
        self._sessions: dict[str, SignedIn] = {}
        self._markers: dict[str, bool] = {}
        with self._ledger.writing("command", "classroom") as batch:
            if not self._ledger.holds(Secret):
                batch.add(Secret(secrets.token_hex(32)))

    def close(self) -> None:
        with self._lock:
            self._ledger.close()

    def link_tokens(self, people: Iterable[Person]) -> list[str]:
        """The secret part of each person's link. It is the same each time, until the link is reissued."""
        self._catch_up()
        return [_token(self._secret, each.account, self._reissues.get(each.account, 0)) for each in people]

    def owner(self, token: str, people: Sequence[Person]) -> Person | None:
        tokens = zip(people, self.link_tokens(people), strict=True)
        return next((each for each, own in tokens if token.isascii() and hmac.compare_digest(own, token)), None)

    def reissue(self, person: Person, by: str = "") -> None:
        self._append(by, Reissued(person.account))

    def start_session(self, person: Person, now: float, *, vouched: bool = False) -> str:
        """Returns the token for the browser to keep."""
        token = secrets.token_urlsafe(32)
        self._append(person.id, SignedIn(_hashed(token), person, now, vouched))
        return token

    def session(self, token: str, now: float) -> SignedIn | None:
        self._catch_up()
        found = self._sessions.get(_hashed(token))
        return found if found and now < found.at + SESSION_SECONDS else None

    def end_session(self, token: str, by: str) -> None:
        self._append(by, SignedOut(_hashed(token)))

    def markers(self) -> list[str]:
        """Those added on the site."""
        with self._lock:
            self._catch_up()
            return [name for name, serving in self._markers.items() if serving]

    def appoint(self, name: str, by: str = "") -> None:
        self._append(by, Appointed(name))

    def dismiss(self, name: str, by: str = "") -> None:
        self._append(by, Appointed(name, serving=False), Reissued(Person("marker", name).account))

    def last_address(self) -> str:
        self._catch_up()
        return self._address

    def remember_address(self, address: str) -> None:
        if address != self.last_address():
            self._append("", Served(address))

    def _append(self, by: str, *entries: Entry) -> None:
        with self._lock:
            self._ledger.append("staff", "classroom", entries, by)

    def _catch_up(self) -> None:
        with self._lock:
            for record in self._ledger.read(*_KINDS, student="", after=self._read_to):
                self._take(record.entry)
                self._read_to = record.id

    def _take(self, entry: Entry) -> None:
        match entry:
            case Secret():
                self._secret = entry.value
            case Reissued():
                self._reissues[entry.account] = self._reissues.get(entry.account, 0) + 1
                self._sessions = {
                    key: each for key, each in self._sessions.items() if each.person.account != entry.account
                }
            case SignedIn():
                self._sessions[entry.session] = entry
            case SignedOut():
                self._sessions.pop(entry.session, None)
            case Appointed():
                self._markers[entry.name] = entry.serving
            case Served():
                self._address = entry.address


@cache
def _token(secret: str, account: str, reissues: int) -> str:
    """It is derived and not stored, so the same link can be shown again. 128 bits are too many to guess."""
    return hmac.digest(secret.encode(), f"{reissues}:{account}".encode(), "sha256")[:16].hex()


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
