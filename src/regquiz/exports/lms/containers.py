"""Where written items wait, and the zip that holds a package, so that memory does not grow with the class."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from regquiz.exports.lms.writer import WrittenItem


@dataclass
class Spool:
    """Items arrive in any order, and are read back group by group."""

    scratch: IO[bytes]
    places: defaultdict[int, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    size: int = 0

    def add(self, item: WrittenItem) -> None:
        self.places[item.group].append((self.size, len(item.xml)))
        self.size += self.scratch.write(item.xml)

    def items(self, group: int) -> Iterator[str]:
        for start, length in self.places[group]:
            self.scratch.seek(start)
            yield self.scratch.read(length).decode()


@dataclass
class Package:
    archive: zipfile.ZipFile
    media: dict[str, None] = field(default_factory=dict)

    def add(self, name: str, chunks: Iterable[bytes], size: int = 0) -> None:
        """A member that is opened by name has no date, so every run gives the same bytes."""
        with self.archive.open(name, "w", force_zip64=size > zipfile.ZIP64_LIMIT // 2) as member:
            member.writelines(chunks)

    def add_media(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            if name not in self.media:
                self.media[name] = None
                self.add(f"media/{name}", [content])


@contextmanager
def open_package(stream: IO[bytes]) -> Iterator[Package]:
    # One process compresses what all the workers write, so it uses the fastest level.
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        yield Package(archive)
