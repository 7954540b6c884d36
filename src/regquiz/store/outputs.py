"""The file that `-o` names: where it may go, and what it may replace.

A CSV for a platform has no room for a signature, so regquiz recognises its own work by content. Each output leaves a
receipt in the user's state folder, named after its purpose and digest. An edited file therefore has no receipt.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_state_path

from regquiz.errors import RegquizError
from regquiz.files.writing import explaining_write_errors, open_atomic
from regquiz.store.folder import ExamFolder

# Within an exam's folder: what cannot be made again.
_RECORDS = (
    "staff/key.json",
    "staff/keys/*",
    "staff/layouts/*",
    "staff/scans/*",
    "staff/secret.txt",
    "staff/ledger.sqlite*",
    "staff/submissions/*",
    "staff/amendments.json",
)
_SITE_ACCOUNTS = "accounts.sqlite"  # marks the class site's private folder


@dataclass(frozen=True)
class Output:
    """Make one before the slow work: a path that may not be written is refused at once."""

    path: Path
    purpose: str  # a noun for messages, such as "gradebook"; only an output of the same purpose is replaced
    force: bool = False
    for_students: bool = False  # it holds no marks, answers or secrets
    exam: ExamFolder | None = None  # its students/ may be a link to a folder that looks like any other

    def __post_init__(self) -> None:
        with explaining_write_errors(self.path):
            self._check_place()
            self._check_replaceable()

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """A stream whose contents become the file if the block ends normally."""
        with open_atomic(self.path) as stream:
            yield stream
            self._check_replaceable()  # someone may have saved it meanwhile
        # The output is whole. Without a receipt, replacing it merely takes --force.
        with suppress(OSError):
            receipt = self._receipt()
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()

    def write(self, data: bytes) -> None:
        with self.open() as stream:
            stream.write(data)

    def _check_place(self) -> None:
        for place in _spellings(self.path):
            # Lower case, since most desktops' disks take Staff/Key.json for the same file.
            inside = [
                place.relative_to(root).as_posix().lower()
                for root in place.parents
                if ExamFolder(root).key_file.is_file()
            ]
            of_site = any((root / _SITE_ACCOUNTS).is_file() for root in place.parents)
            if of_site or any(fnmatchcase(name, record) for name in inside for record in _RECORDS):
                raise RegquizError(
                    f"{self.path} is among an exam's or class site's own files, which even --force does not replace."
                    " Choose another name."
                )
            handed_out = any(name.partition("/")[0] == "students" for name in inside) or (
                self.exam and place.is_relative_to(self.exam.students.resolve())
            )
            if handed_out and not self.for_students:
                raise RegquizError(
                    f"{self.path} is among the papers to hand out, where nothing that holds answers or marks may go."
                    f" Write the {self.purpose} outside students/."
                )

    def _check_replaceable(self) -> None:
        if not self.path.exists():
            return
        if not self.path.is_file():
            raise RegquizError(f"{self.path} is a folder or a device, not a file. Choose another name.")
        if not (self.force or self.path.stat().st_size == 0 or self._receipt().exists()):
            raise RegquizError(
                f"{self.path} already exists, and was left as it is: it is not an unedited {self.purpose} that regquiz"
                " wrote for you. Choose another name, or give --force to replace it."
            )

    def _receipt(self) -> Path:
        with self.path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        return user_state_path("regquiz", appauthor=False) / "outputs-v1" / f"{self.purpose} {digest}"


def _spellings(path: Path) -> set[Path]:
    """As typed, and after following each link on the way: any of them may pass through an exam's folder."""
    path = path.absolute()
    return {
        Path(os.path.normpath(Path(os.path.realpath(start)) / path.relative_to(start)))
        for start in (path, *path.parents)
    }
