"""The pages in the files that a scanner or a phone made."""

import hashlib
import math
import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import Image, ImageOps, UnidentifiedImageError

from regquiz.collect.containers import Found, Walk, unreadable_notice
from regquiz.collect.records import Notice
from regquiz.errors import RegquizError
from regquiz.files.reading import MEGABYTE, check_size
from regquiz.files.writing import explaining_write_errors

MAX_FILE_BYTES = 2_000 * MEGABYTE
MAX_PAGES = 20_000  # in one file
MAX_PIXELS = 80_000_000  # A3 at 600 dpi has 70 million
_FORMATS = ("JPEG", "PNG", "TIFF")
_PDF_SIDE = 2339  # the longer side of an A4 page at 200 dpi
_LONGEST_SIDE = 3600  # pixels; enough for two pages side by side


class InputPage(NamedTuple):
    """One page of one file. `id` depends only on the file's contents and the page's number."""

    id: str
    name: str
    path: Path
    position: int  # from 0
    is_pdf: bool


def list_pages(paths: Sequence[Path], scratch: Path, notices: list[Notice]) -> list[InputPage]:
    """Files inside zips are unpacked into `scratch`. Each file that cannot be used gets a notice."""
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise RegquizError(f"{path} is not a file or a folder. Check its name.")
    pages: dict[str, InputPage] = {}
    for path in paths:
        try:
            for file in Walk(path, notices):
                try:
                    for page in _pages(file, scratch):
                        pages.setdefault(page.id, page)
                except RegquizError as error:
                    notices.append(unreadable_notice(file.source, error))
        except RegquizError as error:
            notices.append(unreadable_notice(str(path), error))
    return list(pages.values())


def load(page: InputPage) -> Image.Image:
    """In grey, and no larger than reading needs."""
    with _explaining_errors(page.name):
        if page.is_pdf:
            with closing(pypdfium2.PdfDocument(page.path)) as document:
                sheet = document[page.position]
                for picture in sheet.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
                    _check_pixels(picture.get_px_size(), page.name)
                width, height = sheet.get_size()
                # A wide page may be two pages side by side.
                side = _PDF_SIDE if height > width else _LONGEST_SIDE
                rendered: Image.Image = sheet.render(side / max(width, height), grayscale=True).to_pil()
                return rendered.convert("L")
        with Image.open(page.path, formats=_FORMATS) as image:
            image.seek(page.position)
            _check_pixels(image.size, page.name)
            # A JPEG can be decoded at a reduced size, which is far quicker than reducing it afterwards.
            image.draft("L", (image.width * _PDF_SIDE // max(image.size), image.height * _PDF_SIDE // max(image.size)))
            grey = _grey(ImageOps.exif_transpose(image))
        return grey.reduce(math.ceil(max(grey.size) / _LONGEST_SIDE))


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16 bits a pixel, which `convert` would clip
        return image.convert("I").point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        paper = Image.new("L", image.size, 255)
        paper.paste(with_alpha := image.convert("LA"), mask=with_alpha)
        return paper
    return image.convert("L")


def _pages(file: Found, scratch: Path) -> list[InputPage]:
    check_size(file.size, file.source, MAX_FILE_BYTES)
    is_pdf = b"%PDF-" in file.head(1024)
    with _explaining_errors(file.source), file.opener() as stream:
        if not is_pdf:
            with Image.open(stream, formats=_FORMATS) as image:
                _check_pixels(image.size, file.source)
                # A phone's JPEG may carry a preview or a depth map as a second frame.
                count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        stream.seek(0)
        digest = hashlib.file_digest(stream, "sha256").hexdigest()[:16]  # type: ignore[call-overload]
        path = scratch / digest if file.zip_depth else Path(stream.name)
        if file.zip_depth:
            stream.seek(0)
            with explaining_write_errors(path), path.open("wb") as unpacked:
                shutil.copyfileobj(stream, unpacked)
        if is_pdf:
            with closing(pypdfium2.PdfDocument(path)) as document:
                count = len(document)
    if count > MAX_PAGES:
        raise RegquizError(f"{file.source} has more than {MAX_PAGES:,} pages. Split it, or check that it is right.")
    names = [f"{file.source}, page {number}" for number in range(1, count + 1)] if count > 1 else [file.source]
    return [InputPage(f"{digest}-{index + 1}", name, path, index, is_pdf) for index, name in enumerate(names)]


def _check_pixels(size: tuple[int, int], name: str) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise _too_large(name)


def _too_large(name: str) -> RegquizError:
    return RegquizError(f"{name} has more than {MAX_PIXELS // 10**6} million pixels. Scan it at 200 or 300 dpi.")


@contextmanager
def _explaining_errors(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except RegquizError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except UnidentifiedImageError as error:
        raise RegquizError(f"{name} is not a PDF, TIFF, JPEG or PNG. Save it as one of those.") from error
    except Exception as error:  # Each decoder and decompressor has its own errors.
        cause = str(error).rstrip(".")
        raise RegquizError(f"{name} cannot be read ({cause}). Scan it again, or save it with no password.") from error
