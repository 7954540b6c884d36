"""An author's own image files. Each is wrapped as an SVG figure, so that it is frozen and printed as a plot is."""

import base64
import hashlib
import io
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import msgspec
from msgspec.structs import replace

from regquiz.files.reading import MEGABYTE, read_bytes
from regquiz.model import codec
from regquiz.model.paper import Question
from regquiz.render.markup import SPANS

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
MOST_BYTES = 20 * MEGABYTE
MOST_PIXELS = 1600  # along either side: every paper carries its own copy
_LARGEST = 460  # points along either side, which fits a page
_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
# A plot's name has no dot or slash. Markdown allows <> around the file's name, and a title after it.
_IMAGE = re.compile(
    rf"""{SPANS}|!\[[^\]]*\](?P<target>\(<?(?P<file>[^\n()<>"]*[./][^\n()<>"]*?)>?(?: +"[^"\n]*")?\))""", re.DOTALL
)
_MAY_NAME_A_FILE = re.compile(r"\]\([^\n()]*[./]")


def with_images(question: Question, texts: Iterable[str], folder: Path) -> Question:
    """The files in `folder` that its `texts` show become figures. They lose their names, which could give an answer."""
    found = (match for text in texts if _MAY_NAME_A_FILE.search(text) for match in _IMAGE.finditer(text))
    files = {match["target"]: match["file"] for match in found if match["file"]}
    if not files:
        return question
    # Options, rubrics and feedback can show images too, and the stored form has every text in one place.
    stored, figures = codec.encode(question), dict(question.figures)
    for target, file in files.items():
        svg = _figure(folder, file.strip())
        name = "image-" + hashlib.sha256(svg.encode()).hexdigest()[:12]
        stored = stored.replace(b"]" + msgspec.json.encode(target)[1:-1], f"]({name})".encode())
        figures[name] = svg
    return replace(codec.decode(stored, Question), figures=figures)


def _figure(folder: Path, name: str) -> str:
    if re.match(r"\w{2,}:", name):
        raise ValueError(f"papers work offline, so {name[:80]} cannot be shown. Save it beside the question")
    path = folder / name if (folder / name).is_file() else folder / unquote(name)
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"{name} cannot be shown. Save it as one of {', '.join(SUFFIXES)}")
    if not path.is_file():
        raise ValueError(f"there is no image {path}. Save it there, or correct the name")
    return _wrapped(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _wrapped(path: Path, modified: int) -> str:
    data = read_bytes(path, MOST_BYTES)
    width, height, content = _drawing(data, path) if path.suffix.lower() == ".svg" else _raster(data, path)
    scale = min(1, _LARGEST / max(width, height))
    size = f'width="{scale * width:.2f}pt" height="{scale * height:.2f}pt" viewBox="0 0 {width:g} {height:g}"'
    # White, as plots are, so that black lines on a clear ground show on a dark page.
    ground = f'<rect width="{width:g}" height="{height:g}" fill="#fff"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{ground}{content}</svg>'


def _raster(data: bytes, path: Path) -> tuple[float, float, str]:
    """Saved afresh, which turns a photograph upright and drops its camera's notes."""
    from PIL import Image, ImageOps

    try:
        original = Image.open(io.BytesIO(data))
        picture = ImageOps.exif_transpose(original)
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise ValueError(f"{path} is damaged, too large, or not an image. Save it again as PNG") from None
    width, height = (_POINTS["px"] * side for side in picture.size)
    kind, mode = ("jpeg", "RGB") if original.format in ("JPEG", "MPO") else ("png", "RGBA")
    picture = picture.convert(mode)
    picture.thumbnail((MOST_PIXELS, MOST_PIXELS))
    picture.save(saved := io.BytesIO(), kind, quality=88)
    address = f"data:image/{kind};base64,{base64.b64encode(saved.getvalue()).decode()}"
    return width, height, f'<image width="{width:g}" height="{height:g}" href="{address}"/>'


def _drawing(data: bytes, path: Path) -> tuple[float, float, str]:
    try:
        root = ElementTree.fromstring(data)
        stated = [re.fullmatch(rf"([\d.]+)\s*({'|'.join(_POINTS)})", root.get(key, "")) for key in ("width", "height")]
        sides = [float(each[1]) * _POINTS[each[2]] for each in stated if each]
        if len(sides) < 2:
            sides = [_POINTS["px"] * float(each) for each in root.get("viewBox", "").replace(",", " ").split()[2:]]
        width, height = sides
        if root.tag != "{http://www.w3.org/2000/svg}svg" or not min(sides) > 0:
            raise ValueError
    except (ElementTree.ParseError, ValueError, LookupError):
        raise ValueError(f"{path} is not an SVG drawing that states its size. Save it again, or as PNG") from None
    root.attrib.setdefault("viewBox", f"0 0 {width / _POINTS['px']:g} {height / _POINTS['px']:g}")
    root.attrib.update(width=f"{width:g}", height=f"{height:g}")
    return width, height, ElementTree.tostring(root, "unicode")
