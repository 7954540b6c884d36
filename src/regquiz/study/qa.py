"""Exam-style questions at 2, 5 and 10 marks, each with its model answer and mark scheme."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path

from regquiz.authoring.bank import Bank
from regquiz.authoring.conventions import GivenConvention
from regquiz.authoring.drawing import Drawer, seed_or_new
from regquiz.errors import RegquizError
from regquiz.exams.blueprint import is_written
from regquiz.exams.composer import with_marks
from regquiz.model.paper import Question
from regquiz.study.booklet import Booklet, document_output, require_count
from regquiz.study.dealing import Dealer, topic_rank
from regquiz.study.withholding import for_revision

QA_PURPOSE = "question-and-answer booklet"

SIZES = (2, 5, 10)
_MARK_STEPS = [Fraction(1, 2)]  # A question's marks are shared among its parts in halves, as an examiner would.
# For each size, the least and most marks of a calculation that may be rescaled to it.
_RESCALED_FROM = {2: (2, 2), 5: (4, 6), 10: (7, 12)}


def questions_and_answers(
    *,
    topics: Iterable[str] = (),
    marks: int | Iterable[int] = (),
    count: int = 9,
    seed: str,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention = "default",
) -> Booklet:
    require_count(count)
    asked = {marks} if isinstance(marks, int) else set(marks)
    if unknown := asked - set(SIZES):
        raise RegquizError(f"questions carry 2, 5 or 10 marks, not {min(unknown)!r}.")
    bank, dealer = Bank(banks, convention), Dealer("qa", seed)
    families = dealer.shuffled(for_revision(bank, bank.in_topics(topics)))
    written = [family for family in families if is_written(family)]
    worked = [family for family in families if family.about.mode in ("hand", "derive") and family not in written]
    size_of = cache(lambda family: _size(dealer.drawer(family)))

    def deal(size: int, turn: int) -> Question | None:
        """Even turns prefer a written question, and odd turns a calculation."""
        question = dealer.deal(worked + written if turn % 2 else written + worked, lambda each: size_of(each) == size)
        if question is None and turn == 0 and asked:
            raise RegquizError(f"no question on those topics suits {size} marks. Add a topic, or ask for other marks.")
        return question and with_marks(question, Fraction(size), _MARK_STEPS)

    dealt = (deal(size, turn) for turn in range(count) for size in sorted(asked or SIZES))
    questions = list(islice(filter(None, dealt), count))
    if not questions:
        raise RegquizError("those topics have no written question or calculation near 2, 5 or 10 marks. Add a topic.")
    questions.sort(key=lambda question: (question.marks, topic_rank(question.topic)))
    return Booklet("qa", seed, questions, count)


def qa(
    out: str | Path,
    *,
    topics: Iterable[str] = (),
    marks: int | Iterable[int] = (),
    count: int = 9,
    seed: str | int | None = None,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention = "default",
    force: bool = False,
) -> str:
    """Write exam-style questions with model answers and mark schemes. Returns the seed that reproduces them."""
    output, seed = document_output(out, QA_PURPOSE, force), seed_or_new(seed)
    booklet = questions_and_answers(
        topics=topics, marks=marks, count=count, seed=seed, banks=banks, convention=convention
    )
    booklet.save(output)
    return seed


def _size(drawer: Drawer) -> int | None:
    """The size at which a family is asked, or None if it suits none. A rubric is never rescaled."""
    marks = drawer.study(0, figures=False).question.marks
    if is_written(drawer.family):
        return int(marks) if marks in SIZES else None
    return next((size for size, (least, most) in _RESCALED_FROM.items() if least <= marks <= most), None)
