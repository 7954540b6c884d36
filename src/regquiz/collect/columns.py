"""What each column of a table of responses holds."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from regquiz.collect.identity import column_kind, most
from regquiz.collect.matching import ClassList
from regquiz.collect.naming import PASSED_OVER
from regquiz.collect.times import looks_like_time, read_time, settle_times
from regquiz.collect.whose import Whose, find_whose
from regquiz.files.tables import Row, heading_key
from regquiz.model.numbering import printed_number

# Each tuple is in order of preference.
_TIME = (
    *("completiontime", "completed", "submissiontime", "submittedat", "submitted", "savedat", "timestamp"),
    *("zeitstempel", "horodateur", "marcatemporal", "datetime", "date", "time"),
)
_CODE = ("papercode", "code", "paper", "version")
_BOX = ("box", "part", "question", "questionid", "item", "frage", "aufgabe", "pregunta", "domanda", "vraag", "questão")
ANSWER = ("answer", "typed", "response", "antwort", "réponse", "respuesta", "risposta", "antwoord", "resposta")
_SAMPLE = 40
# A form's export begins with the response's number, and then has these columns.
_FORM_BEGUN, _FORM_SENT, _FORM_EMAIL = 1, 2, 3

_MARKING = re.compile(r"^(?:points|feedback)\s+[-–]\s|\[(?:score|feedback)\]$|^[\d.,]+$", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r"(?:total)?(?:score|points)|(?:quiz)?feedback|starttime|lastmodifiedtime|gradepostedtime|started(?:on)?|state"
    r"|status|timetaken|duration|grade\d*|attempt|n(?:in)?correct|section(?:sis)?id|institution|department|groups?"
    r"|room|version|marker|(?:question|rightanswer)\d+|endoflineindicator"
)
_NUMBERED = re.compile(r"\D*(\d+)\D*")
_DASH = re.compile(r"\s[-–—]\s")
_TAG = re.compile(r"\[([^\[\]]+)\]")
_DOTTED_WORD = re.compile(r"(?<![\w-])[\w-]+(?:\.[\w-]+)+")


class BoxNames:
    """Finds the answer box that a heading refers to: its name, or else its number on the paper."""

    def __init__(self, boxes: Sequence[str]) -> None:
        self._exact = set(boxes)
        self._by_key = defaultdict(set)
        for box in boxes:
            self._by_key[_box_key(box)].add(box)

    def __len__(self) -> int:
        return len(self._exact)

    def are_in(self, cells: Sequence[str]) -> bool:
        """Whether most of the cells name a box. A number such as 2a does not count, since it may be an answer."""
        return most(self.find(cell) in self._exact for cell in cells)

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
        numbers = (printed_number(spelling) for spelling in [heading, *tags[:1]])
        return next((number for number in numbers if number and not number.isdigit()), None)


@dataclass(frozen=True)
class Columns:
    whose: Whose
    time: int | None
    code: int | None
    attempt: int | None
    boxes: dict[int, str]  # A wide table's answer columns.
    numbered: dict[int, int]  # Moodle's "Response 1", and the "Question 1" whose cells name its box.
    box_names: list[int]  # A long table's columns that name the box ...
    answer: int | None  # ... and the one that holds the answer.
    unrecognised: list[int]
    dash_is_blank: bool
    has_every_box: bool
    chosen: list[str]  # In words, the columns that were found by what they hold.

    @property
    def is_long(self) -> bool:
        return not self.boxes and bool(self.box_names) and self.answer is not None


def has_answers(header: Row, body: Sequence[Row], names: BoxNames) -> bool:
    keys = set(map(heading_key, header.cells))
    is_long = not keys.isdisjoint(_BOX) and not keys.isdisjoint(ANSWER)
    return is_long or bool(_box_columns(header, body, names) or _numbered_columns(header, body, names))


def read_columns(source: str, header: Row, body: Sequence[Row], names: BoxNames, students: ClassList) -> Columns:
    boxes, numbered = _box_columns(header, body, names), _numbered_columns(header, body, names)
    taken = {*boxes, *numbered, *numbered.values(), *_marking_columns(header)}
    others = {at: heading.strip() for at, heading in enumerate(header.cells) if at not in taken}
    others = {at: heading for at, heading in others.items() if not _MARKING.search(heading) and heading != PASSED_OVER}
    keys = {heading_key(heading): column for column, heading in reversed(others.items())}  # The leftmost of each.

    def columns_for(wanted: Sequence[str]) -> list[int]:
        return [keys[key] for key in wanted if key in keys]

    def first(wanted: Sequence[str]) -> int | None:
        return next(iter(columns_for(wanted)), None)

    def holding(test: Callable[[str], bool]) -> list[int]:
        return [at for at in others if most(test(cell) for cell in _sample(body, at) if cell != "-")]

    # A known heading decides. Failing that, a column is known by what it holds.
    times, codes = holding(looks_like_time), holding(students.is_paper_code)
    time = first(_TIME) if columns_for(_TIME) else _handing_in(times, body)
    code = first(_CODE) if columns_for(_CODE) else next(iter(codes), None)
    in_long = [] if boxes else [*columns_for(_BOX), first(ANSWER)]
    known = {*times, *columns_for(_TIME), code}
    free = {
        at: each for at, each in others.items() if at not in known and not _BOOKKEEPING.fullmatch(heading_key(each))
    }
    from_form = _is_from_form(body, times, keys)
    open_to_ids = {at: heading for at, heading in free.items() if at not in in_long}
    whose = find_whose(source, header, body, open_to_ids, students, from_form=from_form)
    known |= {*whose.ids.values(), *whose.names, *whose.counters}
    if from_form and len(body) > 1 and len(set(_sample(body, _FORM_EMAIL))) == 1:
        known.add(_FORM_EMAIL)  # If nobody signed in, every row has the same word for "anonymous" here.
    if numbered:  # Whatever else Moodle's report holds is its own.
        known |= others.keys()
    by_content = {
        "students": [*whose.ids.values(), *whose.names] if whose.by_content else [],
        "times": [] if columns_for(_TIME) or time is None else [time],
        "paper codes": [] if columns_for(_CODE) else codes[:1],
        "the first answer": [at for at in list(numbered)[:1] if heading_key(header.cell(at)) != "response1"],
    }
    return Columns(
        whose=whose,
        time=time,
        code=code,
        attempt=keys.get("attempt"),
        boxes=boxes,
        numbered=numbered,
        box_names=columns_for(_BOX),
        answer=first(ANSWER),
        unrecognised=[at for at, heading in free.items() if at not in known and not column_kind(heading)],
        dash_is_blank=bool(numbered) or "completed" in keys,  # Moodle writes a dash for no response.
        has_every_box=len(set(boxes.values())) >= len(names),
        chosen=[f"{what} from {describe_columns(header, found)}" for what, found in by_content.items() if found],
    )


def _is_from_form(body: Sequence[Row], times: list[int], keys: Mapping[str, int]) -> bool:
    if "starttime" in keys or "completiontime" in keys:
        return True
    is_numbered = all(row.cell(0) == str(number) for number, row in enumerate(body, 1))
    return _FORM_BEGUN in times and (_FORM_SENT in times or is_numbered)


def describe_columns(header: Row, columns: Sequence[int]) -> str:
    return " and ".join(repr(header.cell(at)[:60]) if header.cell(at) else f"column {at + 1}" for at in columns)


def _sample(body: Sequence[Row], column: int) -> list[str]:
    return [cell for row in body[:: 1 + len(body) // _SAMPLE] if (cell := row.cell(column))]


def _box_columns(header: Row, body: Sequence[Row], names: BoxNames) -> dict[int, str]:
    """The box that each heading names.

    A lone name with more names under it is a cell of a long table, not a heading, so then there are none.
    """
    marking = _marking_columns(header)
    boxes = {at: box for at, heading in enumerate(header.cells) if at not in marking and (box := names.find(heading))}
    below = _sample(body, min(boxes)) if len(boxes) == 1 else []
    return {} if len(below) > 1 and most(bool(names.find(cell)) for cell in below) else boxes


def _marking_columns(header: Row) -> set[int]:
    """In any language, a quiz's marks for a question are headed "Points - QUESTION" or "QUESTION [Score]"."""
    headings = [" ".join(heading.split()) for heading in header.cells]
    questions = set(headings) - {""}
    return {
        at
        for at, heading in enumerate(headings)
        if (_DASH.search(heading) and _DASH.split(heading, maxsplit=1)[1] in questions)
        or (heading.endswith("]") and heading.rpartition(" [")[0] in questions)
    }


def _numbered_columns(header: Row, body: Sequence[Row], names: BoxNames) -> dict[int, int]:
    """In any language, Moodle heads a question's text and then its response with the question's number."""
    keys = [heading_key(heading) for heading in header.cells]
    english = {
        at: keys.index(question)
        for at, key in enumerate(keys)
        if re.fullmatch(r"response\d+", key) and (question := key.replace("response", "question")) in keys
    }
    if english or ("question1" in keys and "rightanswer1" in keys):
        return english
    by_number = defaultdict(list)
    for at, heading in enumerate(header.cells):
        if found := _NUMBERED.fullmatch(heading):
            by_number[found[1]].append(at)
    pairs = {same[1]: same[0] for same in by_number.values() if len(same) > 1 and same[1] == same[0] + 1}
    return pairs if any(names.are_in(_sample(body, question)) for question in pairs.values()) else {}


def _handing_in(times: list[int], body: Sequence[Row]) -> int | None:
    """The first column of times, unless the next one has later times: platforms give the start, and then the end."""
    if len(times) < 2 or times[1] != times[0] + 1:
        return next(iter(times), None)
    start, end = times[:2]
    rows = [row for row in body[:_SAMPLE] if looks_like_time(row.cell(start)) and looks_like_time(row.cell(end))]
    settled = settle_times([row.cell(at) for row in rows for at in (start, end)])
    read = [(read_time(text, day_first=True) or datetime.min).replace(tzinfo=None) for text in settled]
    return start if most(begun > ended for begun, ended in zip(read[::2], read[1::2], strict=True)) else end


def _box_key(name: str) -> str:
    """R and other tools rewrite the hyphens and dots in a heading."""
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))
