"""Which of a student's submissions counts, and when a person must say."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import takewhile

from msgspec.structs import replace

from regquiz.collect.records import Repeats, filled
from regquiz.collect.times import TimeReader, in_order, read_time
from regquiz.store.entries import Response
from regquiz.store.ledger import Recorded

Submission = Recorded[Response]
_CLOCK_ERROR = timedelta(days=1)  # more than any time zone explains


@dataclass(frozen=True)
class Chosen:
    """`used` made up the `answers`, best claim first. `rivals` lost, and say something else."""

    answers: dict[str, str] = field(default_factory=dict)
    used: Sequence[Submission] = ()
    rivals: Sequence[Submission] = ()


def rankings(times: Sequence[str], repeats: Repeats, read: TimeReader = read_time) -> list[list[int]]:
    """Two rankings of the positions, best claim first: dates such as 1/2 may be read day first or month first.

    The ranking whose winner agrees better with the order given comes first.
    """
    both = [in_order(times, day_first=day_first, read=read) for day_first in (True, False)]
    if repeats == "first":
        return sorted(both, key=lambda ranking: ranking[0])
    return sorted((ranking[::-1] for ranking in both), key=lambda ranking: -ranking[0])


def choose(submissions: Sequence[Submission], repeats: Repeats, *, other_way: bool = False) -> Chosen:
    """A resubmission replaces the whole of an earlier one. Rows of different tables are put together.

    `other_way` reads the dates the less likely way round.
    """
    usual, other = rankings([each.entry.time for each in submissions], repeats)
    ranked = [submissions[at] for at in (other if other_way else usual)]
    ranked.sort(key=lambda each: bool(_fault(each)))  # a faulty one counts only if all are
    used = [each for each in ranked if not _is_replaced(each.entry, [rival.entry for rival in ranked])]
    answers = {box: text for each in reversed(used) for box, text in each.entry.answers.items() if text.strip()}
    rivals = [
        each for each in ranked if any(answers.get(box, "").strip() != text for box, text in filled(each.entry).items())
    ]
    return Chosen(answers, used, rivals)


def beside(picked: Submission, submissions: Sequence[Submission]) -> list[Submission]:
    """What is left once a person has picked one: it, and the rows of other tables that answer other boxes."""

    def fits(other: Response) -> bool:
        apart = other.in_table and picked.entry.in_table and other.origin != picked.entry.origin
        return apart and filled(other).keys().isdisjoint(filled(picked.entry))

    # The person has vouched for it, so neither its file's name nor its date can count against it any more.
    trusted = picked._replace(
        entry=replace(picked.entry, vouched=True, named=()), intake=picked.intake._replace(time="")
    )
    return [trusted, *(each for each in submissions if fits(each.entry))]


def doubt(chosen: Chosen, submissions: Sequence[Submission], repeats: Repeats, shares_paper: bool) -> str:
    """Why the rule alone cannot be trusted to say which counts, if it cannot."""
    if not chosen.rivals:
        return ""
    contenders = [*chosen.used, *chosen.rivals]
    if fault := next(filter(None, map(_fault, contenders)), ""):
        return fault
    if choose(submissions, repeats, other_way=True).answers != chosen.answers:
        return f"Which is {repeats} depends on whether the day or the month is written first."
    for response in (each.entry for each in contenders):
        if any(map(str.isdigit, response.time)) and not any(read_time(response.time, way) for way in (True, False)):
            return f"The time of {response.source} cannot be read."
    if all(each.entry.vouched for each in contenders):
        return ""
    if any(each.entry.in_table and not each.entry.time for each in contenders):
        return "One of the rows may belong to another student."
    if shares_paper:
        return "Others sat the same paper, so one of these may be a classmate's."
    return ""


def _fault(submission: Submission) -> str:
    """Why it should not win against another, if it should not."""
    response = submission.entry
    if response.named and response.student not in response.named:
        return f"The name of {response.source} points to another student."
    if not filled(response):
        return f"{response.source} is blank."
    readings = [each for day_first in (True, False) if (each := read_time(response.time, day_first))]
    if readings and submission.intake.time:
        received = datetime.fromisoformat(submission.intake.time)
        if all(each.replace(tzinfo=each.tzinfo or UTC) > received + _CLOCK_ERROR for each in readings):
            return f"{response.source} is dated {response.time}, after it came in."
    return ""


def _is_replaced(response: Response, ranked: Sequence[Response]) -> bool:
    """Identical submissions stand or fall together, at the rank of the best. A row replaces only its table's rows."""
    origins = {each.origin for each in ranked if _same(each, response)}
    better = takewhile(lambda each: not _same(each, response), ranked)
    return any(not each.in_table or each.origin in origins for each in better)


def _same(one: Response, other: Response) -> bool:
    return one.time == other.time and filled(one) == filled(other)
