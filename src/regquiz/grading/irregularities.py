"""Telling staff what is irregular in one student's responses, and which of that keeps their total provisional."""

from collections.abc import Mapping, Sequence

from regquiz.collect.records import Notice, NoticeKind, filled, notice, some_of
from regquiz.grading.replay import Crossing, Replay
from regquiz.grading.submissions import Chosen, Submission, doubt
from regquiz.model.exam import Copy, Seat
from regquiz.store.entries import Response


class Irregularities:
    """Those of a finished replay. `doubts` keep the total provisional, and `notices` do not.

    `other_papers` has a seat for each code in the responses that is not the student's own.
    """

    def __init__(self, replay: Replay, copy: Copy, other_papers: Mapping[str, Seat]) -> None:
        self.doubts: list[Notice] = []
        self.notices: list[Notice] = []
        self.unverified: Chosen | None = None  # a choice among submissions that bear nothing but a typed id
        self._replay, self._student, self._repeats = replay, copy.seat.student.id, copy.settings.repeats
        self._shares_paper = copy.seat.paper != self._student or copy.seat.unnamed

        if len(replay.contenders) > 1:
            self._report_repeats()
        if replay.results.files:
            self._report_program_results()
        for source in dict.fromkeys(row.source for row in replay.tables.cut_off.values()):
            what = f"the row of {self._student} stops short. Grade a whole copy, or accept it with `regquiz pick`."
            self.doubts.append(self._notice("cut_off", source, what))
        if replay.crossing:
            self._report_crossing(replay.crossing)
        for record in replay.misfiled.values():
            self._report_misfiled(record.entry, other_papers[record.entry.code])
        if replay.strays:
            keys = some_of([repr(key[:80]) for key in replay.strays])
            what = f"{self._student} has answers under {keys}, which is not on their paper. Only the rest are marked."
            self.notices.append(self._notice("unknown_box", next(iter(replay.strays.values())).entry.origin, what))

    def _report_repeats(self) -> None:
        chosen, submissions, has_unpicked = self._replay.chosen, self._replay.contenders, self._replay.has_unpicked
        if has_unpicked and (why := doubt(chosen, submissions, self._repeats, self._shares_paper)):
            self.doubts.append(undecided(self._student, submissions, why))
            return
        for blank in (each.entry for each in submissions if not filled(each.entry)):
            what = f"it is blank, so another submission of {self._student} counts. Ask whether they meant to send it."
            self.notices.append(self._notice("repeated", blank.source, what))
        kind: NoticeKind = "identical"
        what = "None contradicts another."
        if chosen.rivals:
            counting = chosen.used[0].entry
            kind, what = "repeated", f"The {self._repeats} counts: {counting.source}."
            if has_unpicked and not (counting.vouched or counting.code):
                self.unverified = chosen
        elif any(each.entry.answers != chosen.answers and each.entry.in_table for each in chosen.used[1:]):
            kind, what = "merged", "They are put together."
        self.notices.append(_about_repeats(kind, self._student, submissions, what, serious=False))

    def _report_program_results(self) -> None:
        replay = self._replay
        contests = (each for each in replay.results.contests(replay.chosen.used).values() if each.rivals)
        # The same files usually contend for several boxes, and are reported once.
        by_claims = {tuple(claim.id for claim in (*each.used, *each.rivals)): each for each in contests}
        for chosen in by_claims.values():
            claims = sorted({each.id: each for each in (*chosen.used, *chosen.rivals)}.values())
            if why := doubt(chosen, claims, self._repeats, self._shares_paper):
                self.doubts.append(undecided(self._student, claims, why))
            else:
                what = f"Where their code differs, the {self._repeats} counts: {chosen.used[0].entry.source}."
                self.notices.append(_about_repeats("repeated", self._student, claims, what, serious=False))
        other_boxes = replay.box_names - replay.program_boxes
        if other_boxes and not replay.submissions and other_boxes.isdisjoint(replay.boxes.texts):
            what = f"only the results of programs have come from {self._student}. Ask for their other answers."
            self.notices.append(self._notice("empty", replay.results.files[-1].entry.source, what))

    def _report_crossing(self, crossing: Crossing) -> None:
        earlier, later = crossing
        counting = earlier if later.scanned else later
        what = (
            f"it gives {self._student} other answers than {earlier.source} did. Where they differ,"
            f" {counting.source} counts. Accept that with `regquiz pick DIR {self._student}`, or take one back"
            f" with `regquiz undo DIR NUMBER --student {self._student}`. `regquiz log DIR --student {self._student}`"
            " shows both."
        )
        self.doubts.append(self._notice("conflict", later.source, what))

    def _report_misfiled(self, response: Response, other: Seat) -> None:
        name = f"version {other.version}" if other.version else other.paper
        what = (
            f"these answers of {self._student} are for another paper than theirs ({name}), and are not marked. If they"
            f" sat it, run `regquiz assign DIR {self._student} {other.paper}`. Otherwise correct the id."
        )
        # Nobody else can have a spare's code, so the answers on the student's own paper may be the wrong ones.
        found = self.doubts if other.is_spare else self.notices
        found.append(self._notice("wrong_paper", response.source, what))

    def _notice(self, kind: NoticeKind, source: str, what: str) -> Notice:
        return notice(kind, source, what, self._student)


def unassigned(spare: Seat) -> Notice:
    what = f"it has answers, but no student. Say who sat it with `regquiz assign DIR STUDENT {spare.paper}`."
    return notice("unassigned", spare.paper, what, spare.student.id)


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
