"""Where written items wait, and the zip that holds a package, so that memory does not grow with the class."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from regquiz.exports.lms.writer import WrittenItem

# Text from an exam cannot be mistaken for one, since templates escape its "<".
_STAND_IN, _STAND_INS = "<?items {}?>", re.compile(rb"<\?items (\d+)\?>")


@dataclass
class Spool:
    """Items arrive in any order, wait in a scratch file, and are read back group by group."""

    scratch: IO[bytes]
    places: defaultdict[int, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    size: int = 0

    def add(self, item: WrittenItem) -> None:
        self.places[item.group].append((self.size, len(item.xml)))
        self.size += self.scratch.write(item.xml)

    def stand_in(self, group: int) -> list[str]:
        """What a template is given as a group's items. `filled` swaps it for them, which is quicker than rendering."""
        return [_STAND_IN.format(group)]

    def filled(self, document: Iterable[bytes]) -> Iterator[bytes]:
        """The document, with each group's items in the place of its stand-in."""
        pieces = _STAND_INS.split(b"".join(document))
        yield pieces[0]
        for group, following in zip(pieces[1::2], pieces[2::2], strict=True):
            for start, length in self.places[int(group)]:
                self.scratch.seek(start)
                yield self.scratch.read(length)
            yield following


@dataclass
class Package:
    archive: zipfile.ZipFile
    media: dict[str, None] = field(default_factory=dict)  # the names of the files added, as an ordered set

    def add(self, name: str, chunks: Iterable[bytes], size: int = 0) -> None:
        """`size` is a rough one, needed only if it may be gigabytes. Members have no date, so runs give equal bytes."""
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
