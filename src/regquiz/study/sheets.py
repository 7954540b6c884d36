"""Revision sheets: notes on what they ask, then fresh questions with their solutions."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import get_args

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.conventions import GivenConvention
from regquiz.authoring.drawing import seed_or_new
from regquiz.authoring.source import Difficulty
from regquiz.errors import RegquizError
from regquiz.exams.blueprint import is_written
from regquiz.exams.exam_file import read_exam_file
from regquiz.model.paper import Question
from regquiz.study.booklet import Booklet, document_output, require_count
from regquiz.study.dealing import Dealer, topic_rank
from regquiz.study.notes import notes_for
from regquiz.study.withholding import for_revision, in_exams_near, is_withheld

SHEET_PURPOSE = "revision sheet"

DIFFICULTIES = get_args(Difficulty)
USUAL_COUNT = 5
# A sheet starts with these: what the penalty is, and then the core skills of ridge, lasso and choosing λ.
BASICS = ("evaluate-objective", "ridge-one-feature", "ridge-or-lasso", "pick-lambda", "compute-sweep", "lasso-zero-set")


def revision_sheet(
    *,
    ids: Sequence[str] = (),
    topics: Iterable[str] = (),
    difficulties: Iterable[str] = (),
    count: int | None = None,
    seed: str,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention | None = None,
    exam: str | Path | None = None,
) -> Booklet:
    """With an `exam` file, it asks that exam's families in its notation, but never draws as an exam does."""
    dealer = Dealer("sheet", seed)
    advice: list[str] = []
    if exam is None:
        bank = Bank(banks, convention or "default")
    else:
        exam_file = read_exam_file(Path(exam))
        bank = Bank([*banks, *exam_file.banks], convention or Path(exam))
        ids, advice = _to_revise_for(bank, dealer, [each for entry in exam_file.questions for each in entry.ids])
    families = dealer.shuffled(_families(bank, ids, topics, difficulties))
    if count is None:
        count = USUAL_COUNT if exam is None else len(families)
    require_count(count)
    questions = _dealt(dealer, families, count)
    questions.sort(key=lambda question: (DIFFICULTIES.index(question.difficulty), topic_rank(question.topic)))
    notes = notes_for(bank, [bank[question.id] for question in questions], seed)
    return Booklet("sheet", seed, questions, count, notes, advice)


def sheet(
    out: str | Path,
    *,
    topics: Iterable[str] = (),
    difficulties: Iterable[str] = (),
    count: int | None = None,
    seed: str | int | None = None,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention | None = None,
    exam: str | Path | None = None,
    force: bool = False,
) -> str:
    """Write a revision sheet, from the basics or to match an `exam` file. Returns the seed that reproduces it."""
    output, seed = document_output(out, SHEET_PURPOSE, force), seed_or_new(seed)
    revision_sheet(
        topics=topics, difficulties=difficulties, count=count, seed=seed, banks=banks, convention=convention, exam=exam
    ).save(output)
    return seed


def _stage(family: Family) -> tuple[bool, ...]:
    """Sorts the basics first, then what is done without a marker or a computer. Hard questions come last."""
    about = family.about
    is_laborious = about.mode == "code" or is_written(family)
    return family.id not in BASICS, about.difficulty == "hard", is_laborious, about.difficulty != "easy"


def _dealt(dealer: Dealer, families: Sequence[Family], count: int) -> list[Question]:
    """Each family once, stage by stage, and then further variants of them all."""
    turns: list[Sequence[Family]] = []  # for each question, the families that it may come from
    for _, group in groupby(sorted(families, key=_stage), _stage):
        stage = list(group)
        turns += [stage] * len(stage)
    turns += [families] * count
    return [question for turn in turns[:count] if (question := dealer.deal(turn))]


def _to_revise_for(bank: Bank, dealer: Dealer, in_exam: Sequence[str]) -> tuple[list[str], list[str]]:
    """The families to revise for an exam, and a line about each that must be withheld and what stands in for it."""
    kept_out, ids, advice = {*in_exam, *in_exams_near(bank)}, [], []
    for family in (bank[each] for each in dict.fromkeys(in_exam)):
        if not is_withheld(family, kept_out):
            ids.append(family.id)
            continue
        others = [
            each
            for each in dealer.shuffled(bank.in_topics([family.topic]))
            if each.id not in (*in_exam, *ids) and not is_withheld(each, kept_out)
        ]
        instead = "its topic has no other question"
        if others:
            nearest = min(others, key=partial(_differences, family))
            ids.append(nearest.id)
            instead = f"{nearest.id} takes its place"
        advice.append(f"{family.id} is left out, since its solution could give the exam away; {instead}.")
    if not ids:
        raise RegquizError(f"no question can go on a sheet for this exam: {' '.join(advice)} Write one by --topic.")
    return ids, advice


def _differences(family: Family, other: Family) -> tuple[bool, bool]:
    """Sorts those of the same mode first, and among them those of the same difficulty."""
    return other.about.mode != family.about.mode, other.about.difficulty != family.about.difficulty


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
