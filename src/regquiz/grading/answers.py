"""The answers that count for one student, from everything that has come in for them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from regquiz.collect.records import Notice, NoticeKind, filled, notice, some_of
from regquiz.grading.program_results import ProgramResults
from regquiz.grading.submissions import Chosen, Submission, beside, choose, doubt
from regquiz.grading.table_rows import TableRows
from regquiz.model.exam import Copy, Seat
from regquiz.model.numbering import Numbering
from regquiz.store.entries import PartMarks, Pick, Response, Trial, retracted
from regquiz.store.ledger import Entry, Recorded
from regquiz.store.rivals import Rivals


@dataclass(frozen=True)
class StudentFile:
    """All that one student's marks depend on, beside their paper.

    `entries` are theirs and the whole exam's, oldest first. `other_papers` has a seat for each code that is not theirs.
    """

    seat: Seat
    entries: Sequence[Recorded[Entry]] = ()
    other_papers: Mapping[str, Seat] = field(default_factory=dict)

    @property
    def has_answers(self) -> bool:
        """A trial's row for a spare is nobody's."""
        has_trial = not self.seat.is_spare and any(isinstance(each.entry, Trial) for each in self.entries)
        gone = retracted(self.entries)
        has_marks = any(isinstance(each.entry, PartMarks) and each.id not in gone for each in self.entries)
        return has_trial or has_marks or bool(unretracted(self.entries))


@dataclass
class Answers:
    """By box name. `doubts` keep the total provisional. A student who is not `present` has handed nothing in."""

    texts: dict[str, str] = field(default_factory=dict)
    present: bool = True
    is_trial: bool = False
    unsure: dict[str, str] = field(default_factory=dict)
    alternatives: dict[str, tuple[Rivals, ...]] = field(default_factory=dict)
    set_by: dict[str, int] = field(default_factory=dict)  # the id of the entry that last set each box
    submissions: list[Submission] = field(default_factory=list)
    program_results: list[Submission] = field(default_factory=list)
    doubts: list[Notice] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    unverified: Chosen | None = None  # a choice among submissions that bear nothing but a typed id


def unretracted(entries: Sequence[Recorded[Entry]]) -> list[Recorded[Response]]:
    gone = retracted(entries)
    return [
        Recorded(each.id, each.entry, each.intake)
        for each in entries
        if isinstance(each.entry, Response) and each.id not in gone
    ]


def count_answers(copy: Copy, file: StudentFile) -> Answers:
    responses = {each.id: each for each in unretracted(file.entries)}
    replay = _Replay(copy, file)
    for record in file.entries:
        entry, replay.at = record.entry, record.id
        if record.id in responses:
            replay.receive(responses[record.id])
        elif isinstance(entry, Pick):
            replay.pick(entry.response)
        elif isinstance(entry, Trial):
            replay.answers = Answers(replay.by_box(entry.answers), is_trial=True)
    return replay.finish()


class _Replay:
    """Goes through the responses in the order in which they came. Only what one changes is new."""

    def __init__(self, copy: Copy, file: StudentFile) -> None:
        self.answers = Answers(present=False)
        self.at = 0  # the id of the entry in hand
        self._file, self._student, self._repeats = file, file.seat.student.id, copy.settings.repeats
        self._numbering = Numbering(copy.paper)
        self._boxes = {
            box for question in copy.paper.questions for part in question.parts for box in question.boxes(part)
        }
        self._program_boxes = {
            question.part_id(part) for question in copy.paper.questions for part in question.parts if part.key.call
        }
        self._tables = TableRows(self._numbering)
        self._known: dict[object, Submission] = {}
        self._contenders: list[int] = []
        self._chosen = Chosen()
        self._results = ProgramResults(self._repeats)
        self._handed_in: dict[str, str] = {}  # by the chosen submissions and results together
        self._has_new_claims = False
        self._misfiled: dict[str, Response] = {}
        self._strays: dict[str, str] = {}
        self._scanned: set[str] = set()
        self._awaited: set[str] = set()
        self._setters: dict[str, Submission] = {}  # the response that last set each box
        self._in_hand: Submission | None = None
        self._crossed: tuple[Submission, Submission] | None = None  # two routes that disagree, earlier first

    def by_box(self, answers: Mapping[str, str]) -> dict[str, str]:
        """Without what is not on this paper. Where a box is there twice, by name and number, a filled one wins."""
        named = (
            (self._numbering.name(key), text) for key, text in sorted(answers.items(), key=lambda each: bool(each[1]))
        )
        return {name: text for name, text in named if name and name in self._boxes}

    def receive(self, record: Submission) -> None:
        response = record.entry
        if response.code in self._file.other_papers:
            self._misfiled[response.origin] = response
            return
        self._misfiled.pop(response.origin, None)
        self.answers.present, self._in_hand = True, record
        self._strays = {key: origin for key, origin in self._strays.items() if origin != response.origin}
        self._strays |= {
            key: response.origin for key in filled(response) if self._numbering.name(key) not in self._boxes
        }
        cells = self.by_box(response.answers)
        if response.in_table:
            self._receive_row(record, cells)
        elif response.from_program:
            own = {box: text for box, text in cells.items() if box in self._program_boxes}
            self._results.add(record._replace(entry=replace(response, answers=own)))
            self._choose()
        elif response.whole:
            self._submit((response.time, *sorted(filled(response).items())), record, cells)
        else:
            if response.scanned or record.intake.channel == "student":
                self._compare_routes(cells, lambda setter: _is_students_own(setter, record))
            self._receive_cells(response, cells)

    def _receive_cells(self, response: Response, cells: dict[str, str]) -> None:
        cells = dict.fromkeys(response.unsure, "") | cells
        if response.scanned:
            cells = {box: text for box, text in cells.items() if box in self._scanned or box not in self.answers.texts}
        self._set(cells)
        self._awaited.update(response.awaited)
        self._scanned.update(cells if response.scanned else ())
        self.answers.unsure |= {box: why for box, why in response.unsure.items() if box in cells}
        self.answers.alternatives |= {box: each for box, each in response.alternatives.items() if box in cells}

    def _receive_row(self, record: Submission, cells: dict[str, str]) -> None:
        response, (changed, ordinal) = record.entry, self._tables.add(record, cells)
        if response.whole:
            self._submit((response.time or response.origin, ordinal), record, changed)
        else:
            self._set(changed)

    def _submit(self, identity: object, record: Submission, cells: dict[str, str]) -> None:
        """A submission that is known already is given again, perhaps with corrections."""
        if known := self._known.get(identity):
            self._known[identity] = known._replace(entry=replace(known.entry, answers=known.entry.answers | cells))
        else:
            given = self.by_box(record.entry.answers) | cells
            self._known[identity] = record._replace(entry=replace(record.entry, answers=given))
            self._compare_routes(given, lambda setter: not self._contenders and not setter.entry.from_program)
            self._contenders.append(record.id)
            self._has_new_claims = True
        self._choose()

    def _compare_routes(self, cells: Mapping[str, str], is_rival: Callable[[Submission], bool]) -> None:
        """No rule can choose between two whole scripts that came by different routes. One may be a classmate's."""
        for box, text in cells.items():
            held, setter = self.answers.texts.get(box, "").strip(), self._setters.get(box)
            if setter and self._in_hand and held and text.strip() not in ("", held) and is_rival(setter):
                self._crossed = setter, self._in_hand

    def pick(self, picked: int) -> None:
        self._crossed = None
        for each in (*self._results.files, *self._known.values()):
            if each.id == picked:
                self._results.pick(each)
                self._choose()
        identity = next((key for key, each in self._known.items() if each.id == picked), None)
        if identity is not None:
            kept = beside(self._known[identity], self._submissions())
            self._known[identity], self._contenders = kept[0], [each.id for each in kept]
            self._choose()
        if identity is not None or not picked:
            self._tables.cut_off, self._misfiled, self._has_new_claims = {}, {}, False

    def _submissions(self) -> list[Submission]:
        return [each for each in self._known.values() if each.id in self._contenders]

    def _choose(self) -> None:
        """A correction to a box outlasts a resubmission that leaves that box as it was."""
        self._chosen = choose(self._submissions(), self._repeats) if self._contenders else Chosen()
        results = {box: each.answers[box] for box, each in self._results.contests(self._chosen.used).items()}
        before, after = self._handed_in, self._chosen.answers | results
        self._handed_in = after
        self._set({box: after.get(box, "") for box in before | after if before.get(box) != after.get(box)})

    def _set(self, cells: Mapping[str, str]) -> None:
        self.answers.texts |= cells
        self._scanned -= cells.keys()
        for box in cells:
            self.answers.set_by[box] = self.at
            if self._in_hand:
                self._setters[box] = self._in_hand
            self.answers.unsure.pop(box, None)
            self.answers.alternatives.pop(box, None)

    def finish(self) -> Answers:
        answers, seat = self.answers, self._file.seat
        answers.unsure |= dict.fromkeys(
            sorted(self._awaited - answers.texts.keys()), "It has not been scanned or typed in yet."
        )
        answers.submissions = list(self._known.values())
        if len(self._contenders) > 1:
            self._report_repeats()
        if self._results.files:
            self._report_results()
        for response in {each.source: each for each in self._tables.cut_off.values()}.values():
            what = f"the row of {self._student} stops short. Grade a whole copy, or accept it with `regquiz pick`."
            answers.doubts.append(self._notice("cut_off", response.source, what))
        if self._crossed:
            self._report_crossed(*self._crossed)
        for response in self._misfiled.values():
            self._report_misfiled(response)
        if seat.is_spare and self._file.has_answers:
            what = f"it has answers, but no student. Say who sat it with `regquiz assign DIR STUDENT {seat.paper}`."
            answers.doubts.append(self._notice("unassigned", seat.paper, what))
        if self._strays:
            keys = some_of([repr(key[:80]) for key in self._strays])
            what = f"{self._student} has answers under {keys}, which is not on their paper. Only the rest are marked."
            answers.notices.append(self._notice("unknown_box", next(iter(self._strays.values())), what))
        return answers

    @property
    def _shares_paper(self) -> bool:
        return self._file.seat.paper != self._student or self._file.seat.unnamed

    def _report_results(self) -> None:
        answers = self.answers
        answers.program_results = self._results.files
        contests = (each for each in self._results.contests(self._chosen.used).values() if each.rivals)
        by_claims = {tuple(claim.id for claim in (*each.used, *each.rivals)): each for each in contests}
        for chosen in by_claims.values():
            claims = sorted((*chosen.used, *chosen.rivals), key=lambda each: each.id)
            if why := doubt(chosen, claims, self._repeats, self._shares_paper):
                answers.doubts.append(undecided(self._student, claims, why))
            else:
                what = f"Where their code differs, the {self._repeats} counts: {chosen.used[0].entry.source}."
                answers.notices.append(_about_repeats("repeated", self._student, claims, what, serious=False))
        if (others := self._boxes - self._program_boxes) and not self._known and not others & answers.texts.keys():
            what = f"only the results of programs have come from {self._student}. Ask for their other answers."
            answers.notices.append(self._notice("empty", self._results.files[-1].entry.source, what))

    def _report_repeats(self) -> None:
        chosen, submissions = self._chosen, self._submissions()
        if self._has_new_claims and (why := doubt(chosen, submissions, self._repeats, self._shares_paper)):
            self.answers.doubts.append(undecided(self._student, submissions, why))
            return
        for blank in (each.entry for each in submissions if not filled(each.entry)):
            what = f"it is blank, so another submission of {self._student} counts. Ask whether they meant to send it."
            self.answers.notices.append(self._notice("repeated", blank.source, what))
        kind: NoticeKind = "identical"
        what = "None contradicts another."
        if chosen.rivals:
            kind, what = "repeated", f"The {self._repeats} counts: {chosen.used[0].entry.source}."
            if self._has_new_claims and not (chosen.used[0].entry.vouched or chosen.used[0].entry.code):
                self.answers.unverified = chosen
        elif any(each.entry.answers != chosen.answers and each.entry.in_table for each in chosen.used[1:]):
            kind, what = "merged", "They are put together."
        self.answers.notices.append(_about_repeats(kind, self._student, submissions, what, serious=False))

    def _report_crossed(self, earlier: Submission, later: Submission) -> None:
        counting = earlier if later.entry.scanned else later
        what = (
            f"it gives {self._student} other answers than {earlier.entry.source} did. Where they differ,"
            f" {counting.entry.source} counts. Accept that with `regquiz pick DIR {self._student}`, or take one back"
            f" with `regquiz undo DIR NUMBER --student {self._student}`. `regquiz log DIR --student {self._student}`"
            " shows both."
        )
        self.answers.doubts.append(self._notice("conflict", later.entry.source, what))

    def _report_misfiled(self, response: Response) -> None:
        other = self._file.other_papers[response.code]
        name = f"version {other.version}" if other.version else other.paper
        what = (
            f"these answers of {self._student} are for another paper than theirs ({name}), and are not marked. If they"
            f" sat it, run `regquiz assign DIR {self._student} {other.paper}`. Otherwise correct the id."
        )
        # Nobody else can have a spare's code, so the answers on the student's own paper may be the wrong ones.
        found = self.answers.doubts if other.is_spare else self.answers.notices
        found.append(self._notice("wrong_paper", response.source, what))

    def _notice(self, kind: NoticeKind, source: str, what: str) -> Notice:
        return notice(kind, source, what, self._student)


def _is_students_own(setter: Submission, other: Submission) -> bool:
    """Whether it is another script of the student's, and not what staff typed in or confirmed from the same one."""
    if setter.intake.channel == "student":
        return other.intake.channel != "student"
    return setter.entry.whole and not setter.entry.from_program


def undecided(student_id: str, submissions: Sequence[Submission], why: str) -> Notice:
    advice = f"The total is provisional until you run `regquiz pick DIR {student_id} NUMBER`."
    return _about_repeats("repeated", student_id, submissions, f"{why} {advice}", serious=True)


def _about_repeats(
    kind: NoticeKind, student_id: str, submissions: Sequence[Submission], what: str, *, serious: bool
) -> Notice:
    listed = "; ".join(
        f"number {each.id}, {each.entry.source}" + (f" ({each.entry.time})" if each.entry.time else "")
        for each in submissions
    )
    message = f"{student_id} has {len(submissions)} submissions: {listed}. {what}"
    return Notice(kind, student_id, submissions[-1].entry.source, message, serious)
