"""Whether a number has been crossed out. The recogniser reads straight through a line, so the shapes must tell.

Lengths are in heights of the piece of ink concerned. The limits were set by measuring on handwriting.
"""

import numpy as np

from regquiz.scanning.lines import has_long_line, lines_across, strokes_in_rows
from regquiz.scanning.writing import MAY_PART_ANSWERS, Blob, Writing

_LOOPS = {"0": 1, "2": 1, "4": 1, "6": 1, "8": 2, "9": 1}  # the most that each digit is written with
_BARRED_DIGITS = {"4", "7"}  # which are written with a line across them
_LONGEST_BAR = 0.8
_LEAST_DEPTH = 0.15
_LEAST_LOOSE_END = 0.03
_SCRIBBLE = 3  # strokes side by side, for each digit


def is_crossed_out(writing: Writing, text: str, looks_odd: bool) -> bool:
    """`text` is how it reads, if at all. It `looks_odd` if the recogniser sees a character that is like no digit."""
    pieces = [blob for blob in writing.blobs if blob.height > 0.4 * writing.height]
    wide_pieces = [blob for blob in pieces if blob.width > 0.7 * blob.height]
    return (
        any(_is_blotted(writing, blob) or _has_long_strike(writing, blob, looks_odd) for blob in wide_pieces)
        or any(_has_short_strike(writing, blob, text, looks_odd) for blob in pieces)
        or _has_spare_loops(writing, text)
        or (looks_odd and _is_scribbled(writing, text))
    )


def _is_blotted(writing: Writing, blob: Blob) -> bool:
    return bool(writing.mask_of(blob).mean() > 0.8)


def _has_long_strike(writing: Writing, blob: Blob, looks_odd: bool) -> bool:
    """A level line that is longer than any digit's own. A shorter one needs some other sign."""

    def has_line(least: float, crossings: int) -> bool:
        # In a wide piece it must be longer, since digits that touch can line up by chance.
        length = max(least * blob.height, min(0.85 * blob.width, 1.6 * blob.height))
        return has_long_line(writing.mask_of(blob), int(length), crossings)

    if has_line(1.45, crossings=1) or has_line(1.2, crossings=2):
        return True
    if looks_odd:
        return has_line(0.9, crossings=1)
    return writing.after_gap(MAY_PART_ANSWERS) is not None and has_line(0.95, crossings=2)


def _has_short_strike(writing: Writing, blob: Blob, text: str, looks_odd: bool) -> bool:
    """A line through one digit is no longer than the digit's own strokes, but it sticks out at both ends."""
    may_be_a_bar = not looks_odd and not _BARRED_DIGITS.isdisjoint(text)
    for line in lines_across(writing.ink[blob.window], writing.mask_of(blob)):
        if line.depth < _LEAST_DEPTH or line.loose_end < _LEAST_LOOSE_END:
            continue
        share_of_width = line.width * blob.height / writing.width
        if may_be_a_bar:
            if share_of_width > 0.8 and line.length > _LONGEST_BAR:
                return True
        elif share_of_width > 0.4 or (
            line.width * blob.height > 0.6 * blob.width and writing.after_gap(MAY_PART_ANSWERS)
        ):
            return True
    return False


def _has_spare_loops(writing: Writing, text: str) -> bool:
    """Whatever is drawn over a digit makes loops that the digit does not have."""
    spare = writing.count_loops() - sum(_LOOPS.get(character, 0) for character in text)
    return bool(text) and spare >= (1 if len(text) == 1 else 2)


def _is_scribbled(writing: Writing, text: str) -> bool:
    digits = sum(character.isdigit() for character in text)
    return bool(text and np.percentile(strokes_in_rows(writing.is_ink), 85) >= _SCRIBBLE * digits)
