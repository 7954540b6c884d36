"""The answer form that every site uses. It saves box by box, and the server's copy is what is handed in.

Each edit carries the time at which it was typed, and in each box the latest stands. So an old tab, the Back button
and a browser that was offline can only add to what is saved. Times are seconds since 1970, by the server's clock.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import msgspec
from flask import abort, jsonify, redirect, request
from werkzeug import Response

from regquiz.frozen import Frozen
from regquiz.grading.deadlines import GRACE_SECONDS
from regquiz.model.numbering import Numbering
from regquiz.model.paper import Paper, Question
from regquiz.parsing import DecimalMark, is_blank
from regquiz.web.reading import decoded, is_readable, parts_by_box

_INSTANT = 0.001  # seconds; enough to make one edit later than another


class Edit(Frozen, frozen=True):
    """The whole text of one box, and when it was typed."""

    text: str
    at: float


class _Message(msgspec.Struct):
    """What the page's script sends. With no edits, it only asks for the time and the saved answers."""

    form: str
    edits: dict[str, Edit] = {}
    hand_in: bool = False


@dataclass(frozen=True)
class Posted:
    """What a request brought that is newer than the saved answers, by box name.

    `late` arrived after the form closed, but was typed before, as far as the browser's word can be taken.
    """

    edits: dict[str, Edit]
    late: dict[str, Edit]
    hand_in: bool = False


@dataclass(frozen=True)
class AnswerForm:
    """One person's answers to some questions, as they stand when a request arrives.

    `id` is different for each person and paper. `saved` is by box name; a browser sees only the paper's numbering.
    """

    id: str
    questions: Sequence[Question]
    saved: Mapping[str, Edit]
    page_url: str
    save_url: str
    read_url: str
    deadline: float | None = None
    handed_in: float | None = None
    decimal: DecimalMark = "auto"
    most_characters: ClassVar[int] = 20_000  # in one box

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The paper's own number for each question, part and box."""
        return Numbering(Paper(tuple(self.questions))).numbers

    @cached_property
    def _boxes(self) -> dict[str, str]:
        """The same, for the boxes alone."""
        return {box: self.numbers[box] for box in parts_by_box(self.questions)}

    @cached_property
    def typed(self) -> dict[str, str]:
        return {box: edit.text for box, edit in self.saved.items()}

    @property
    def digests(self) -> dict[str, int]:
        """A plain post sends these back, which tells the boxes that were changed from those merely shown."""
        return {self.numbers[box]: _digest(text) for box, text in self.typed.items() if box in self._boxes}

    def closed(self, now: float) -> bool:
        return self.handed_in is not None or (self.deadline is not None and now > self.deadline + GRACE_SECONDS)

    def empty(self) -> list[str]:
        """The numbers of the boxes with no answer."""
        return [number for box, number in self._boxes.items() if is_blank(self.typed.get(box, ""))]

    def unreadable(self, edits: Mapping[str, Edit] | None = None) -> list[str]:
        """The numbers of the boxes that cannot be read, once any `edits` are made."""
        latest = {**self.saved, **(edits or {})}
        return [
            self.numbers[box]
            for box, part in parts_by_box(self.questions).items()
            if box in latest and not is_readable(part, latest[box].text, self.decimal)
        ]

    def receive(self, now: float) -> Posted:
        """Read the current request. The caller stores the result before replying, with no write since `saved`."""
        message = decoded(_Message) if request.is_json else self._plain_post(now)
        if message.form != self.id:
            abort(409, "This page belongs to another paper, or to someone who has signed out. Reload it.")
        edits = {}
        for box, number in self._boxes.items():
            if edit := message.edits.get(number):
                if len(edit.text) > self.most_characters:
                    abort(400, f"The answer to {number} has more than {self.most_characters} characters. Shorten it.")
                before = self.saved[box].at if box in self.saved else 0
                if edit.at > before:
                    # A browser whose clock ran ahead must not outrank what is typed next.
                    edits[box] = Edit(edit.text, min(edit.at, max(now, before + _INSTANT)))
        if self.closed(now):
            end = min(time for time in (self.handed_in, self.deadline) if time is not None)
            if end == self.deadline:
                # One keystroke as the clock reached zero must not cost all that was typed in that box before it.
                end += GRACE_SECONDS
            return Posted({}, {box: edit for box, edit in edits.items() if edit.at <= end})
        # The script points out unreadable answers before it hands in. Without it, the page has to come back to do so.
        queried = request.form.get("do") == "hand-in" and bool(self.unreadable(edits))
        return Posted(edits, {}, message.hand_in and not queried)

    def _plain_post(self, now: float) -> _Message:
        """What a browser with no script sent. A box is an edit only if it differs from what the page showed."""
        fields = request.form
        try:
            shown = msgspec.json.decode(fields.get("shown", "{}"), type=dict[str, int])
        except msgspec.DecodeError:
            abort(400, "The form was damaged on its way. Reload the page.")
        texts = {number: "; ".join(fields.getlist(number)).replace("\r\n", "\n") for number in self._boxes.values()}
        at = max([now, *(edit.at + _INSTANT for edit in self.saved.values())])
        edits = {number: Edit(text, at) for number, text in texts.items() if _digest(text) != shown.get(number, 0)}
        return _Message(fields.get("form", self.id), edits, fields.get("do") in ("hand-in", "hand-in-anyway"))

    def reply(self, posted: Posted, now: float) -> Response:
        """Acknowledge `posted`, which must be stored by now."""
        if not request.is_json:
            return redirect(self.page_url if posted.hand_in or self.closed(now) else f"{self.page_url}#hand-in", 303)
        return jsonify(self.state(now, posted))

    def state(self, now: float, posted: Posted | None = None) -> dict[str, object]:
        """What the script is told, with the page and in each reply."""
        posted = posted or Posted({}, {})
        latest = {**self.saved, **posted.edits, **posted.late}
        boxes = {
            number: {"text": latest[box].text, "at": latest[box].at}
            for box, number in self._boxes.items()
            if box in latest
        }
        return {"now": now, "deadline": self.deadline, "closed": posted.hand_in or self.closed(now), "boxes": boxes}


def _digest(text: str) -> int:
    """It is zero for an empty box, so `digests` need not list those."""
    return zlib.crc32(text.encode())
