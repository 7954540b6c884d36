"""A Moodle backup (.mbz) of one activity: a finished quiz, with its questions in its own question bank."""

import hashlib
from collections.abc import Callable, Iterable
from itertools import count, islice
from typing import IO, NamedTuple

from regquiz.exports.lms.cloze import cloze_fields
from regquiz.exports.lms.containers import Spool, open_package
from regquiz.exports.lms.moodle import MoodleQuestions
from regquiz.exports.lms.moodle_pages import MoodlePage
from regquiz.exports.lms.pages import LmsPage
from regquiz.exports.lms.tasks import QuizItem
from regquiz.exports.lms.writer import ItemPlace, ItemXml, Quiz, WrittenItem

# Every row of a backup needs a number of its own. Several processes write the items, so each item has its own range.
_VARIANTS_PER_GROUP, _ROWS_PER_ITEM = 10**6, 10**5
_ACTIVITY = "activities/quiz_1"
# A restore reads these, though they have nothing to say. Each has the name of its root element.
_EMPTY = {
    "groups.xml": "groups",
    "outcomes.xml": "outcomes_definition",
    "roles.xml": "roles_definition",
    "scales.xml": "scales_definition",
    f"{_ACTIVITY}/roles.xml": "roles",
    f"{_ACTIVITY}/grade_history.xml": "grade_history",
}


class _File(NamedTuple):
    """`area` is the field of the question that links to it."""

    question: str
    area: str
    name: str
    digest: str
    size: int


class MoodleBackup(MoodleQuestions):
    suffix, folder = ".mbz", "lms/moodle-backup"

    def write_quiz(self, quiz: Quiz, items: Iterable[WrittenItem], stream: IO[bytes], scratch: IO[bytes]) -> None:
        spool, files, stored = Spool(scratch), [], set()
        with open_package(stream) as package:
            for item in items:
                spool.add(item)
                for path, content in item.files.items():
                    question, area, name = path.split("/")
                    digest = hashlib.sha1(content, usedforsecurity=False).hexdigest()
                    files.append(_File(question, area, name, digest, len(content)))
                    if digest not in stored:
                        stored.add(digest)
                        package.add(f"files/{digest[:2]}/{digest}", [content])
            package.add("moodle_backup.xml", self._document(quiz, "moodle_backup.xml"))
            questions = spool.filled(self._document(quiz, "questions.xml", items=spool.stand_in))
            package.add("questions.xml", questions, spool.size)
            package.add("files.xml", self._document(quiz, "files.xml", files=files))
            for name in ("quiz.xml", "module.xml", "grades.xml", "inforef.xml"):
                package.add(f"{_ACTIVITY}/{name}", self._document(quiz, name, page=MoodlePage()))
            for name, root in _EMPTY.items():
                package.add(name, self._document(quiz, "empty.xml", root=root))

    def _item_xml(self, item: QuizItem, place: ItemPlace, page: LmsPage, render: Callable[..., str]) -> ItemXml:
        number = (place.group * _VARIANTS_PER_GROUP + place.variant) * _ROWS_PER_ITEM
        unused = count(number + 1)
        text_page, solution_page = MoodlePage(item.question), MoodlePage(item.question)
        xml = render(
            page=text_page,
            solution_page=solution_page,
            number=number,
            next_numbers=lambda wanted: list(islice(unused, wanted)),
            zip=zip,
        )
        # Moodle keeps a file under the question and the field that link to it. `write_quiz` reads both from its path.
        areas = {"questiontext": text_page, "generalfeedback": solution_page}
        if item.is_essay:
            areas["graderinfo"] = solution_page
        return xml, {
            f"{number}/{area}/{name}": content for area, each in areas.items() for name, content in each.files.items()
        }

    @classmethod
    def filters(cls) -> dict[str, Callable[..., object]]:
        return super().filters() | {"cloze_fields": cloze_fields}
