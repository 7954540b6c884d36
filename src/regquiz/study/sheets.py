"""Revision sheets: notes on each topic covered, then fresh questions with their solutions."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import get_args

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.conventions import GivenConvention
from regquiz.authoring.drawing import Drawer, seed_or_new
from regquiz.authoring.source import Difficulty
from regquiz.errors import RegquizError
from regquiz.exams.blueprint import is_written
from regquiz.model.paper import Question
from regquiz.resources import QUESTION_BANK
from regquiz.study.dealing import Booklet, Dealer, document_output, require_count, topic_rank
from regquiz.study.withholding import for_revision

SHEET_PURPOSE = "revision sheet"

DIFFICULTIES = get_args(Difficulty)
_GROUNDWORK = "objective"  # its notes open every sheet, since they set the notation for the rest


def revision_sheet(
    *,
    ids: Sequence[str] = (),
    topics: Iterable[str] = (),
    difficulties: Iterable[str] = (),
    count: int = 10,
    seed: str,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention = "default",
) -> Booklet:
    require_count(count)
    bank, dealer = Bank(banks, convention), Dealer("sheet", seed)
    # Written questions vary least, so they come in only once a topic's others have been used.
    families = sorted(dealer.shuffled(_families(bank, ids, topics, difficulties)), key=is_written)
    questions = [question for _ in range(count) if (question := dealer.deal(families))]
    questions.sort(key=lambda question: (topic_rank(question.topic), DIFFICULTIES.index(question.difficulty)))
    return Booklet("sheet", seed, questions, count, _notes(bank, (question.topic for question in questions), seed))


def sheet(
    out: str | Path,
    *,
    topics: Iterable[str] = (),
    difficulties: Iterable[str] = (),
    count: int = 10,
    seed: str | int | None = None,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention = "default",
    force: bool = False,
) -> str:
    """Write a revision sheet. Returns the seed that reproduces it."""
    output, seed = document_output(out, SHEET_PURPOSE, force), seed_or_new(seed)
    revision_sheet(
        topics=topics, difficulties=difficulties, count=count, seed=seed, banks=banks, convention=convention
    ).save(output)
    return seed


def _families(bank: Bank, ids: Sequence[str], topics: Iterable[str], difficulties: Iterable[str]) -> list[Family]:
    levels = {level.strip().lower() for level in ([difficulties] if isinstance(difficulties, str) else difficulties)}
    if unknown := levels - set(DIFFICULTIES):
        raise RegquizError(f"there is no difficulty {min(unknown)!r}. Choose from: {', '.join(DIFFICULTIES)}.")
    named = [bank[family_id] for family_id in ids]
    families = [
        family
        for family in bank.in_topics(topics)
        if (not named or family in named) and (not levels or family.about.difficulty in levels)
    ]
    if not families:
        raise RegquizError("no question has those topics and difficulties. `regquiz list` shows what there is.")
    return for_revision(bank, families)


def _notes(bank: Bank, topics: Iterable[str], seed: str) -> list[Question]:
    """Each topic's file in _notes/, where it has one. A later bank's notes replace an earlier one's."""
    roots = (QUESTION_BANK, *bank.folders)
    files = [Family(path, root, bank.convention) for root in roots for path in sorted(root.glob("_notes/*.md"))]
    by_topic = {file.id.lower(): file for file in files}
    covered = [topic for topic in dict.fromkeys([_GROUNDWORK, *map(str.lower, topics)]) if topic in by_topic]
    return [Drawer(by_topic[topic], all_stem=True).study(seed).question for topic in covered]
