"""Frozen data to and from JSON. Fractions are strings such as "3/7", so nothing is rounded."""

from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

import msgspec

T = TypeVar("T")


def _write_fraction(value: object) -> str:
    if isinstance(value, Fraction):
        return str(value)
    raise NotImplementedError(f"cannot store {value!r}")


def _read_fraction(kind: type, text: object) -> Fraction:
    return _fraction(str(text))


@lru_cache(maxsize=1024)
def _fraction(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    if denominator == "0":
        raise ValueError("a fraction over zero")
    return Fraction(int(numerator), int(denominator or 1))


encode = msgspec.json.Encoder(enc_hook=_write_fraction).encode


def decode(data: bytes | str, kind: type[T]) -> T:
    """Raises msgspec.DecodeError if the data is not a whole, valid `kind`."""
    return msgspec.json.decode(data, type=kind, dec_hook=_read_fraction)


def pack(value: object) -> bytes:
    """In a binary form that is quicker, and can hold NaN. It is for caches, never for what must last."""
    return msgspec.msgpack.encode(value, enc_hook=_write_fraction)


def unpack(data: bytes | msgspec.Raw, kind: type[T]) -> T:
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_read_fraction)
