"""The PP-OCR text recogniser, with its 18,000 characters folded onto those that numbers are written in."""

from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

ALPHABET = "0123456789.-/"
LINE_HEIGHT = 48  # pixels
_MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
# Its other characters that count in full as one of ALPHABET, and those that count a little.
_SPELLINGS = {".": ",·。，、", "-": "—–−一_~－"}
_LOOKALIKES = {"0": "OoD〇○°Q", "1": "lI|i∧Λʌ!", "2": "Zz", "5": "Ss", "6": "bG", "8": "B", "9": "gq"}
_LOOKALIKE_WEIGHT = 0.1
# These turn a number into a formula or a remark, and are seldom a badly written digit.
_SIGNS = "+=×*%()[]√π≈÷±²³∞?;eExX"

Floats = NDArray[np.float32]


class Frames(NamedTuple):
    """What the recogniser makes of each narrow slice of a line, from left to right."""

    chances: NDArray[np.float64]  # of nothing, then of each of ALPHABET, if the line is taken to be a number
    foreign: Floats  # the chance of any character outside ALPHABET
    unlike: Floats  # of one that does not even resemble those
    signs: Floats  # of one that would make the line a formula or a remark


def recognise(line: Floats) -> Frames:
    """`line` is LINE_HEIGHT pixels high, with ink as 1 and paper as 0."""
    session, used, folding = _model()
    picture = np.repeat((1 - 2 * line)[None, None], 3, axis=1)
    folded = session.run(None, {"x": picture})[0][0][:, used] @ folding
    chances, (proper, lookalike, signs) = folded[:, :-3].astype(float) + 1e-12, folded[:, -3:].T
    # Where it sees a letter there is still something written: that share goes to the digits that it rates next.
    written = np.maximum(1 - chances[:, :1], 1e-9)
    chances[:, 1:] *= written / chances[:, 1:].sum(axis=1, keepdims=True)
    return Frames(chances, 1 - proper, 1 - proper - lookalike, signs)


@cache
def _model() -> tuple[onnxruntime.InferenceSession, NDArray[np.intp], Floats]:
    """The network, which of its outputs matter, and how they add up to the columns that `recognise` unpacks."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # each core has a process of its own
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    path = distribution("rapidocr").locate_file(_MODEL)
    session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    characters = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    # The columns are nothing, each of ALPHABET, and then these three totals.
    proper, lookalike, signs = range(1 + len(ALPHABET), 4 + len(ALPHABET))
    folding = np.zeros((len(characters), signs + 1), np.float32)

    def rows(spellings: str) -> list[int]:
        return [row for row, character in enumerate(characters) if character and character in spellings]

    folding[np.ix_([0, -1], [0, proper])] = 1  # no character, and a space
    for column, character in enumerate(ALPHABET, 1):
        folding[np.ix_(rows(character + _SPELLINGS.get(character, "")), [column, proper])] = 1
        for row in rows(_LOOKALIKES.get(character, "")):
            folding[row, [column, lookalike]] = _LOOKALIKE_WEIGHT, 1
    folding[rows(_SIGNS), signs] = 1
    used = np.flatnonzero(folding.any(axis=1))
    return session, used, folding[used]
