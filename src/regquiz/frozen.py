"""The base of all stored data."""

import msgspec


class Frozen(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Immutable, and stored without the fields that have their default values."""
