"""Writes that either finish or leave the old file as it was."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from regquiz.errors import RegquizError

LOCK_NAME = ".regquiz.lock"
_TEMPORARY_SUFFIX = ".regquiz-tmp"

_NO_PERMISSION = "Close the file if another program has it open, or choose a folder that you may write to."
_FILE_IN_THE_WAY = "A file stands where a folder is needed: move it, or choose another place."
_REMEDIES = {
    errno.ENOSPC: "Free some disk space and run the command again.",
    errno.EDQUOT: "Free some of your disk quota and run the command again.",
    errno.EACCES: _NO_PERMISSION,
    errno.EPERM: _NO_PERMISSION,
    errno.EROFS: "Choose a folder that you may write to.",
    errno.EEXIST: _FILE_IN_THE_WAY,
    errno.ENOTDIR: _FILE_IN_THE_WAY,
    errno.EISDIR: "A folder has that name: move it, or choose another name.",
    errno.ENAMETOOLONG: "Choose a shorter name.",
}


@contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into a message with a remedy."""
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "Check the disk, or choose another place.")
        raise RegquizError(f"Cannot write {path}: {error.strerror or error}. {remedy}") from error


@contextmanager
def open_atomic(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """A binary stream whose contents replace `path` only if the block ends normally.

    With `durable`, the file is on the disk, and so survives a power cut, by the time the block ends.
    """
    temporary = path.parent / f".{os.urandom(8).hex()}{_TEMPORARY_SUFFIX}"
    with explaining_write_errors(path):
        try:
            with _create(temporary) as stream:
                yield stream
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
            temporary.replace(path)
        except BaseException:
            with suppress(OSError):
                temporary.unlink()
            raise
        if durable:
            _sync_folder(path.parent)


def write_atomic(path: Path, data: bytes | str, *, durable: bool = False) -> None:
    """Replace `path` with `data` (text is written as UTF-8), creating its folders."""
    with open_atomic(path, durable=durable) as stream:
        stream.write(data.encode() if isinstance(data, str) else data)


def write_new(files: Mapping[Path, str]) -> None:
    """Write files that the user will go on to edit, or none of them if one would replace something else."""
    for path, text in files.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise RegquizError(f"{path} already exists, and was left as it is. Choose another name, or remove it.")
    for path, text in files.items():
        write_atomic(path, text)


def write_staged(path: Path, data: bytes) -> None:
    """A plain write, for a `staging` folder that nothing reads until the whole job has succeeded."""
    with explaining_write_errors(path):
        try:
            path.write_bytes(data)
        except FileNotFoundError:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A scratch folder, cleared of what a killed run left, and removed afterwards. Hold `folder_lock`."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def move_into(source: Path, target: Path) -> None:
    """Move a staged file or folder into place, replacing files of the same name and keeping the rest."""
    with explaining_write_errors(target):
        if source.is_dir() and target.is_dir():
            for child in source.iterdir():
                move_into(child, target / child.name)
        elif source.exists():
            source.replace(target)


def sweep_temporaries(folder: Path, *, deep: bool = True) -> None:
    """Delete what a killed process left under `folder`. Hold `folder_lock`, or a live write could be swept too."""
    with explaining_write_errors(folder):
        for leftover in (folder.rglob if deep else folder.glob)(f".*{_TEMPORARY_SUFFIX}"):
            leftover.unlink(missing_ok=True)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Create `folder` and keep other regquiz processes out of it. The system frees the lock if its holder dies.

    It is not re-entrant: take it once, around the whole job.
    """
    from filelock import FileLock, Timeout

    with explaining_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK_NAME)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print(f"Waiting for another regquiz command to finish with {folder} ...", file=sys.stderr, flush=True)
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _create(path: Path) -> BinaryIO:
    # Trying first saves a system call for each file, since the folder is usually there already.
    try:
        return path.open("xb")
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("xb")


def _sync_folder(folder: Path) -> None:
    # Windows and some network drives cannot sync a folder; the file itself is already safe.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
