"""Finding straight strokes that run across one connected piece of ink, as a line that strikes it out does."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from regquiz.scanning.recogniser import Floats

_SHORTEST = 0.45  # in heights of the piece
_MOST_BOW = 0.06  # how far the middle of a hand-drawn line strays from straight, as a share of its length
_ON_INK = 0.3  # the least darkness anywhere along a line
_SAME_END = 0.2  # two lines whose ends are within this many heights of each other are one stroke
_MARGIN = 4  # pixels of paper around the piece

Mask = NDArray[np.bool_]
Coordinates = NDArray[np.floating]  # x and y, in the last axis


class Line(NamedTuple):
    """A nearly straight stroke that other strokes meet. Distances are in heights of the piece that it crosses."""

    length: float
    width: float  # from left to right
    depth: float  # how far the other ink reaches from it, on the side where that is less
    loose_end: float  # how far it runs on after the last stroke that it meets, at the end where that is less


def lines_across(ink: Floats, piece: Mask) -> Iterator[Line]:
    """Those that run from edge to edge, at any angle. `piece` picks out part of `ink`, and both are cut close to it."""
    height = len(piece)
    ink, piece = np.pad(ink, _MARGIN), np.pad(piece, _MARGIN)
    points = np.argwhere(piece)[:, ::-1].astype(np.float32)
    outlines = cv2.findContours(piece.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    # A stroke's area is its length times the pen's width, and its outline is twice its length.
    pen = 2 * len(points) / max(1, sum(cv2.arcLength(outline, closed=True) for outline in outlines))
    found: list[Coordinates] = []
    for ends, bow in _straight_strokes(ink, points, height):
        if all(np.abs(ends - other).max() > _SAME_END * height for other in found):
            found.append(ends)
            if line := _measure(points - ends[0], ends[1] - ends[0], bow, pen, height):
                yield line


def has_long_line(piece: Mask, length: int, crossings: int) -> bool:
    """Whether a roughly level line of `length` pixels runs through its middle, and through that many strokes.

    It may be any stretch of a longer line, so this finds one that wavers too much for `lines_across`.
    """
    height, width = piece.shape
    if length > width:
        return False
    thick = cv2.dilate(piece.astype(np.uint8), np.ones((2, 1), np.uint8))
    margin, clearance = width // 2 + height, max(4, height // 7)
    for slope in np.linspace(-0.45, 0.45, 19):
        # Shearing makes a line of this slope level, and opening then removes everything but long level runs.
        shear = np.array([[1, 0, 0], [slope, 1, margin - slope * width / 2]])
        sheared = cv2.warpAffine(thick, shear, (width, height + 2 * margin), flags=cv2.INTER_NEAREST)
        lines = cv2.morphologyEx(sheared, cv2.MORPH_OPEN, np.ones((1, length | 1), np.uint8), borderValue=0)
        for row in np.flatnonzero(lines.any(axis=1)):
            strokes = strokes_in_rows(sheared[:, lines[row] > 0] > 0)
            if min(strokes[: row - clearance].max(), strokes[row + clearance :].max()) >= crossings:
                inked = np.flatnonzero(strokes)
                if min(row - inked[0], inked[-1] - row) > 0.25 * height:
                    return True
    return False


def strokes_in_rows(is_ink: Mask) -> NDArray[np.intp]:
    """How many separate runs of ink each row of pixels has."""
    starts = np.diff(is_ink.astype(np.int8), axis=1, prepend=0) > 0
    return np.asarray(np.count_nonzero(starts, axis=1), np.intp)


def _straight_strokes(ink: Floats, points: Coordinates, height: int) -> Iterator[tuple[Coordinates, float]]:
    """The left and right ends of each, and its bow. The longest and darkest come first.

    A line that is drawn across something ends outside it, so only corners of the convex hull are tried as ends.
    """
    corners = np.unique(cv2.convexHull(points)[:, 0], axis=0).astype(np.float32)  # sorted from left to right
    pairs = corners[np.column_stack(np.triu_indices(len(corners), 1))]
    lengths = np.linalg.norm(pairs[:, 1] - pairs[:, 0], axis=1)
    pairs, lengths = pairs[lengths > _SHORTEST * height], lengths[lengths > _SHORTEST * height]
    if not len(pairs):
        return
    bows = np.linspace(-_MOST_BOW, _MOST_BOW, max(7, int(lengths.max() / 8)) | 1)  # an odd number, so that one is 0
    darkness = np.stack([_darkness_along(ink, pairs, bow) for bow in bows], axis=1)  # by pair, bow and point
    weights = darkness.mean(axis=2) * lengths[:, None]
    unbroken = np.argwhere(darkness[:, :, 1:-1].min(axis=2) > _ON_INK)
    for pair, bow in sorted(unbroken.tolist(), key=lambda path: -weights[tuple(path)]):
        yield pairs[pair], bows[bow]


def _darkness_along(ink: Floats, pairs: Coordinates, bow: float) -> Floats:
    """At 40 points on the bowed path between each pair of ends."""
    shares = np.linspace(0, 1, 40)[:, None]
    starts, chords = pairs[:, :1], pairs[:, 1:] - pairs[:, :1]
    paths = starts + chords * shares + _turned(chords) * bow * _arch(shares)
    return np.asarray(
        cv2.remap(ink, paths[..., 0].astype(np.float32), paths[..., 1].astype(np.float32), cv2.INTER_LINEAR), np.float32
    )


def _measure(points: Coordinates, chord: Coordinates, bow: float, pen: float, height: int) -> Line | None:
    """`points` are the piece's, from the stroke's left end. None if no other stroke meets this one."""
    length = float(np.linalg.norm(chord))
    along = points @ chord / length
    aside = points @ _turned(chord) / length - bow * length * _arch(along / length)
    from_edge = np.abs(aside) - pen / 2
    meetings = along[(from_edge > 1.5) & (from_edge < 3)]  # where there is ink just clear of the stroke's own
    if not len(meetings):
        return None
    return Line(
        length=length / height,
        width=chord[0] / height,
        depth=min(-aside.min(), aside.max()) / height,
        loose_end=min(meetings.min(), length - meetings.max()) / height,
    )


def _turned(vectors: Coordinates) -> Coordinates:
    """Through a right angle."""
    return np.stack([-vectors[..., 1], vectors[..., 0]], axis=-1)


def _arch(share: NDArray[np.floating]) -> NDArray[np.floating]:
    """A parabola that is 0 at 0 and at 1, and 1 half-way."""
    return 4 * share * (1 - share)
