"""TOML files that people write by hand."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from regquiz.errors import RegquizError
from regquiz.files.reading import MEGABYTE, decode, read_bytes

T = TypeVar("T", bound=msgspec.Struct)


def read_settings(path: Path, kind: type[T], tables: dict[str, type[msgspec.Struct]]) -> T:
    """`tables` gives the type of each `[[name]]` table, for suggesting what a misspelt setting should be."""
    try:
        return msgspec.convert(tomllib.loads(decode(read_bytes(path, MEGABYTE), str(path))), kind)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Put text in straight quotes; use single quotes around text with backslashes."
        raise RegquizError(f"{path} is not valid TOML: {error}. {remedy}") from None
    except msgspec.ValidationError as error:
        within = next((table for name, table in tables.items() if f"$.{name}[" in str(error)), kind)
        raise RegquizError(f"{path}: {_explain(str(error), within.__struct_encode_fields__)}") from None


def _explain(message: str, known: tuple[str, ...]) -> str:
    """msgspec's message, with `$.questions[0]` written as `question 1`."""
    message = re.sub(r"\$\.(\w+?)s?\[(\d+)\]\.?", lambda match: f"{match[1]} {int(match[2]) + 1} ", message)
    message = message.replace("$.", "").replace("`", "'").replace(" '.", "'").replace(" - at", " in")
    if unknown := re.search(r"unknown field '(\w+)'", message):
        close = difflib.get_close_matches(unknown[1].lower(), known, n=1)
        return f"{message}. " + (f"Did you mean '{close[0]}'?" if close else f"The settings are: {', '.join(known)}.")
    return f"{message}. Correct that setting."
