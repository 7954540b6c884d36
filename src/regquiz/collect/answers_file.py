"""The JSON file that a paper saves."""

from collections.abc import Set

import msgspec

from regquiz.collect.matching import ClassList
from regquiz.collect.records import Notice, Submission, notice, some_of
from regquiz.errors import RegquizError
from regquiz.files.reading import MEGABYTE, decode

FORMAT = "regquiz-answers"
VERSION = 1
MAX_BYTES = 5 * MEGABYTE


class _Label(msgspec.Struct):
    format: object = None
    version: int = VERSION


class AnswersFile(msgspec.Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    student_id: str
    paper_code: str
    saved_at: str = ""
    answers: dict[str, str]


def looks_like_json(head: bytes) -> bool:
    """Judged by content, because platforms and students rename files."""
    return head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def read_answers_file(
    data: bytes, source: str, students: ClassList, boxes: Set[str], notices: list[Notice]
) -> Submission | None:
    saved = _parse(data, source, notices)
    if saved is None:
        return None
    students.enrol(saved.student_id, saved.paper_code)
    student_id = students.identify({"student_id": saved.student_id}, source, notices)
    if student_id is None or not students.sat_paper(student_id, saved.paper_code, source, notices):
        return None
    if unknown := [repr(box[:80]) for box, text in saved.answers.items() if box not in boxes and text.strip()]:
        what = f"{student_id} has answers under {some_of(unknown)}, which this exam lacks. Only the rest are marked."
        notices.append(notice("unknown_box", source, what, student_id))
    answers = {box: text for box, text in saved.answers.items() if box in boxes}
    return Submission(student_id, answers, source, saved.saved_at[:80])


def _parse(data: bytes, source: str, notices: list[Notice]) -> AnswersFile | None:
    try:
        text = decode(data, "it")
        if FORMAT not in text and not source.lower().endswith(".json"):
            notices.append(notice("ignored", source, "not an answers file.", serious=False))
            return None
        label = msgspec.json.decode(text, type=_Label, strict=False)
        if label.format != FORMAT:
            notices.append(notice("ignored", source, f'not an answers file: it lacks "format": "{FORMAT}".'))
        elif label.version > VERSION:
            what = f"saved in version {label.version} of the answers format. Not marked: upgrade regquiz."
            notices.append(notice("newer_version", source, what))
        else:
            return msgspec.json.decode(text, type=AnswersFile, strict=False)
    except (msgspec.DecodeError, RegquizError, RecursionError) as error:
        what = f"a damaged answers file ({error}). Not marked: ask the student to save it again from the paper."
        notices.append(notice("damaged", source, what))
    return None
