"""Laying a scan exactly over the page as it was printed: by its code and corner marks, then by the print itself."""

from collections.abc import Iterator, Sequence
from itertools import product

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from regquiz.model.layout import Layout, PageCode, Rect, parse_page_code
from regquiz.scanning.pictures import PIXELS_PER_POINT

Grey = cv2.typing.MatLike  # 8 bits a pixel, with paper white
Points = NDArray[np.float32]

_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_COARSE = 8  # the guesses at a page's position are compared at this reduction
_LEAST_LIKENESS = 0.3  # the correlation between the scan and the print, under the best guess
_LEAST_PRINT_FOUND = 0.7  # the share of the print that must show in the straightened scan
_BEND_DEGREE = 4  # of the polynomial that describes a curled page


def evenly_lit(image: Grey) -> Grey:
    """Divided by the brightness of the paper nearby."""
    small = cv2.resize(image, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    reach = max(small.shape) // 24 | 1  # wider than a page code
    paper = cv2.blur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)), (3, 3))
    return cv2.divide(image, cv2.resize(paper, image.shape[::-1]), scale=255)


def find_codes(image: Grey) -> dict[PageCode, list[Points]]:
    """The corners of each page code in sight, clockwise from its own top left."""
    for scale, enhanced in _enhancements(image):
        found: dict[PageCode, list[Points]] = {}
        for symbol in zxingcpp.read_barcodes(enhanced, _QR, try_rotate=False, try_invert=False):
            if code := parse_page_code(symbol.text):
                at = symbol.position
                corners = [(each.x, each.y) for each in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
                found.setdefault(code, []).append(np.array(corners, np.float32) / scale)
        if found:
            return found
    return {}


def _enhancements(image: Grey) -> Iterator[tuple[float, Grey]]:
    """The image as it is; enlarged and sharpened, for a small or soft scan; and smoothed, for a dithered one.

    Each comes with its scale.
    """
    yield 1, image
    large = cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    yield 2, cv2.addWeighted(large, 2.5, cv2.GaussianBlur(large, (0, 0), 3), -1.5, 0)
    yield 1, cv2.GaussianBlur(image, (0, 0), 1.2)


def straightened(image: Grey, blank: Grey, layout: Layout, codes: Sequence[Points] = ()) -> Grey | None:
    """The scan at the size of `blank`, or None if it cannot be made to fit. `codes` has the corners of its codes."""
    squares = _solid_squares(image)
    guesses = [guess for corners in codes for guess in _from_code(corners, squares, layout)]
    guesses += _from_outermost(squares, layout, image.shape)
    small, small_blank = _reduced(image), _reduced(blank)
    scores = [_likeness(small, small_blank, guess) for guess in guesses]
    if max(scores, default=0) < _LEAST_LIKENESS:
        return None
    guess = guesses[int(np.argmax(scores))]
    page = cv2.warpPerspective(image, guess, blank.shape[::-1], borderValue=255)
    for _ in range(3):  # a large bend is followed only in part at first
        page, moved = _unbent(page, blank)
        if moved < 4:
            break
    return page if share_found(page, blank < 100) >= _LEAST_PRINT_FOUND else None


def has_corner_marks(image: Grey) -> bool:
    return len(_solid_squares(image)) >= 4


def share_found(page: Grey, printed: NDArray[np.bool_]) -> float:
    """The share of those pixels at which, or right beside which, the scan is not white."""
    darkest = cv2.erode(page, np.ones((3, 3), np.uint8))
    return float((darkest[printed] < 225).mean()) if printed.any() else 1.0


def _solid_squares(image: Grey) -> Points:
    """The centres of whatever could be a corner mark."""
    side = 13 / 842 * max(image.shape)  # of a mark, if the page fills the image
    core = max(3, int(side / 4)) | 1
    solid = cv2.morphologyEx((image < 140).astype(np.uint8), cv2.MORPH_OPEN, np.ones((core, core), np.uint8))
    centres = []
    for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), sides, _ = cv2.minAreaRect(outline)
        is_square = min(sides) > 0.65 * max(sides) and cv2.contourArea(outline) > 0.85 * sides[0] * sides[1]
        if is_square and 0.35 * side < max(sides) < 1.6 * side and solid[int(y), int(x)]:
            centres.append((x, y, np.sqrt(sides[0] * sides[1])))
    found = np.array(centres, np.float32).reshape(-1, 3)
    # The eyes of a page code are solid squares too, but are less than half as large.
    third_largest = np.sort(found[:, 2])[-3:].min(initial=np.inf)
    return found[found[:, 2] > 0.6 * third_largest, :2]


def _from_code(corners: Points, squares: Points, layout: Layout) -> Iterator[cv2.typing.MatLike]:
    """Guesses at the transform from scan to print. A code says roughly where the corner marks are.

    Some guesses use only three marks, since one may be torn off or under a staple.
    """
    marks = _centres(layout.marks)
    if len(squares) < 3:
        return
    for place in layout.codes:
        rough = cv2.estimateAffinePartial2D(_corners(place), corners, ransacReprojThreshold=50)[0]
        expected = cv2.transform(marks[None], rough)[0]
        nearest = [np.argsort(np.linalg.norm(squares - mark, axis=1))[:2].tolist() for mark in expected]
        for chosen in product(*nearest):
            if len(set(chosen)) == 4:
                yield cv2.getPerspectiveTransform(squares[list(chosen)], marks)
        for lost in range(4):
            kept = [corner for corner in range(4) if corner != lost]
            if len(set(three := [nearest[corner][0] for corner in kept])) == 3:
                yield np.vstack([cv2.getAffineTransform(squares[three], marks[kept]), [0, 0, 1]])


def _from_outermost(squares: Points, layout: Layout, shape: Sequence[int]) -> Iterator[cv2.typing.MatLike]:
    """With no code to say which way is up, each of the four ways is a guess."""
    if len(squares) >= 4 and layout.marks:
        directions = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / np.array(shape[::-1])
        outermost = (squares @ directions.T).argmax(axis=0)
        if len(set(outermost)) == 4:
            for turn in range(4):
                yield cv2.getPerspectiveTransform(squares[np.roll(outermost, turn)], _centres(layout.marks))


def _reduced(image: Grey) -> Grey:
    return cv2.blur(cv2.resize(image, None, fx=1 / _COARSE, fy=1 / _COARSE, interpolation=cv2.INTER_AREA), (3, 3))


def _likeness(small: Grey, small_blank: Grey, guess: cv2.typing.MatLike) -> float:
    reduce = np.diag([1 / _COARSE, 1 / _COARSE, 1])
    laid = cv2.warpPerspective(small, reduce @ guess @ np.linalg.inv(reduce), small_blank.shape[::-1], borderValue=255)
    # The solid marks fit under every guess, so all dark pixels are made equally pale, and the text counts for as much.
    one, other = (np.maximum(each, 225).ravel().astype(np.float32) for each in (laid, small_blank))
    return float(np.corrcoef(one, other)[0, 1]) if one.std() and other.std() else 0.0


def _unbent(page: Grey, blank: Grey) -> tuple[Grey, float]:
    """Follows corners of the print into the scan, and undoes the smooth bend that fits most of them.

    Also gives the most that it moved any of them, in pixels.
    """
    half, half_blank = cv2.pyrDown(page), cv2.pyrDown(blank)
    starts = 2 * cv2.goodFeaturesToTrack(cv2.pyrDown(half_blank), 400, 0.01, 10)
    ends, followed, _ = cv2.calcOpticalFlowPyrLK(half_blank, half, starts, starts.copy(), winSize=(15, 15), maxLevel=2)
    kept = followed.ravel() == 1
    size = np.array(half.shape[::-1])
    terms, shifts = _terms(starts[kept, 0] / size), 2 * (ends - starts)[kept, 0]
    if len(terms) < 2 * terms.shape[1]:
        return page, 0
    # Least squares, again and again, each time with less weight on the corners that the last fit missed.
    weights = np.ones((len(terms), 1))
    for leeway in (8, 4, 2, 1, 1):
        bend = np.linalg.solve(
            terms.T @ (weights * terms) + 0.02 * np.eye(terms.shape[1]), terms.T @ (weights * shifts)
        )
        weights = 1 / (1 + ((terms @ bend - shifts) ** 2).sum(axis=1, keepdims=True) / leeway**2) ** 2
    moved = float(np.abs(terms @ bend).max())
    if moved < 1:
        return page, moved
    steps = (np.arange(48) + 0.5) / 48
    field = (_terms(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)) @ bend).reshape(48, 48, 2)
    sources = cv2.resize(field.astype(np.float32), page.shape[::-1])
    return cv2.remap(page, sources, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP, borderValue=255), moved


def _terms(points: NDArray[np.floating]) -> NDArray[np.floating]:
    """Of a polynomial over the page, at points given as shares of its width and height."""
    x, y = (2 * points - 1).T
    return np.polynomial.legendre.legvander2d(x, y, [_BEND_DEGREE, _BEND_DEGREE])


def _corners(rect: Rect) -> Points:
    unit = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    return np.array((unit * (rect.width, rect.height) + (rect.x, rect.y)) * PIXELS_PER_POINT, np.float32)


def _centres(rects: Sequence[Rect]) -> Points:
    return np.array([_corners(rect).mean(axis=0) - 0.5 for rect in rects], np.float32)
