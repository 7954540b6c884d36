"""Printed papers filled in with made-up handwriting, and put through made-up scanners. Distances are in points."""

import io
import random
from dataclasses import dataclass, field

import cv2
import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter

from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import all_layouts, blank_pdf

PIXELS = 200 / 72


def _arc(x, y, across, down, start, end):
    angles = np.radians(np.linspace(start, end, 14))
    return [(x + across * np.cos(angle), y + down * np.sin(angle)) for angle in angles]


# Each character's strokes. A digit is 100 high, and stands on y = 100.
STROKES = {
    "0": [_arc(28, 50, 28, 50, -80, 285)],
    "1": [[(0, 24), (20, 0), (19, 100)]],
    "2": [[*_arc(28, 26, 26, 26, 190, 390), (0, 100), (60, 99)]],
    "3": [_arc(25, 24, 25, 24, 205, 450) + _arc(25, 74, 30, 26, 270, 510)],
    "4": [[(42, 0), (0, 68), (64, 68)], [(46, 4), (45, 100)]],
    "5": [[(54, 0), (10, 0), *_arc(26, 68, 30, 32, 225, 510)]],
    "6": [_arc(46, 66, 46, 66, 272, 175) + _arc(27, 73, 27, 27, 175, -175)],
    "7": [[(0, 1), (58, 0), (20, 100)]],
    "8": [_arc(28, 23, 22, 23, 90, 450), _arc(28, 73, 28, 27, -90, 270)],
    "9": [[*_arc(27, 27, 27, 27, 0, 360), (52, 62), (42, 90), (14, 100)]],
    ".": [_arc(3, 96, 3, 3, 0, 360)],
    ",": [[(8, 90), (8, 101), (0, 117)]],
    "-": [[(0, 54), (42, 53)]],
    "/": [[(50, -8), (0, 110)]],
    "+": [[(0, 54), (50, 54)], [(25, 27), (25, 81)]],
    "(": [_arc(30, 50, 30, 68, 240, 120)],
    ")": [_arc(-15, 50, 30, 68, -60, 60)],
    "=": [[(0, 42), (50, 42)], [(0, 66), (50, 66)]],
    "x": [[(0, 40), (48, 100)], [(48, 40), (0, 100)]],
    "n": [[(0, 42), (0, 100)], [*_arc(22, 66, 22, 24, 180, 360), (44, 100)]],
    "o": [_arc(24, 71, 24, 29, -80, 285)],
    "√": [[(0, 60), (14, 54), (30, 100), (52, -14), (70, -14)]],
}
TICKS = {
    "cross": [[(0, 0), (1, 1)], [(1, 0), (0, 1)]],
    "tick": [[(0.1, 0.5), (0.4, 0.9), (1.2, -0.2)]],
    "fill": [[(0.15 + 0.7 * (step % 2), 0.1 + step / 20) for step in range(17)]],
}


@dataclass
class Hand:
    """`shapes` has several ways of writing each character. `pen` is in pixels, and `shade` runs from 0 for black."""

    shapes: dict = field(default_factory=lambda: {letter: [strokes] for letter, strokes in STROKES.items()})
    height: float = 12
    pen: int = 3
    shade: int = 40
    slant: float = 0.1
    tick: str = "cross"
    rng: random.Random = field(default_factory=lambda: random.Random(0))

    def strokes(self, text):
        """From x = 0, in the units of STROKES."""
        drawn, left = [], 0
        for letter in text:
            if letter == " ":
                left += 45
                continue
            size, lift = self.rng.uniform(0.94, 1.06), self.rng.gauss(0, 3)
            shape = [np.reshape(stroke, (-1, 2)) - (0, 100) for stroke in self.rng.choice(self.shapes[letter])]
            shape = [stroke * size + (left, 100 + lift) for stroke in shape]
            drawn += shape
            left = max(stroke[:, 0].max() for stroke in shape) + self.rng.uniform(16, 28)
        return [stroke @ np.array([(1, 0), (-self.slant, 1)]) for stroke in drawn]


class Booklet:
    """One printed paper. `pages` has an image of each page that has boxes, by its number."""

    def __init__(self, folder, layout, hand=None, document=None, first_page=0):
        """`document` is a print pack's file to take the pages from, for a numbered copy."""
        self.layout, self.hand = layout, hand or Hand()
        sheets = pypdfium2.PdfDocument(document or blank_pdf(folder, layout.id))
        self.pages = {
            number: sheets[first_page + number - 1].render(PIXELS, grayscale=True).to_pil().copy()
            for number, page in enumerate(layout.pages, 1)
            if page.answer_areas
        }
        sheets.close()

    def areas(self, box, kinds=("write", "tick")):
        found = ((number, area) for number, page in enumerate(self.layout.pages, 1) for area in page.areas)
        return [(number, area) for number, area in found if area.box == box and area.kind in kinds]

    def page_of(self, box):
        return self.areas(box)[0][0]

    def answer(self, box, text):
        """Several ticks, or a vector's entries, are parted by "; "."""
        for at, (number, area) in enumerate(self.areas(box)):
            if area.kind == "tick" and area.option in text.split("; "):
                self.tick(number, area.rect)
            elif area.kind == "write" and (entry := text.split("; ")[at]):
                self.write(number, area.rect, self.hand.strokes(entry))

    def write(self, number, rect, strokes, shift=(0, 0)):
        """Small enough to fit the rectangle, before it is moved by `shift`."""
        low, high = np.vstack(strokes).min(axis=0), np.vstack(strokes).max(axis=0)
        room, size = np.array([rect.width, rect.height]), np.maximum(high - low, 1)
        scale = min(self.hand.height / 100, *(0.92 * room / size))
        corner = (rect.x, rect.y) + (room - size * scale) * [self.hand.rng.uniform(0.15, 0.8) for _ in range(2)]
        for stroke in strokes:
            self.line(number, (stroke - low) * scale + corner + shift)

    def tick(self, number, rect, style=None):
        for stroke in TICKS[style or self.hand.tick]:
            shaken = [(x + self.hand.rng.gauss(0, 0.05), y + self.hand.rng.gauss(0, 0.05)) for x, y in stroke]
            self.line(number, np.array(shaken) * (rect.width, rect.height) + (rect.x, rect.y))

    def line(self, number, points):
        canvas, pen = ImageDraw.Draw(self.pages[number]), self.hand.pen
        points = [(x * PIXELS, y * PIXELS) for x, y in points]
        canvas.line(points, fill=self.hand.shade, width=pen, joint="curve")
        for point in (points[0], points[-1]):
            canvas.circle(point, pen / 2, fill=self.hand.shade)


def layouts(root):
    """By the student's id."""
    return {layout.seat: layout for layout in all_layouts(ExamFolder(root))}


def struck_out(strokes):
    left, right = np.vstack(strokes)[:, 0].min(), np.vstack(strokes)[:, 0].max()
    return [*strokes, np.array([(left - 15, 60), (right + 15, 44)])]


def moved(strokes, across=0, down=0, scale=1):
    return [stroke * scale + (across, down) for stroke in strokes]


def copier(page, rng, dpi=200, shrink=1.0):
    """A little askew, soft, grainy and unevenly lit."""
    paper = Image.new("L", page.size, 255)
    page = page.resize([round(side * shrink) for side in page.size], Image.LANCZOS)
    paper.paste(page, [(whole - part) // 2 for whole, part in zip(paper.size, page.size, strict=True)])
    paper = paper.rotate(rng.uniform(-1.2, 1.2), Image.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.6))
    paper = paper.resize([round(side * dpi / 200) for side in paper.size], Image.BILINEAR)
    return _grainy(np.asarray(paper) * np.linspace(rng.uniform(0.85, 1), rng.uniform(0.85, 1), paper.width), rng, 3)


def black_and_white(page, rng, dpi=300):
    return copier(page, rng, dpi).point(lambda shade: 255 if shade > 165 else 0).convert("1")


def phone(page, rng):
    """A curled sheet on a dark desk, seen at an angle, with a shadow across it."""
    width, height = page.size
    across, down = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    curl = rng.uniform(-9, 9) * np.sin(np.pi * across / width) * np.cos(2.5 * down / height)
    sheet = cv2.remap(np.asarray(page), across + 0.5 * curl, down + curl, cv2.INTER_LINEAR, borderValue=255)
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])
    seen = corners * (1700, 2400) + (250, 280) + [(rng.uniform(-130, 130), rng.uniform(-130, 130)) for _ in corners]
    view = cv2.getPerspectiveTransform(np.float32(corners * page.size), np.float32(seen))
    photo = cv2.GaussianBlur(cv2.warpPerspective(sheet, view, (2200, 2950), borderValue=70), (0, 0), 0.9)
    edge = np.add.outer(np.linspace(-1, 1, 2950), np.linspace(-1, 1, 2200)) + rng.uniform(-0.5, 0.5)
    return _grainy(photo * (0.72 + 0.17 * np.tanh(5 * edge)), rng, 3)


def _grainy(shades, rng, grain):
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(shades.shape, np.float32)
    return Image.fromarray((shades + grain * noise).clip(0, 255).astype(np.uint8))


def save_pdf(path, images):
    """One image at a time, so that any number fit in memory."""
    document = pypdfium2.PdfDocument.new()
    for image in images:
        stream = io.BytesIO()
        image.save(
            stream, "PDF", resolution=72 * max(image.size) / 842, **({"quality": 60} if image.mode != "1" else {})
        )
        document.import_pages(pypdfium2.PdfDocument(stream.getvalue()))
    document.save(path)
    return path
