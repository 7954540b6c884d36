"""What a student's feedback says about their marks. The protocols name what it needs of grading's records."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol

from msgspec.structs import replace

from regquiz.decimals import marks_text
from regquiz.kinds import FULL, NOTHING, Mark
from regquiz.model.paper import Paper, Part
from regquiz.render.wording import VERDICTS

_MOST_ENTRIES = 9


class _Total(Protocol):
    status: str
    marks: Fraction | None
    out_of: Fraction
    raw: Fraction
    penalty: Fraction
    penalty_reason: str


class _Amendment(Protocol):
    when: str
    reason: str
    option: str
    point: str

    def effect(self, part: Part) -> str: ...

    def note(self, part: Part) -> str: ...


class _Award(Protocol):
    credit: Fraction | None
    points: Sequence[Fraction]
    comment: str


class _MarkedPart(Protocol):
    part: Part
    mark: Mark
    marks: Fraction
    out_of: Fraction
    dropped: object
    amendments: Sequence[_Amendment]
    award: _Award | None


class _Doubt(Protocol):
    kind: str


class _Script(Protocol):
    total: _Total
    parts: Mapping[str, _MarkedPart]
    queries: Sequence[object]
    doubts: Sequence[_Doubt]


class Banner(NamedTuple):
    """The top of the page, in plain text. `caveat` qualifies a total that is not final."""

    headline: str
    caveat: str
    remarks: Sequence[str]
    shows_questions: bool


class Loss(NamedTuple):
    """A part that did not earn all of its marks, by its printed number."""

    number: str
    amount: str


class QuestionRow(NamedTuple):
    number: int
    title: str
    score: str
    losses: Sequence[Loss]
    is_full: bool


class Point(NamedTuple):
    """One point of a rubric. `text` is Markdown."""

    text: str
    verdict: str
    result: str
    score: str


class Fact(NamedTuple):
    name: str
    text: str
    form: Literal["typed", "plain", "markdown", "code", "essay"] = "plain"


class BoxRow(NamedTuple):
    """`label` is Markdown. `verdict` is for styling, and `result` says it in words."""

    label: str
    typed: str
    read_as: str
    verdict: str
    result: str


class PartFeedback(NamedTuple):
    """What one part earned. `rows` has one for each of several boxes, or of a vector's entries.

    `solved` is the part whose solution follows. It has no rubric where `points` shows that already.
    """

    verdict: str
    headline: str
    rows: Sequence[BoxRow]
    facts: Sequence[Fact]
    header: Sequence[str]
    points: Sequence[Point]
    solved: Part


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


def by_question(paper: Paper, script: _Script) -> list[QuestionRow]:
    rows = []
    for number, question in enumerate(paper.questions, 1):
        parts = {
            f"{number}{question.letter(each.name)}": script.parts[question.part_id(each)] for each in question.parts
        }
        marks = sum((each.marks for each in parts.values()), NOTHING)
        out_of = sum((each.out_of for each in parts.values()), NOTHING)
        losses = [_loss(printed, each) for printed, each in parts.items() if each.marks < each.out_of]
        score = f"{marks_text(marks)} / {marks_text(out_of)}" if out_of else "Not counted"
        rows.append(QuestionRow(number, question.title, score, losses, is_full=bool(out_of) and not losses))
    return rows


def _loss(number: str, marked: _MarkedPart) -> Loss:
    if marked.mark.verdict == "review":
        return Loss(number, "waiting")
    return Loss(number, f"−{marks_text(marked.out_of - marked.marks)}")


def outcome(marked: _MarkedPart, solutions: bool = True, scanned: bool = False) -> PartFeedback:
    """Without `solutions`, whatever could point to the key is left out. A `scanned` part was handwritten."""
    mark, part = marked.mark, marked.part
    given = "From the scan" if scanned else "You typed"
    header, rows, facts = ("Box", given, "Read as", "Result"), [], []
    if len(mark.boxes) > 1 and mark.verdict != "blank":
        rows = [
            BoxRow(part.key.box_label(at), box.typed, box.read_as, box.verdict, VERDICTS[box.verdict])
            for at, box in enumerate(mark.boxes)
        ]
    elif len(mark.boxes) == 1 and mark.typed.strip():
        facts = _answer(part, mark, given)
        if solutions:
            header, rows = ("Entry", "Yours", "Key", "Result"), _entries(part, mark)
    if solutions or not (marked.amendments or mark.mistake or part.key.reasons_quote_key):
        comment = marked.award.comment.strip() if marked.award else ""
        facts += [Fact("Rule", mark.reason.removesuffix(comment).strip()), Fact("Comment", comment)]
    if solutions:
        facts.append(Fact("Why", mark.feedback, "markdown"))
        notes = [each.note(part) for each in marked.amendments]
        facts = [fact for fact in facts if fact.text not in notes]  # a rule that is an amendment is said once
        facts += [fact for each in marked.amendments for fact in _amended(each, part)]
    points = _points(marked) if solutions else []
    solved = replace(part, key=part.key.with_criteria(())) if points else part
    verdict, headline = mark.verdict, f"{VERDICTS[mark.verdict]}: {_out_of(marked.marks, marked.out_of)}"
    if marked.dropped:
        verdict, headline = "blank", "Not counted"
    return PartFeedback(verdict, headline, rows, [fact for fact in facts if fact.text], header, points, solved)


def _answer(part: Part, mark: Mark, given: str) -> list[Fact]:
    if part.key.needs_marker:
        return [Fact(given, mark.typed, "essay")]
    result, source = part.key.split_source(mark.typed)
    if source:
        return [Fact("Your code", source, "code"), Fact("It gave", result.partition(":")[2].strip(), "typed")]
    return [Fact(given, mark.typed, "typed"), Fact("Read as", mark.read_as)]


def _entries(part: Part, mark: Mark) -> list[BoxRow]:
    """Of a long vector, only those that are out."""
    entries = part.key.entries(mark.boxes[0])
    return [
        BoxRow(each.label, each.given, each.key, *(("correct", "In range") if each.is_right else ("wrong", "Out")))
        for each in entries
        if len(entries) <= _MOST_ENTRIES or not each.is_right
    ]


def _amended(amendment: _Amendment, part: Part) -> list[Fact]:
    day = amendment.when[:10]
    if amendment.option or amendment.point:  # it quotes the question's Markdown, but its reason is plain text
        return [Fact("Amended", f"{day}: {amendment.effect(part)}.", "markdown"), Fact("Because", amendment.reason)]
    return [Fact("Amended", f"{day}: {amendment.note(part)}")]


def _points(marked: _MarkedPart) -> list[Point]:
    """Empty if the marker gave a single figure that does not say which points earned it."""
    scheme, award = marked.part.mark_scheme(), marked.award
    if award is None or not (award.points or award.credit in (NOTHING, FULL)):
        return []
    shares = award.points or [award.credit or NOTHING] * len(scheme)
    points = []
    for share, (value, text) in zip(shares, scheme, strict=True):
        verdict, word = {FULL: ("correct", "Earned"), NOTHING: ("wrong", "Lost")}.get(share, ("partial", "In part"))
        points.append(Point(text, verdict, word, f"{marks_text(share * value)} / {marks_text(value)}"))
    return points


def _out_of(marks: Fraction, out_of: Fraction) -> str:
    return f"{marks_text(marks)} out of {marks_text(out_of)}"
