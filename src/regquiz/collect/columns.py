"""What each column of a table of responses holds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from regquiz.collect.identity import ID_KINDS, column_kind, identity_columns
from regquiz.files.tables import Row, heading_key
from regquiz.model.numbering import read_number

# Each tuple is in order of preference.
_TIME = (
    *("completiontime", "completed", "submissiontime", "submittedat", "submitted", "savedat", "timestamp"),
    *("zeitstempel", "horodateur", "marcatemporal", "datetime", "date", "time"),
)
_CODE = ("papercode", "code", "paper", "version")
_BOX = ("box", "part", "question", "questionid", "item")
_ANSWER = ("answer", "typed", "response")

_MARKING = re.compile(r"^(?:points|feedback)\s+[-–]\s|\[(?:score|feedback)\]$|^[\d.,]+$", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r"(?:total)?(?:score|points)|(?:quiz)?feedback|starttime|lastmodifiedtime|gradepostedtime|started(?:on)?|state"
    r"|status|timetaken|duration|grade\d*|attempt|n(?:in)?correct|section(?:sis)?id|institution|department|groups?"
    r"|room|version|marker|(?:question|rightanswer)\d+"
)
_ASKS_FOR_ID = re.compile(r"\bstudent[\s_-]*(?:id|number)\b", re.IGNORECASE)
_TAG = re.compile(r"\[([^\[\]]+)\]")
_DOTTED_WORD = re.compile(r"(?<![\w-])[\w-]+(?:\.[\w-]+)+")


class BoxNames:
    """Finds the answer box that a heading refers to: its name, or else its number on the paper."""

    def __init__(self, boxes: Sequence[str]) -> None:
        self._exact = set(boxes)
        self._by_key = defaultdict(set)
        for box in boxes:
            self._by_key[_box_key(box)].add(box)

    def find(self, heading: str) -> str | None:
        heading = heading.strip()
        if heading in self._exact:
            return heading
        if _MARKING.search(heading):
            return None
        # Only the first name counts: a question's text may go on to mention an earlier box.
        tags = _TAG.findall(heading)
        dotted = [tag for tag in tags if _DOTTED_WORD.search(tag)] or tags or _DOTTED_WORD.findall(heading)
        spellings = [heading, *dotted[:1]]
        if len(tags) > 1:  # A grid in Google Forms: "[question.part] Title [row]".
            spellings.append(f"{dotted[0]}.{tags[-1]}")
        for spelling in spellings:
            fits = {spelling} & self._exact or self._by_key.get(_box_key(spelling), set())
            if len(fits) == 1:
                return next(iter(fits))
        # A bare 9 or Q9 is as likely to head a column of marks.
        numbers = (read_number(spelling) for spelling in [heading, *tags[:1]])
        return next((number for number in numbers if number and not number.isdigit()), None)


@dataclass(frozen=True)
class Layout:
    identity: dict[str, int]  # By kind, best first.
    time: int | None
    code: int | None
    attempt: int | None
    boxes: dict[int, str]  # A wide table's answer columns.
    numbered: dict[int, int]  # Moodle's "Response 1", and the "Question 1" whose cells name its box.
    box_names: list[int]  # A long table's columns that name the box ...
    answer: int | None  # ... and the one that holds the answer.
    unrecognised: list[int]
    dash_is_blank: bool

    @property
    def is_long(self) -> bool:
        return not self.boxes and bool(self.box_names) and self.answer is not None

    @property
    def has_answers(self) -> bool:
        return bool(self.boxes or self.numbered) or self.is_long


def read_layout(header: Row, names: BoxNames) -> Layout:
    boxes = {column: box for column, heading in enumerate(header.cells) if (box := names.find(heading))}
    others = {column: heading.strip() for column, heading in enumerate(header.cells) if column not in boxes}
    others = {column: heading for column, heading in others.items() if not _MARKING.search(heading)}
    keys = {heading_key(heading): column for column, heading in reversed(others.items())}

    def columns_for(wanted: Sequence[str]) -> list[int]:
        return [keys[key] for key in wanted if key in keys]

    def first(wanted: Sequence[str]) -> int | None:
        return next(iter(columns_for(wanted)), None)

    identity = read_identity(header, others)
    numbered = {
        column: keys[question]
        for key, column in keys.items()
        if re.fullmatch(r"response\d+", key) and (question := key.replace("response", "question")) in keys
    }
    known = {*identity.values(), *numbered, *columns_for(_TIME), first(_CODE)}
    return Layout(
        identity=identity,
        time=first(_TIME),
        code=first(_CODE),
        attempt=keys.get("attempt"),
        boxes=boxes,
        numbered=numbered,
        box_names=columns_for(_BOX),
        answer=first(_ANSWER),
        unrecognised=[
            column
            for column, heading in others.items()
            if column not in known and not column_kind(heading) and not _BOOKKEEPING.fullmatch(heading_key(heading))
        ],
        dash_is_blank="completed" in keys,  # Moodle writes a dash for no response.
    )


def read_identity(header: Row, questions: dict[int, str] | None = None) -> dict[str, int]:
    """The columns that say who a row is about, by kind and best first. A form's `questions` may ask."""
    found = identity_columns(header)
    from_microsoft_forms = not {"starttime", "completiontime"}.isdisjoint(map(heading_key, header.cells))
    for column, heading in (questions or {}).items():
        if _ASKS_FOR_ID.search(heading):
            found.setdefault("student_id", column)
    identity = {kind: found[kind] for kind in ID_KINDS if kind in found}
    # Microsoft Forms numbers its rows under "ID", as do other tools; response 7 is not student 007.
    if from_microsoft_forms or identity.keys() & {"student_id", "sis_user_id", "id_number"}:
        identity.pop("id", None)
    return identity


def _box_key(name: str) -> str:
    """R and other tools rewrite the hyphens and dots in a heading."""
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))
