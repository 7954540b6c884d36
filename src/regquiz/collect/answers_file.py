"""The JSON file that a paper saves, and the result file that a starter saves."""

import msgspec

from regquiz.collect.matching import ClassList
from regquiz.collect.records import Notice, notice
from regquiz.errors import RegquizError
from regquiz.files.reading import MEGABYTE, decode
from regquiz.store.entries import Response

FORMAT = "regquiz-answers"
# Version 1 names each box, and version 2 gives its number on the paper. Version 3 can be a result file.
VERSION = 3
MAX_BYTES = 5 * MEGABYTE


class _Envelope(msgspec.Struct):
    """Just enough of any JSON file to tell what it is."""

    format: object = None
    version: int = VERSION
    nbformat: object = None


class AnswersFile(msgspec.Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    student_id: str
    paper_code: str
    saved_at: str = ""
    answers: dict[str, str]
    exercise: str = ""  # only in a result file: the fingerprint of the one question that it answers


def looks_like_json(head: bytes) -> bool:
    """Judged by content, because platforms and students rename files."""
    return head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def read_answers_file(data: bytes, source: str, students: ClassList, notices: list[Notice]) -> Response | None:
    saved = _parse(data, source, notices)
    if saved is None:
        return None
    if saved.exercise and not saved.paper_code:
        what = (
            "its starter did not come with a paper of this build. Not marked: ask for a result from their own starter."
        )
        notices.append(notice("other_exam", source, what))
        return None
    # A table may leave out the paper's code, but an answers file may not: "?" makes it count as another exam's.
    found = students.place({"student_id": saved.student_id}, saved.paper_code or "?", source, notices)
    if found is None:
        return None
    student_id, code = found
    is_result, time = bool(saved.exercise), saved.saved_at[:80]
    return Response(
        saved.answers, source, source, code, whole=not is_result, from_program=is_result, time=time, student=student_id
    )


def _parse(data: bytes, source: str, notices: list[Notice]) -> AnswersFile | None:
    try:
        text = decode(data, "it")
        if FORMAT not in text and not source.lower().endswith(".json"):
            notices.append(notice("ignored", source, "not an answers file.", serious=False))
            return None
        envelope = msgspec.json.decode(text, type=_Envelope, strict=False)
        if envelope.nbformat:
            what = "a notebook is never run. Only the result file that its last cell saves is marked."
            notices.append(notice("ignored", source, what, serious=False))
        elif envelope.format != FORMAT:
            notices.append(notice("ignored", source, f'not an answers file: it lacks "format": "{FORMAT}".'))
        elif envelope.version > VERSION:
            what = f"saved in version {envelope.version} of the answers format. Not marked: upgrade regquiz."
            notices.append(notice("newer_version", source, what))
        else:
            return msgspec.json.decode(text, type=AnswersFile, strict=False)
    except (msgspec.DecodeError, RegquizError, RecursionError) as error:
        what = f"a damaged answers file ({error}). Not marked: ask the student to save it again from the paper."
        notices.append(notice("damaged", source, what))
    return None
