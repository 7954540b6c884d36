"""An instructor's own table, as a dataset that questions sample from."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from regquiz.authoring.datasets import Dataset
from regquiz.errors import RegquizError
from regquiz.files.datatable import read_numeric_table

# Questions add columns of their own with these names, and a selection's answer may be the last two.
_RESERVED = {"split", "fold", "none", "all"}


def read_dataset(path: Path, target: str, features: Sequence[str] = ()) -> tuple[Dataset, list[str]]:
    """The dataset, and notes on what was left out of it."""
    table = read_numeric_table(path, target, features)
    *names, goal = [_plain(name) for name in (*table.features, table.target)]
    if len({name.lower().replace("_", "") for name in (*names, goal)}) <= len(names):
        raise RegquizError(f"{path}: two columns differ only in case or punctuation. Rename one.")
    return Dataset(tuple(names), goal, np.array(table.X), np.array(table.y)), list(table.notes)


def _plain(name: str) -> str:
    """A column's name is printed in prose and typed as an answer, so it keeps only letters, digits and underscores."""
    plain = "_".join(re.findall(r"[^\W_]+", name))
    return plain if plain[:1].isalpha() and plain.lower() not in _RESERVED else f"column_{plain}".rstrip("_")
