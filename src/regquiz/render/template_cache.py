"""Compiled templates, kept in the user's cache folder. Compiling them is a fifth of a small command's time."""

from contextlib import suppress
from functools import cache

import jinja2
from jinja2.bccache import Bucket, BytecodeCache
from platformdirs import user_cache_path

from regquiz.errors import RegquizError
from regquiz.files.writing import write_atomic
from regquiz.resources import PACKAGE


class TemplateCache(BytecodeCache):
    """One file can compile differently in two environments, so each names its `purpose`.

    A cache that cannot be read or written only makes a command slower.
    """

    def __init__(self, purpose: str) -> None:
        self._folder = user_cache_path("regquiz", appauthor=False) / "templates" / purpose

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(_installation() + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # a damaged file can fail in any way
            bucket.bytecode_from_string((self._folder / bucket.key).read_bytes())

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(RegquizError):
            write_atomic(self._folder / bucket.key, bucket.bytecode_to_string())


@cache
def _installation() -> str:
    """Changes with any of regquiz's code, since Jinja applies a filter to a constant when it compiles the template."""
    return f"{jinja2.__version__} {PACKAGE} {sum(path.stat().st_mtime_ns for path in PACKAGE.rglob('*.py'))}"
