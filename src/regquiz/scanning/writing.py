"""The ink of one box as shapes, and pictures of it for the recogniser. A *height* is that of the whole writing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from regquiz.scanning.recogniser import LINE_HEIGHT, Floats

# Gaps between digits, in heights.
MAY_PART_ANSWERS = 0.3
PARTS_ANSWERS = 0.52

_INK = 0.45  # of the pen's full strength; anything paler is the blur around a stroke
_LEAST_HEIGHT = 16  # pixels; anything lower is a dash or a dot, and must not be enlarged into a digit
_TWO_ROWS = 48  # pixels; few people write one digit taller
_FINE = 2  # a picture is drawn this much larger, then reduced, which keeps thin strokes smooth


class View(NamedTuple):
    """One way of showing ink to the recogniser. Its errors differ from view to view."""

    height: int  # in pixels
    stretch: float = 1
    slant: float = 0
    spacing: float | None = None  # characters are moved this far apart, in heights
    thinned: bool = False


VIEWS = (
    View(38),
    View(38, stretch=0.75, spacing=0.25),
    View(34, slant=0.25, spacing=0.2),
    View(40, stretch=0.9, slant=-0.2, spacing=0.1, thinned=True),
)


class Blob(NamedTuple):
    """One connected piece of ink."""

    label: int
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def shares_columns(self, other: "Blob") -> bool:
        return min(self.right, other.right) - max(self.left, other.left) > min(self.width, other.width) / 2


@dataclass(frozen=True)
class Writing:
    """`ink` is cut close, and runs from 0 for paper to 1 for the pen's full strength."""

    ink: Floats

    @classmethod
    def from_darkness(cls, darkness: Floats) -> "Writing":
        left, top, width, height = cv2.boundingRect((darkness > 0).astype(np.uint8))
        darkness = darkness[top : top + height, left : left + width]
        strength = np.percentile(darkness[darkness > darkness.max() / 2], 70)
        return cls(np.clip(darkness / strength, 0, 1).astype(np.float32))

    @property
    def height(self) -> int:
        return len(self.ink)

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @cached_property
    def is_ink(self) -> NDArray[np.bool_]:
        return self.ink > _INK

    @cached_property
    def blobs(self) -> list[Blob]:
        """From left to right."""
        _, stats = self._components
        blobs = [Blob(label, x, y, x + w, y + h) for label, (x, y, w, h, _) in enumerate(stats.tolist()) if label]
        return sorted(blobs, key=lambda blob: blob.left)

    def mask_of(self, blob: Blob) -> NDArray[np.bool_]:
        """Which pixels of its window are its own."""
        labels, _ = self._components
        return np.asarray(labels[blob.window] == blob.label)

    @cached_property
    def _components(self) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
        """The label of each pixel's blob, which is 0 for paper, and a row with the bounds of each blob."""
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self.is_ink.astype(np.uint8))
        return labels, stats

    def is_stacked(self) -> bool:
        """Whether it has two rows, as a stacked fraction has, or ends in a raised power."""
        tall = [blob for blob in self.blobs if blob.height > max(0.24 * self.height, 0.45 * blob.width)]
        for one, other in combinations(tall, 2):
            shared_rows = min(one.bottom, other.bottom) - max(one.top, other.top)
            if shared_rows < 0.1 * min(one.height, other.height):
                return True
        if self.height > _TWO_ROWS and self._has_fraction_bar():
            return True
        if len(tall) < 2:
            return False
        *before, last = tall
        base = max(before, key=lambda blob: blob.height)
        is_raised = last.bottom < base.top + 0.55 * base.height and last.top < base.top - 0.05 * base.height
        return is_raised and not last.shares_columns(base)

    def _has_fraction_bar(self) -> bool:
        """A fraction's digits may touch its bar, which is at least as wide as they are."""
        middle = self.is_ink[int(0.38 * self.height) : int(0.62 * self.height)]
        return bool(cv2.dilate(middle.astype(np.uint8), np.ones((3, 1))).mean(axis=1).max() > 0.85)

    def count_loops(self) -> float:
        """A small one, as where the ends of a 0 overlap, counts as a half."""
        outlines, nesting = cv2.findContours((self.ink > 0.6).astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        inner = (outline for outline, (*_, parent) in zip(outlines, nesting[0], strict=True) if parent >= 0)
        areas = [area for area in map(cv2.contourArea, inner) if area > 3]
        return sum(1 if area > 0.05 * self.height**2 else 0.5 for area in areas)

    def after_gap(self, least: float) -> "Writing | None":
        """What follows the widest gap between digits, if that is at least `least` heights wide."""
        first = next((blob for blob in self.blobs if blob.height > 0.4 * self.height), None)
        columns = np.flatnonzero(self.is_ink.any(axis=0))
        gaps = [(end - start, end) for start, end in pairwise(columns.tolist()) if first and start >= first.left]
        width, end = max(gaps, default=(0, 0))
        return Writing.from_darkness(self.ink[:, end - 1 :]) if width > max(2, least * self.height) else None

    def picture(self, view: View) -> Floats:
        """Centred on a strip of paper that is LINE_HEIGHT pixels high."""
        ink = self.ink if view.spacing is None else self._spaced(view.spacing)
        scale = _FINE * view.height / max(self.height, _LEAST_HEIGHT)
        stretch, margin = scale * view.stretch, 8 * _FINE
        width = max(LINE_HEIGHT, 8 * int(np.ceil((ink.shape[1] * stretch + 2 * margin) / _FINE / 8)))
        matrix = np.array([[stretch, view.slant * scale, 0], [0, scale, 0]])
        matrix[:, 2] = np.array([width, LINE_HEIGHT]) * _FINE / 2 - matrix[:, :2] @ (np.array(ink.shape[::-1]) - 1) / 2
        fine = cv2.warpAffine(ink, matrix, (width * _FINE, LINE_HEIGHT * _FINE)).astype(np.float32)
        fine = fine.clip(0, 1) ** 2.5 if view.thinned else fine
        return np.asarray(cv2.resize(fine, (width, LINE_HEIGHT), interpolation=cv2.INTER_AREA), np.float32)

    def count_digits(self) -> int:
        """How many characters are as tall as a digit. Digits that touch count as one."""
        return sum(any(blob.height > 0.6 * self.height for blob in blobs) for blobs in self._characters())

    def _spaced(self, spacing: float) -> Floats:
        """With that many heights of paper between each character and the next."""
        (labels, _), strips = self._components, []
        for blobs in self._characters():
            own = cv2.dilate(np.isin(labels, [blob.label for blob in blobs]).astype(np.uint8), np.ones((3, 3)))
            columns = slice(max(blobs[0].left - 1, 0), max(blob.right for blob in blobs) + 1)
            strips += [np.where(own, self.ink, 0)[:, columns], np.zeros((self.height, int(spacing * self.height)))]
        return np.hstack(strips[:-1]).astype(np.float32)

    def _characters(self) -> Iterator[list[Blob]]:
        """Pieces that lie over one another are one character, but a point under a digit is its own."""
        blobs: list[Blob] = []
        for blob in self.blobs:
            is_point = max(blob.width, blob.height) < 0.25 * self.height and blob.top > 0.55 * self.height
            if blobs and (is_point or not any(map(blob.shares_columns, blobs))):
                yield blobs
                blobs = []
            blobs.append(blob)
        yield blobs
