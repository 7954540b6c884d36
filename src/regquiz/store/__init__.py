"""A built exam on disk."""
