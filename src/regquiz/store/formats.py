"""The envelope of every stored JSON file: its format's name and version, and a checksum of what it holds."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from regquiz.errors import RegquizError
from regquiz.files.reading import MEGABYTE, read_bytes
from regquiz.files.writing import write_atomic
from regquiz.model import codec

T = TypeVar("T")
_MOST_BYTES = 2000 * MEGABYTE


class _Label(msgspec.Struct):
    format: str
    version: int


class _Envelope(_Label):
    checksum: str
    contents: msgspec.Raw


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@dataclass(frozen=True)
class Format(Generic[T]):
    """To change what is stored, raise `version`. `kind` must still read the older ones."""

    name: str
    version: int
    kind: type[T]
    remedy: str

    def write(self, path: Path, value: T) -> None:
        body = codec.encode(value)
        write_atomic(
            path, codec.encode(_Envelope(self.name, self.version, checksum(body), msgspec.Raw(body))), durable=True
        )

    def read(self, path: Path) -> T:
        data = read_bytes(path, _MOST_BYTES)
        try:
            label = codec.decode(data, _Label)
            if label.version > self.version:
                raise RegquizError(
                    f"{path} was written by a newer regquiz (format version {label.version}; this one reads"
                    f" {self.version}). Upgrade regquiz."
                )
            stored = codec.decode(data, _Envelope)
            # An editor may have re-indented the file without changing what it says.
            body = msgspec.json.format(stored.contents, indent=-1)
            if (stored.format, stored.checksum) != (self.name, checksum(body)):
                raise ValueError("it has changed since regquiz wrote it")
            return codec.decode(body, self.kind)
        except (msgspec.DecodeError, ValueError) as error:
            raise RegquizError(f"{path} is damaged: {error}. {self.remedy}") from None
