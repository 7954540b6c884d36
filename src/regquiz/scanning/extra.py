"""Reading images needs libraries that most users can do without."""

from importlib.util import find_spec

from regquiz.errors import RegquizError

MODULES = ("cv2", "onnxruntime", "pypdfium2", "rapidocr", "zxingcpp")


def require_extra() -> None:
    if not all(map(find_spec, MODULES)):
        raise RegquizError(
            'reading scans needs the extra regquiz[scan]. In your clone of regquiz, run `pip install ".[scan]"`.'
        )
