"""A class that shares one paper, and staff who mark it through the site's own forms."""

import html
import re
from fractions import Fraction

from class_site import RIGHT, text_of
from course_files import table

from regquiz import grade
from regquiz.grading.sitting import Sitting
from regquiz.store.folder import ExamFolder

STUDENTS = [{"student_id": f"id-{name.lower()}", "name": f"Sample {name}"} for name in ("Ann", "Bob", "Cy", "Dee")]
EXAM = "/staff/exams/quiz"
ESSAY, SLOPE = "fixed.why", "fixed.slope"  # the essay's two points are worth 1 and 2; all else earns 10


def hand_in(root, name="answers.csv", **answers):
    """From a file, for an exam that need never be published. Each student has RIGHT, but for what is given."""
    rows = [{"student_id": f"id-{student}", **RIGHT, **own} for student, own in answers.items()]
    grade(root / "quiz", table(root / name, rows), workers=1)


def totals(root):
    """Straight from the ledger. A provisional total is given as text."""
    with Sitting.open(ExamFolder(root / "quiz")) as sitting:
        found = [sitting.script(seat).total for seat in sitting.seats()]
    return {
        total.student.id[3:]: total.marks if total.status == "marked" else f"{Fraction(total.marks)} so far"
        for total in found
        if total.marks is not None
    }


class Tab:
    """One page, as it was when it was loaded."""

    def __init__(self, visitor, response):
        self.visitor, self.html, self.text, self.status = (
            visitor,
            response.text,
            text_of(response),
            response.status_code,
        )

    def _attribute(self, pattern):
        return html.unescape(re.search(pattern, self.html, re.DOTALL)[1])

    @property
    def answer(self):
        return self._attribute(r'<div class="words[^>]*>(.*?)</div>')

    def follow(self, text):
        return open_tab(self.visitor, self._attribute(rf'<a [^>]*href="([^"]*)"[^>]*>(?:(?!</a>).)*?{text}'))

    def send(self, expect=200, /, **fields):
        """The page's last form, with its hidden fields."""
        form = self.html[self.html.rindex("<form") :]
        hidden = dict(re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', form))
        data = {name: html.unescape(text) for name, text in hidden.items()} | fields
        address = html.unescape(re.search(r'action="([^"]*)"', form)[1])
        reply = Tab(self.visitor, self.visitor.client.post(address, data=data, follow_redirects=True))
        assert reply.status == expect, reply.text
        return reply


def open_tab(visitor, address):
    tab = Tab(visitor, visitor.get(address))
    assert tab.status == 200, tab.text
    return tab


def start(visitor, part=ESSAY):
    return open_tab(visitor, f"{EXAM}/marking/next?part={part}")


def look_up(visitor, words, part=ESSAY):
    return open_tab(visitor, f"{EXAM}/marking/list?part={part}").follow(words)


def preview(visitor, part, action, expect=200, /, **fields):
    """An action's own fields are given without its name."""
    general = {"reason": "A reason", **{name: fields.pop(name) for name in ("reason", "student") if name in fields}}
    own = {f"{action}.{name}": text for name, text in fields.items()}
    return open_tab(visitor, f"{EXAM}/amendments/new?part={part}").send(expect, action=action, **general, **own)
