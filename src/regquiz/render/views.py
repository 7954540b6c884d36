"""What solutions, revision sheets, Q&A and previews say, and in what order. Templates only lay these out."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from regquiz.decimals import marks_text
from regquiz.kinds import Option
from regquiz.model.exam import Copy
from regquiz.model.paper import Part, Question
from regquiz.render.blocks import (
    AnswerBoxes,
    AnswerLine,
    AnswerTable,
    Block,
    Bullets,
    Contents,
    Division,
    Document,
    Folded,
    Frame,
    Heading,
    Hint,
    Label,
    Link,
    ListItem,
    Options,
    Panel,
    Prose,
    Scheme,
    Section,
    SmallPrint,
)
from regquiz.render.wording import marking_notes, marks_phrase, mistake_line

_USING_SHEET = "Work each part before you look at its hint or solution. In print, both are at the back."
_USING_ANSWERS = "Write your own answer first. Then mark it by the scheme: a point counts in any correct wording."


def cover_facts(copy: Copy, to_be_sat: bool = False) -> list[tuple[str, str]]:
    """Whose paper it is, as plain names and values."""
    seat = copy.seat
    facts = [
        ("Name", seat.student.name),
        ("Student id", "" if seat.unnamed else seat.student.id),
        ("Version", seat.version),
        ("Paper code", seat.code),
        ("Time allowed", f"{copy.minutes} minutes" if to_be_sat and copy.minutes else ""),
        ("Marks available", marks_text(copy.paper.marks)),
    ]
    return [(name, value) for name, value in facts if value]


def option_lists(part: Part) -> list[tuple[str, Sequence[Option]]]:
    """Each with any words that introduce it."""
    lists = [("", part.key.offered), ("Items to match:", part.key.to_match)]
    return [(lead, options) for lead, options in lists if options]


def task(part: Part) -> list[Block]:
    """What follows a prompt where there are no boxes to fill in."""
    grid = part.key.grid()
    return [Options(part), *([AnswerTable(grid)] if grid else []), SmallPrint(part.key.how_to_answer())]


def answer(part: Part, leads: bool = False) -> list[Block]:
    """Nothing for a written part, whose solution is its answer."""
    key = part.key
    if key.needs_marker:
        return []
    accepted = key.accepted()
    if grid := key.grid(filled=True):
        return [Label("Answer"), AnswerTable(grid), *([SmallPrint(accepted)] if accepted else [])]
    return [AnswerLine("Answer", key.stated(), accepted, leads)]


def rubric(part: Part) -> Bullets:
    return Bullets([ListItem(text, marks_text(marks)) for marks, text in part.mark_scheme()])


def solution(part: Part, mistakes: bool = True) -> Panel:
    if part.key.needs_marker:
        scheme: list[Block] = [Label("Mark scheme"), rubric(part)] if part.key.criteria else []
        blocks = [Label("Model answer"), *_working(part), *scheme]
    else:
        blocks = [*answer(part, leads=bool(part.solution)), *_working(part)]
    if mistakes and part.mistakes:
        blocks += [Label("Common mistakes"), Bullets([ListItem(mistake_line(part, each)) for each in part.mistakes])]
    return Panel(blocks)


def _working(part: Part) -> Iterator[Block]:
    if part.solution:
        yield Prose(part.solution)
    if explanations := part.key.explanations():
        yield Bullets([ListItem(text) for text in explanations])


def preview(title: str, questions: Sequence[Question], seed: str, solutions: bool) -> Document:
    """Questions as students see them, each part followed by its hint and solution."""

    def body(question: Question, part: Part) -> list[Block]:
        blocks: list[Block] = [AnswerBoxes(part, task(part), room_to_work=not solutions)]
        if solutions:
            blocks += [*([Hint(question, "Hint", part.hint)] if part.hint else []), solution(part)]
        return blocks

    blocks: list[Block] = []
    if len(questions) > 1:
        topics = groupby(sorted(questions, key=lambda question: question.topic), lambda question: question.topic)
        blocks.append(Contents([(topic, [Link(each.id, each.label) for each in group]) for topic, group in topics]))
    for each in questions:
        facts = SmallPrint(f"{each.id} · {each.topic} · {each.mode} · {each.difficulty} · {each.minutes} minutes")
        bodies = {part.name: body(each, part) for part in each.parts}
        blocks.append(Frame(each, None, bodies, [facts], each.label, to_write_on=not solutions))
    return Document(title, f"Seed {seed}", (title, f"Seed {seed}"), blocks)


def revision_sheet(notes: Sequence[Question], questions: Sequence[Question], seed: str, remark: str) -> Document:
    """Notes, then questions. Each hint and solution is both folded under its part and at the back."""

    def body(part: Part) -> list[Block]:
        hint = [Folded("Hint", [Prose(part.hint)])] if part.hint else []
        return [*task(part), *hint, Folded("Solution", [solution(part)])]

    topics = [Section(each, each.title, "", [Prose(each.stem)], f"notes-{at}") for at, each in enumerate(notes, 1)]
    links = [*(Link(topic.title, topic.anchor) for topic in topics), Link("Questions", "questions")]
    asked: list[Block] = [SmallPrint(_USING_SHEET)]
    hints: list[Block] = []
    solutions: list[Block] = []
    for number, question in enumerate(questions, 1):
        asked.append(Frame(question, number, {part.name: body(part) for part in question.parts}))
        worked: list[Block] = []
        for part in question.parts:
            place = f"{number}({question.letter(part.name)})"
            worked += [Heading(place), solution(part)]
            if part.hint:
                hints.append(Hint(question, place, part.hint))
        solutions.append(_section(question, number, worked))

    blocks = [
        *([Contents([("", links)]), *topics] if topics else []),
        Division("Questions", asked, "questions", new_page=bool(topics)),
        *([Division("Hints", hints, new_page=True, at_back=True)] if hints else []),
        Division("Solutions", solutions, new_page=True, at_back=True),
    ]
    about = f"{_extent(questions, seed)} · about {sum(each.minutes for each in questions)} minutes. {remark}"
    return Document("Regularization: revision sheet", about.strip(), ("Revision sheet", f"Seed {seed}"), blocks)


def questions_and_answers(questions: Sequence[Question], seed: str, remark: str) -> Document:
    """Each question whole, then its model answer, then its mark scheme."""
    blocks = [Prose(_USING_ANSWERS), *(_question_and_answer(each, at) for at, each in enumerate(questions, 1))]
    about = f"{_extent(questions, seed)}. {remark}".strip()
    return Document("Regularization: questions and answers", about, ("Questions and answers", f"Seed {seed}"), blocks)


def _question_and_answer(question: Question, number: int) -> Block:
    # A lone part needs no letter. Only a frame offers the data file and starters.
    lettered = len(question.parts) > 1 or bool(question.data) or question.asks_for_code
    model: list[Block] = []
    scheme: list[ListItem] = []
    for part in question.parts:
        letter = f"({question.letter(part.name)})"
        model += [*([Label(letter)] if lettered else []), *_working(part), *answer(part)]
        lead = f"**{letter}** " if lettered else ""
        scheme += [line._replace(text=lead + line.text) for line in _awards(question, part)]
    panel = Panel([Heading("Model answer"), *model, Heading("Mark scheme"), Scheme(("Award for", "Marks"), scheme)])
    answers = Folded("Show the answer", [panel], printed=True)
    bodies = {part.name: [] if part.key.needs_marker else task(part) for part in question.parts}
    if lettered:
        return Frame(question, number, bodies, [answers])
    (part,) = question.parts
    asked = Prose(f"{question.stem}\n\n{part.prompt}".strip())
    return _section(question, number, [asked, *bodies[part.name], answers])


def _awards(question: Question, part: Part) -> Sequence[ListItem]:
    if part.key.needs_marker:
        return rubric(part).lines
    text = "The table above" if part.key.grid() else part.key.stated()
    return [ListItem(text, marks_text(part.marks), marking_notes(question, part))]


def _section(question: Question, number: int, blocks: Sequence[Block]) -> Section:
    return Section(question, f"{number}. {question.title}", marks_phrase(question.marks), blocks)


def _extent(questions: Sequence[Question], seed: str) -> str:
    marks = marks_phrase(sum((question.marks for question in questions), Fraction(0)))
    return f"Seed {seed} · {len(questions)} question{'' if len(questions) == 1 else 's'} · {marks}"
