"""What a student's feedback says about their marks. The protocols name what it needs of grading's records."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol

from regquiz.decimals import marks_text
from regquiz.kinds import Mark
from regquiz.model.paper import Part
from regquiz.render.wording import VERDICTS


class _Total(Protocol):
    status: str
    marks: Fraction | None
    out_of: Fraction
    raw: Fraction
    penalty: Fraction
    penalty_reason: str


class _Amendment(Protocol):
    when: str

    def note(self) -> str: ...


class _MarkedPart(Protocol):
    part: Part
    mark: Mark
    marks: Fraction
    out_of: Fraction
    dropped: object
    amendments: Sequence[_Amendment]


class _Doubt(Protocol):
    kind: str


class _Script(Protocol):
    total: _Total
    queries: Sequence[object]
    doubts: Sequence[_Doubt]


class Banner(NamedTuple):
    """The top of the page, in plain text. `caveat` qualifies a total that is not final."""

    headline: str
    caveat: str
    remarks: Sequence[str]
    shows_questions: bool


class Fact(NamedTuple):
    name: str
    text: str
    form: Literal["typed", "plain", "markdown"] = "plain"


class BoxRow(NamedTuple):
    """`label` is Markdown. `verdict` is for styling, and `result` says it in words."""

    label: str
    typed: str
    read_as: str
    verdict: str
    result: str


class Outcome(NamedTuple):
    """What one part earned. `rows` has one for each box, where there are several."""

    verdict: str
    headline: str
    rows: Sequence[BoxRow]
    facts: Sequence[Fact]
    header: Sequence[str]


def banner(script: _Script) -> Banner:
    total = script.total
    if total.marks is None:
        # No solutions: this student may still have to sit the paper.
        remark = "No answers were found for you, so there is no mark. If you handed some in, tell your instructor."
        return Banner("No submission", "", [remark], shows_questions=False)
    remarks = []
    if total.status == "trial":
        remarks.append("This is a trial of the marking, made from the key. It is not a student’s result.")
    if total.penalty:
        reason = total.penalty_reason.rstrip(".")
        remarks.append(f"Your answers earned {marks_text(total.raw)}, less {marks_text(total.penalty)}: {reason}.")
    if script.queries:
        remarks.append("Some answers are waiting for a marker, and count as nothing for now.")
    doubts = {doubt.kind for doubt in script.doubts}
    if "sitting" in doubts:
        remarks.append("You have not handed in yet.")
    if doubts - {"sitting"}:
        remarks.append("Your instructor has to check what was handed in for you before this is final.")
    caveat = f"({total.status})" if total.status in ("provisional", "trial") else ""
    return Banner(_out_of(total.marks, total.out_of), caveat, remarks, shows_questions=True)


def outcome(marked: _MarkedPart, solutions: bool = True, scanned: bool = False) -> Outcome:
    """Without `solutions`, whatever could point to the key is left out. A `scanned` part was handwritten."""
    mark, rows, facts = marked.mark, [], []
    given = "From the scan" if scanned else "You typed"
    header = ("Box", given, "Read as", "Result")
    if len(mark.boxes) > 1 and mark.verdict != "blank":
        rows = [
            BoxRow(marked.part.key.box_label(at), box.typed, box.read_as, box.verdict, VERDICTS[box.verdict])
            for at, box in enumerate(mark.boxes)
        ]
    elif len(mark.boxes) == 1 and mark.typed.strip():
        facts = [Fact(given, mark.typed, "typed"), Fact("Read as", mark.read_as)]
    if solutions:
        facts += [Fact("Rule", mark.reason), Fact("Why", mark.feedback, "markdown")]
        facts += [Fact("Amended", f"{each.when[:10]}: {each.note()}") for each in marked.amendments]
    elif not (marked.amendments or mark.mistake or marked.part.key.reasons_quote_key):
        facts.append(Fact("Rule", mark.reason))
    facts = [fact for fact in facts if fact.text]
    if marked.dropped:
        return Outcome("blank", "Not counted", rows, facts, header)
    headline = f"{VERDICTS[mark.verdict]}: {_out_of(marked.marks, marked.out_of)}"
    return Outcome(mark.verdict, headline, rows, facts, header)


def _out_of(marks: Fraction, out_of: Fraction) -> str:
    return f"{marks_text(marks)} out of {marks_text(out_of)}"
