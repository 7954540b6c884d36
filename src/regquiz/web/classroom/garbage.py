"""Keeping Python's garbage collector from stalling the class site."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OLDEST_GENERATION = 2


@contextmanager
def short_collections() -> Iterator[None]:
    """Within the block, whatever survives one full collection is left out of the later ones.

    A full collection stops every request while it visits each object, and the papers and scripts that the site keeps
    are millions of objects. They hold no reference cycles, so they are still freed as soon as they are dropped.
    """
    gc.callbacks.append(_set_survivors_aside)
    try:
        yield
    finally:
        gc.callbacks.remove(_set_survivors_aside)
        gc.unfreeze()


def _set_survivors_aside(phase: str, collection: dict[str, int]) -> None:
    if phase == "stop" and collection["generation"] == _OLDEST_GENERATION:
        gc.freeze()
