"""Lists of names for features, weights and options."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{j + 1}" for j in range(count)]


def flagged(names: Iterable[T], flags: Iterable[object]) -> list[T]:
    return [name for name, flag in zip(names, flags, strict=True) if flag]
