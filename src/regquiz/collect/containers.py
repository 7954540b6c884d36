"""The files inside folders and zips, read in place."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from regquiz.collect.records import Notice, notice, some_of
from regquiz.errors import RegquizError
from regquiz.files.reading import MAX_FILE_BYTES, MEGABYTE, check_size
from regquiz.files.workbooks import ZIP_ERRORS

MAX_MEMBERS = 200_000
MAX_UNPACKED_BYTES = 2_000 * MEGABYTE
MAX_ZIP_DEPTH = 3

_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\._|~\$|\.~lock|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
_OFFICE_MARKERS = {"[Content_Types].xml", "mimetype"}  # A zip with one of these is a workbook or a document.
_ENCRYPTED = 0x1  # Among a zip member's flags.


@dataclass(frozen=True)
class Found:
    """A file on the disk or inside a zip."""

    source: str  # Its full name, for messages.
    inner_name: str  # The part of its name that a platform or a student chose.
    size: int
    opener: Callable[[], IO[bytes]]
    zip_depth: int = 0
    has_password: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.inner_name).suffix.lower()

    def head(self, count: int = 256) -> bytes:
        if self.has_password:
            raise _unreadable(self.source, "it has a password")
        try:
            with self.opener() as stream:
                return stream.read(count)
        except Exception as error:  # Each decompressor has its own errors, and some are optional modules.
            raise _unreadable(self.source, error) from error

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        check_size(self.size, self.source, limit)
        return self.head(self.size + 1)


class Walk:
    """Every file under one path. A file is readable only until the next is taken."""

    def __init__(self, path: Path, notices: list[Notice]) -> None:
        self._path = path
        self._notices = notices
        self._members = 0
        self._bytes = 0
        self._litter: list[str] = []

    def __iter__(self) -> Iterator[Found]:
        if self._path.is_dir():
            yield from self._each(self._folder())
        else:
            yield from self._unpack(_on_disk(self._path, self._path.name))
        if self._litter:
            what = f"files that the operating system added are passed over: {some_of(self._litter)}."
            self._notices.append(notice("ignored", str(self._path), what, serious=False))

    def _folder(self) -> list[Found]:
        def report(error: OSError) -> None:
            self._notices.append(unreadable_notice(str(error.filename), _unreadable(str(error.filename), error)))

        files = []
        for folder, subfolders, names in os.walk(self._path, onerror=report):
            if Path(folder, "key.json").is_file() and "keys" in subfolders:
                what = "an exam's staff folder holds its answers, and is passed over. Name a table in it by itself."
                self._notices.append(notice("ignored", folder, what, serious=False))
                subfolders.clear()
                continue
            if "results" in subfolders and Path(folder, "staff", "key.json").is_file():
                subfolders.remove("results")  # parts.csv would read as a table of responses
            links = [name for name in subfolders if Path(folder, name).is_symlink()]
            for path in (Path(folder, name) for name in names + links):
                if path.is_file():
                    files.append(_on_disk(path, path.relative_to(self._path).as_posix()))
                else:
                    self._notices.append(notice("ignored", str(path), "a link or a special file, which is not read."))
            self._check_members(len(files), str(self._path))
        return files

    def _each(self, files: list[Found]) -> Iterator[Found]:
        for file in sorted(files, key=_natural_order):
            if _LITTER.search(file.inner_name):
                self._litter.append(file.inner_name)
                continue
            try:
                yield from self._unpack(file)
            except RegquizError as error:
                self._notices.append(unreadable_notice(file.source, error))

    def _unpack(self, file: Found) -> Iterator[Found]:
        if file.head(4) not in (b"PK\x03\x04", b"PK\x05\x06") and file.suffix != ".zip":
            yield file
            return
        if file.zip_depth >= MAX_ZIP_DEPTH:
            raise RegquizError(f"{file.source} is inside {MAX_ZIP_DEPTH} other zips. Unpack it yourself.")
        try:
            # Seeking in a compressed member is slow, so an inner zip is held in memory.
            with io.BytesIO(file.read()) if file.zip_depth else file.opener() as stream:
                archive = zipfile.ZipFile(stream)
                is_document = not _OFFICE_MARKERS.isdisjoint(archive.namelist())
                yield from [file] if is_document else self._each(self._list(archive, file))
        except ZIP_ERRORS as error:
            raise _unreadable(file.source, error) from error

    def _list(self, archive: zipfile.ZipFile, parent: Found) -> list[Found]:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        size = sum(member.file_size for member in members)
        self._check_members(self._members + len(members), parent.source)
        check_size(self._bytes + size, f"{parent.source}, unpacked,", MAX_UNPACKED_BYTES)
        self._members += len(members)
        self._bytes += size
        # The name of the download itself says nothing about any one student.
        prefix = "" if parent.source == str(self._path) else f"{parent.inner_name}/"
        return [
            Found(
                source=f"{parent.source}/{member.filename}",
                inner_name=prefix + member.filename.replace("\\", "/"),
                size=member.file_size,
                opener=partial(archive.open, member),
                zip_depth=parent.zip_depth + 1,
                has_password=bool(member.flag_bits & _ENCRYPTED),
            )
            for member in members
        ]

    @staticmethod
    def _check_members(count: int, source: str) -> None:
        if count > MAX_MEMBERS:
            raise RegquizError(f"{source} holds more than {MAX_MEMBERS:,} files. Split it, or check that it is right.")


def unreadable_notice(source: str, error: RegquizError) -> Notice:
    return Notice("damaged", "", source, str(error), serious=True)


def _unreadable(source: str, error: Exception | str) -> RegquizError:
    cause = getattr(error, "strerror", None) or error
    return RegquizError(f"{source} cannot be read ({cause}). Get a fresh copy, or unpack it yourself.")


def _on_disk(path: Path, inner_name: str) -> Found:
    # A name that is not valid Unicode could not be written to a report.
    source = str(path).encode("utf-8", "replace").decode()
    return Found(source, inner_name, path.stat().st_size, lambda: path.open("rb"))


def _natural_order(file: Found) -> list[str]:
    """`answers.json`, then `answers (2).json`, then `answers (10).json`."""
    stem = file.inner_name.removesuffix(PurePosixPath(file.inner_name).suffix)
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", stem)]
