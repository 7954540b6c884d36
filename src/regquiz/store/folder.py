"""Where everything is in an exam's folder, and reading its frozen key."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from regquiz.errors import RegquizError
from regquiz.files.names import safe_name
from regquiz.files.reading import read_bytes
from regquiz.frozen import codec
from regquiz.frozen.exam import Copy, Exam, Seat
from regquiz.frozen.keys import Frozen
from regquiz.frozen.paper import Paper

KEY_FORMAT, KEY_VERSION = "regquiz-key", 1
_RESTORE = "Restore it from a backup, or build into a new folder with the seed in staff/secret.txt."


class _Header(msgspec.Struct):
    format: str
    version: int


class _KeyFile(Frozen, frozen=True):
    """The version covers the papers too: each is tied to this file by its checksum."""

    format: str
    version: int
    checksum: str
    exam: msgspec.Raw


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def key_bytes(exam: Exam) -> bytes:
    body = codec.encode(exam)
    return codec.encode(_KeyFile(KEY_FORMAT, KEY_VERSION, checksum(body), msgspec.Raw(body)))


@dataclass(frozen=True)
class ExamFolder:
    root: Path

    @property
    def students(self) -> Path:
        return self.root / "students"

    @property
    def staff(self) -> Path:
        return self.root / "staff"

    @property
    def results(self) -> Path:
        return self.root / "results"

    @property
    def key_file(self) -> Path:
        return self.staff / "key.json"

    @property
    def secret_file(self) -> Path:
        return self.staff / "secret.txt"

    def paper_file(self, paper: str) -> Path:
        return self.staff / "keys" / f"{safe_name(paper)}.json"

    def student_folder(self, student_id: str) -> Path:
        return self.students / safe_name(student_id)

    def solutions_file(self, student_id: str, suffix: str) -> Path:
        return self.staff / "solutions" / f"{safe_name(student_id)}{suffix}"

    def read_exam(self) -> Exam:
        path = self.key_file
        if not path.is_file():
            raise RegquizError(f"{self.root} is not a built exam: {path} is missing. Give the folder made by `build`.")
        data = read_bytes(path)
        try:
            header = codec.decode(data, _Header)
            if header.format == KEY_FORMAT and header.version > KEY_VERSION:
                raise RegquizError(
                    f"{path} was written by a newer regquiz (format version {header.version}; this one reads"
                    f" {KEY_VERSION}). Upgrade regquiz."
                )
            stored = codec.decode(data, _KeyFile)
            # An editor may have re-indented the file without changing what it says.
            body = msgspec.json.format(stored.exam, indent=-1)
            if (stored.format, stored.version, stored.checksum) != (KEY_FORMAT, KEY_VERSION, checksum(body)):
                raise ValueError("its contents have changed since the build")
            return codec.decode(body, Exam)
        except (msgspec.DecodeError, ValueError) as error:
            raise RegquizError(f"{path} is damaged: {error}. {_RESTORE}") from None

    def read_paper(self, exam: Exam, paper: str) -> Paper:
        path = self.paper_file(paper)
        data = read_bytes(path) if path.is_file() else b""
        if checksum(data) != exam.checksums[paper]:
            raise RegquizError(f"{path} is damaged or missing: it is not the key that was built. {_RESTORE}")
        return codec.decode(data, Paper)

    def read_copy(self, exam: Exam, seat: Seat) -> Copy:
        return Copy(exam.settings, seat, self.read_paper(exam, seat.paper))
