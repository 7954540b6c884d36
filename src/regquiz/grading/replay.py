"""Going through one student's responses in the order in which they came, to find the text that counts in each box."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.collect.records import filled
from regquiz.grading.program_results import ProgramResults
from regquiz.grading.submissions import Chosen, Submission, beside, choose
from regquiz.grading.table_rows import TableRows
from regquiz.model.exam import Copy
from regquiz.model.numbering import Numbering
from regquiz.store.entries import Pick, Response, Trial
from regquiz.store.ledger import Recorded
from regquiz.store.rivals import Rivals


class Crossing(NamedTuple):
    """Two scripts of one student that came by different routes, such as a file and a scan, and that disagree."""

    earlier: Response
    later: Response


class Boxes:
    """What each box holds so far, and where that came from. All are by the box's name."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.set_by: dict[str, int] = {}  # the id of the entry that last set it, which may be a pick
        self.sources: dict[str, Recorded[Response]] = {}  # the response that brought that about
        self.scanned: set[str] = set()  # those that still hold a machine's reading
        self.unsure: dict[str, str] = {}
        self.alternatives: dict[str, tuple[Rivals, ...]] = {}

    def fill(self, cells: Mapping[str, str], entry_id: int, source: Recorded[Response]) -> None:
        self.texts |= cells
        for box in cells:
            self.set_by[box], self.sources[box] = entry_id, source
            self.scanned.discard(box)
            self.unsure.pop(box, None)
            self.alternatives.pop(box, None)


class Replay:
    """Give it each entry in turn. It also records whatever is irregular, which `irregularities.py` puts into words.

    `other_codes` are the codes of papers that are not this student's.
    """

    def __init__(self, copy: Copy, other_codes: Collection[str]) -> None:
        parts = [(question, part) for question in copy.paper.questions for part in question.parts]
        self.box_names = {box for question, part in parts for box in question.boxes(part)}
        self.program_boxes = {question.part_id(part) for question, part in parts if part.key.call}
        self._numbering, self._repeats, self._other_codes = Numbering(copy.paper), copy.settings.repeats, other_codes

        self.boxes = Boxes()
        self.present = self.is_trial = False
        self.awaited: set[str] = set()  # the boxes on pages that had yet to be scanned
        self.tables = TableRows(self._numbering)
        self.results = ProgramResults(self._repeats)
        self.chosen = Chosen()  # among the contenders
        self._submissions: dict[object, Submission] = {}  # by what tells that one has been given again
        self._contender_ids: list[int] = []
        self._handed_in: dict[str, str] = {}  # what the chosen submissions and program results say together

        self.has_unpicked = False  # whether a submission has come in since a person last picked
        self.crossing: Crossing | None = None
        self.misfiled: dict[str, Recorded[Response]] = {}  # answers to another paper, by their origin
        self.strays: dict[str, Recorded[Response]] = {}  # by each heading that is no box of this paper

    @property
    def submissions(self) -> list[Submission]:
        """With their answers by box name, and with any corrections."""
        return list(self._submissions.values())

    @property
    def contenders(self) -> list[Submission]:
        """The submissions that no pick has ruled out."""
        return [each for each in self._submissions.values() if each.id in self._contender_ids]

    def try_out(self, trial: Trial) -> None:
        self.boxes.texts = self._by_box(trial.answers)
        self.present = self.is_trial = True

    def receive(self, record: Recorded[Response]) -> None:
        response = record.entry
        if response.code in self._other_codes:
            self.misfiled[response.origin] = record
            return
        self.present = True
        self._forget_corrected_faults(record)
        self.strays |= {key: record for key in filled(response) if self._numbering.name(key) not in self.box_names}
        cells = self._by_box(response.answers)
        if response.in_table:
            self._receive_row(record, cells)
        elif response.from_program:
            own = {box: text for box, text in cells.items() if box in self.program_boxes}
            self.results.add(_with_answers(record, own))
            self._choose(record.id, record)
        elif response.whole:
            self._submit((response.time, *sorted(filled(response).items())), record, cells)
        else:
            self._receive_cells(record, cells)

    def pick(self, entry_id: int, pick: Pick) -> None:
        """A pick of a response that has since been undone chooses nothing."""
        self.crossing = None
        for each in (*self.results.files, *self.submissions):
            if each.id == pick.response:
                self.results.pick(each)
                self._choose(entry_id, each)
        identity = next((key for key, each in self._submissions.items() if each.id == pick.response), None)
        if identity is not None:
            picked, *others = beside(self._submissions[identity], self.contenders)
            self._submissions[identity] = picked
            self._contender_ids = [each.id for each in (picked, *others)]
            self._choose(entry_id, picked)
        if identity is not None or not pick.response:
            self.tables.cut_off, self.misfiled, self.has_unpicked = {}, {}, False

    def _by_box(self, answers: Mapping[str, str]) -> dict[str, str]:
        """Without what is not on this paper. Where a box is there twice, by name and number, a filled one wins."""
        cells: dict[str, str] = {}
        for key, text in answers.items():
            box = self._numbering.name(key)
            if box in self.box_names and (text.strip() or not cells.get(box)):
                cells[box] = text
        return cells

    def _forget_corrected_faults(self, record: Recorded[Response]) -> None:
        """A file that is given again replaces what it said before. Two rows that came in together do not."""
        for faults in (self.misfiled, self.strays):
            for key, old in list(faults.items()):
                if old.entry.origin == record.entry.origin and old.intake.number != record.intake.number:
                    del faults[key]

    def _receive_cells(self, record: Recorded[Response], cells: dict[str, str]) -> None:
        """From a scan, a save on the class site, or staff who type an answer in."""
        response, boxes = record.entry, self.boxes
        if response.scanned or record.intake.channel == "student":
            self._compare_routes(record, cells, lambda source: _is_another_script(source, record))
        cells = dict.fromkeys(response.unsure, "") | cells
        if response.scanned:
            cells = {box: text for box, text in cells.items() if box in boxes.scanned or box not in boxes.texts}
        boxes.fill(cells, record.id, record)
        if response.scanned:
            boxes.scanned.update(cells)
        boxes.unsure |= {box: why for box, why in response.unsure.items() if box in cells}
        boxes.alternatives |= {box: each for box, each in response.alternatives.items() if box in cells}
        self.awaited.update(response.awaited)

    def _receive_row(self, record: Recorded[Response], cells: dict[str, str]) -> None:
        row = record.entry
        changed, ordinal = self.tables.add(record, cells)
        if row.whole:
            self._submit((row.time or row.origin, ordinal), record, changed)
        else:
            self.boxes.fill(changed, record.id, record)

    def _submit(self, identity: object, record: Submission, cells: dict[str, str]) -> None:
        """A submission whose `identity` is known already has been given again, and `cells` correct it."""
        if known := self._submissions.get(identity):
            self._submissions[identity] = _with_answers(known, known.entry.answers | cells)
        else:
            given = self._by_box(record.entry.answers) | cells
            self._submissions[identity] = _with_answers(record, given)
            if not self._contender_ids:  # any later one is a resubmission, for which there is a rule
                self._compare_routes(record, given, lambda source: not source.entry.from_program)
            self._contender_ids.append(record.id)
            self.has_unpicked = True
        self._choose(record.id, record)

    def _compare_routes(
        self, record: Recorded[Response], cells: Mapping[str, str], is_rival: Callable[[Recorded[Response]], bool]
    ) -> None:
        """No rule can choose between two whole scripts that came by different routes. One may be a classmate's."""
        for box, text in cells.items():
            held, source = self.boxes.texts.get(box, "").strip(), self.boxes.sources.get(box)
            if source and held and text.strip() not in ("", held) and is_rival(source):
                self.crossing = Crossing(source.entry, record.entry)

    def _choose(self, entry_id: int, cause: Recorded[Response]) -> None:
        """Only the boxes that the choice changes are set, so a correction outlasts a resubmission that leaves it."""
        self.chosen = choose(self.contenders, self._repeats) if self._contender_ids else Chosen()
        results = {box: each.answers[box] for box, each in self.results.contests(self.chosen.used).items()}
        before, after = self._handed_in, self.chosen.answers | results
        self._handed_in = after
        changed = {box: after.get(box, "") for box in before | after if before.get(box) != after.get(box)}
        self.boxes.fill(changed, entry_id, cause)


def _with_answers(record: Recorded[Response], answers: dict[str, str]) -> Recorded[Response]:
    return record._replace(entry=replace(record.entry, answers=answers))


def _is_another_script(earlier: Recorded[Response], later: Recorded[Response]) -> bool:
    """Whether the student made `earlier` as a separate script. What staff typed in or confirmed is not one."""
    if earlier.intake.channel == "student":
        return later.intake.channel != "student"
    return earlier.entry.whole and not earlier.entry.from_program
