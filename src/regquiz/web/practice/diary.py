"""One student's part of the practice history."""

import sqlite3

from regquiz.model.codec import decode, encode
from regquiz.web.form import Edit
from regquiz.web.practice.records import Attempt, Exercise, Mock, Outcome, PartWork, Unfinished

# An exercise is large and never changes. It has a table of its own, so that marking rewrites only a short row.
TABLES = (
    "exercises (owner TEXT, family TEXT, seed TEXT, exercise BLOB NOT NULL, PRIMARY KEY (owner, family, seed))",
    "attempts (owner TEXT, family TEXT, seed TEXT, work BLOB NOT NULL, draft BLOB NOT NULL, outcome BLOB,"
    " touched REAL NOT NULL, begun INTEGER NOT NULL, finished INTEGER NOT NULL, PRIMARY KEY (owner, family, seed))",
    "mocks (owner TEXT, id TEXT, running INTEGER NOT NULL, mock BLOB NOT NULL, PRIMARY KEY (owner, id))",
)


class Diary:
    """`History.of` gives one, for the length of a transaction."""

    def __init__(self, connection: sqlite3.Connection, owner: str) -> None:
        self._run, self.owner = connection.execute, owner

    def attempt(self, family: str, seed: str) -> Attempt | None:
        query = (
            "SELECT exercise, work, draft, outcome FROM exercises NATURAL JOIN attempts"
            " WHERE owner = ? AND family = ? AND seed = ?"
        )
        if not (row := self._run(query, (self.owner, family, seed)).fetchone()):
            return None
        exercise, work, draft, outcome = row
        return Attempt(
            decode(exercise, Exercise),
            decode(work, tuple[PartWork, ...]),
            decode(draft, dict[str, Edit]),
            outcome and decode(outcome, Outcome),
        )

    def begin(self, exercise: Exercise, now: float) -> Attempt:
        """An attempt already begun on this variant is kept."""
        family, seed = exercise.question.id, exercise.seed
        if begun := self.attempt(family, seed):
            return begun
        self._run("INSERT INTO exercises VALUES (?, ?, ?, ?)", (self.owner, family, seed, encode(exercise)))
        attempt = Attempt.fresh(exercise)
        self.save(attempt, now)
        return attempt

    def save(self, attempt: Attempt, now: float) -> None:
        key = (self.owner, attempt.question.id, attempt.exercise.seed)
        records = (encode(attempt.work), encode(attempt.draft), attempt.outcome and encode(attempt.outcome))
        row = (*key, *records, now, attempt.begun, attempt.finished)
        self._run("REPLACE INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def outcomes(self) -> list[Outcome]:
        """Oldest first."""
        rows = self._run("SELECT outcome FROM attempts WHERE owner = ? AND outcome IS NOT NULL", (self.owner,))
        return sorted((decode(row[0], Outcome) for row in rows), key=lambda outcome: outcome.when)

    def unfinished(self) -> list[Unfinished]:
        """Oldest first."""
        query = "SELECT family, seed, touched, begun FROM attempts WHERE owner = ? AND NOT finished ORDER BY touched"
        return [Unfinished(*row) for row in self._run(query, (self.owner,))]

    def mocks(self, *, running: bool) -> list[Mock]:
        """Newest first."""
        rows = self._run("SELECT mock FROM mocks WHERE owner = ? AND running = ?", (self.owner, running))
        return sorted((decode(row[0], Mock) for row in rows), key=lambda mock: -mock.started)

    def mock(self, mock_id: str) -> Mock | None:
        row = self._run("SELECT mock FROM mocks WHERE owner = ? AND id = ?", (self.owner, mock_id)).fetchone()
        return decode(row[0], Mock) if row else None

    def save_mock(self, mock: Mock) -> None:
        self._run("REPLACE INTO mocks VALUES (?, ?, ?, ?)", (self.owner, mock.id, mock.running, encode(mock)))

    def paper(self, mock: Mock) -> list[Attempt]:
        return [attempt for family, seed in mock.seeds.items() if (attempt := self.attempt(family, seed))]
