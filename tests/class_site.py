"""A small course, and visitors to its class site, for tests. Everyone's paper is `course_files.FIXED_PY`."""

import html
import re
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode

from course_files import fixed_exam, table, write

from regquiz import build
from regquiz.course.folder import Course
from regquiz.course.links import private_links
from regquiz.web.classroom.app import create_app

STUDENTS = [
    {"student_id": "s1", "name": "Student One", "email": "one@example.org"},
    {"student_id": "s2", "name": "Student Two", "email": "two@example.org"},
    {"student_id": "s3", "name": "Student Three", "email": "three@example.org", "extra_time": "25"},
]
COURSE_TOML = 'title = "Test course"\ntimezone = "UTC"\nmarkers = ["Marker A", "Marker B"]\n'
# By the paper's numbering. They earn 10 of its 13 marks; the rest are for 1g, which a person marks.
RIGHT = {
    "1a": "3/7",
    "1b": "30",
    "1c.r1c1": "4",
    "1c.r2c1": "2",
    "1c.r3c1": "9",
    "1d": "1",
    "1e": "x1; x3",
    "1f": "Sxy/(Sxx+lam)",
}


def make_course(root: Path, *exams, students=STUDENTS, toml=COURSE_TOML):
    write(root / "course.toml", toml)
    table(root / "roster.csv", students)
    for name in exams:
        add_exam(root, name)
    return root


def add_exam(root, name, roster="roster.csv", **options):
    return build(fixed_exam(root), root / name, roster=roster and root / roster, workers=1, **options).folder


def clock_time(seconds_from_now):
    """As typed into a schedule whose zone is UTC."""
    return datetime.fromtimestamp(time.time() + seconds_from_now, UTC).strftime("%Y-%m-%dT%H:%M:%S")


def text_of(response):
    """What a person would read on the page."""
    body = re.sub(r"<(style|script)\b.*?</\1>", "", response.text, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


class Site:
    def __init__(self, root):
        self.root, self.course = root, Course(root)
        self.app = create_app(self.course)
        self.app.testing = True

    def link(self, who):
        """`who` is a student's id or a member of staff's name."""
        return private_links(self.course, [each for each in self.course.people() if each.id == who])[0]

    def visitor(self, who=None):
        visitor = Visitor(self.app.test_client())
        if who:
            assert visitor.client.post("/enter", data={"link": self.link(who)}).status_code == 303
        return visitor

    def close(self):
        self.course.close()


class Visitor:
    def __init__(self, client):
        self.client, self._forms = client, {}

    def get(self, address):
        return self.client.get(address, follow_redirects=True)

    def read(self, address):
        response = self.get(address)
        assert response.status_code == 200, text_of(response)
        return text_of(response)

    def post(self, address, expect=200, /, **fields):
        response = self.client.post(address, data=fields, follow_redirects=True)
        assert response.status_code == expect, text_of(response)
        return text_of(response)

    def publish(self, exam, expect=200, /, **fields):
        return self.post(f"/staff/exams/{exam}/schedule", expect, **{"do": "publish", "zone": "UTC", **fields})

    def release(self, exam, solutions="shown"):
        return self.post(f"/staff/exams/{exam}/release", do="release", solutions=solutions, appeals="on")

    def act_on(self, exam, student, act, expect=200, /, **fields):
        return self.post(f"/staff/exams/{exam}/student/{act}?{urlencode({'id': student})}", expect, **fields)

    def start(self, exam, attempt=1):
        """Returns whether the paper opened."""
        page = self.client.post(f"/exams/{exam}/start", data={"attempt": attempt}, follow_redirects=True).text
        if found := re.search(r'<form id="answers".*?data-form="(\w+)"', page, re.DOTALL):
            self._forms[exam] = found[1]
        return bool(found)

    def save(self, exam, answers, *, hand_in=False, typed_at=None):
        """As the page's script does."""
        edits = {number: {"text": text, "at": typed_at or time.time()} for number, text in answers.items()}
        message = {"form": self._forms.get(exam, ""), "edits": edits, "hand_in": hand_in}
        return self.client.post(f"/exams/{exam}/save", json=message, headers={"X-Fragment": "1"})

    def sit(self, exam, answers=RIGHT, attempt=1):
        assert self.start(exam, attempt)
        assert self.save(exam, answers, hand_in=True).json["closed"]


class Server:
    """`regquiz classroom` in a process of its own. Started again, it comes back on the same port."""

    def __init__(self, root, open_files=None):
        self.command = [sys.executable, "-m", "regquiz", "classroom", str(root), "--no-browser"]
        if open_files:
            self.command = ["sh", "-c", f'ulimit -n {open_files} && exec "$@"', "sh", *self.command]
        self.port = None

    def __enter__(self):
        arguments = [*self.command, *([] if self.port else ["--port", "0"])]
        self.process = subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        printed = self.process.stdout.readline() + self.process.stdout.readline()
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/enter#\w+", printed)
        assert found, printed
        self.first_link, self.url, self.port = found[0], found[1], int(found[2])
        return self

    def __exit__(self, *error):
        self.kill()

    def kill(self):
        if self.process.returncode is None:
            self.process.kill()
            self.output = self.process.communicate()[0]
