"""Which foreseen mistakes can be told apart in a variant."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


def arising(key: T, wrong: Mapping[str, T]) -> dict[str, T | None]:
    """A wrong method can land on the key, or on an earlier method's answer. It is then no mistake to name."""
    answers = [key, *wrong.values()]
    return {name: None if answers[at] in answers[:at] else answers[at] for at, name in enumerate(wrong, 1)}
