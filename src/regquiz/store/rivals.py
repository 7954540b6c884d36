"""What else a piece of handwriting might say, kept so that its mark can be questioned under any later key."""

from collections.abc import Sequence

from regquiz.frozen import Frozen
from regquiz.kinds import Key, VectorKey


class Rivals(Frozen, frozen=True):
    """One handwritten number: how it was read, and its other readings, the likeliest first.

    A `close` reading is nearly as likely as `text`. A `remote` one is unlikely, but most answers are right, so it is
    still to be taken seriously if it would earn more. An `illegible` number might be anything at all, on those terms.
    """

    text: str
    close: tuple[str, ...] = ()
    remote: tuple[str, ...] = ()
    illegible: bool = False


def joined(key: Key, cells: Sequence[str]) -> str:
    """A box's cells as one answer, the way it would be typed."""
    if not isinstance(key, VectorKey) or not any(cells):
        return " ".join(cells).strip()
    width = key.shape[-1]
    rows = [f"({'; '.join(cells[start : start + width])})" for start in range(0, len(cells), width)]
    return rows[0] if len(key.shape) == 1 else f"({'; '.join(rows)})"
