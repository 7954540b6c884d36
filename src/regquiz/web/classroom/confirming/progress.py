"""How far each student's paper script has got. Pages about the whole class are made from these summaries alone."""

import time
from collections import defaultdict
from typing import NamedTuple

from regquiz.course.assessment import Assessment, Standing
from regquiz.scanning.lookup import pages_of
from regquiz.scanning.problems import ScriptProblems, script_problems
from regquiz.scanning.readings import reading_rows
from regquiz.web.classroom.confirming.saving import audit_tally


class PaperProgress(NamedTuple):
    """`to_confirm` and `automatic` have the number of each scanned box, by its name. Written answers are left out."""

    to_confirm: dict[str, str]
    automatic: dict[str, str]  # their readings stand, and no person has looked at them
    audited: int
    corrected: int  # of those audited
    unsure: int  # how many boxes wait, including those that have not been scanned
    has_answers: bool
    pages: list[tuple[int, str]]  # the number and id of each scan that counts, in order
    problems: ScriptProblems


def class_progress(exam: Assessment) -> list[tuple[Standing, PaperProgress]]:
    return [(standing, exam.summary(paper_progress, standing)) for standing in exam.standings(time.time())]


def paper_progress(exam: Assessment, standing: Standing) -> PaperProgress:
    seat, sitting, script = standing.seat, exam.sitting, exam.script(standing)
    pages, file = pages_of(sitting, seat), sitting.file(seat)
    written = {part.id for part in script.parts.values() if part.part.key.needs_marker}
    statuses = defaultdict(set)
    for row in reading_rows(exam.folder, exam.copy(seat).paper, pages, file, script):
        if row.box not in written:
            statuses[row.box].add(row.status)
    automatic = [box for box, found in statuses.items() if found == {"read"} and box not in script.unsure]
    audited, corrected = audit_tally(file)
    return PaperProgress(
        to_confirm={box: script.numbers[box] for box in statuses if box in script.unsure},
        automatic={box: script.numbers[box] for box in automatic},
        audited=audited,
        corrected=corrected,
        unsure=len(script.unsure),
        has_answers=script.total.status not in ("absent", "trial"),
        pages=sorted(((page.code.page, page.id) for page in pages if page.code), key=lambda page: page[0]),
        problems=script_problems(sitting, seat, pages),
    )
