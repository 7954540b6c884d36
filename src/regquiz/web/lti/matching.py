"""Which student on the roster each of a platform's learners is.

Students can often edit their own ID number or email there. So a match is made only at an instructor's request, and only
when nothing speaks against it. From then on it follows the account, whatever its profile says.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from regquiz.collect.identity import clean_id, fold
from regquiz.model.exam import Student
from regquiz.web.lti.records import Known, Member

# Canvas's own numbers are left out: one may equal another student's ID number.
_IDENTIFYING = ("sis_user_id", "id_number", "username", "sis_login_id", "email")


@dataclass(frozen=True)
class Unmatched:
    """`candidates` share an identifier with the member. With no `doubt`, there is one, and it is safe to take."""

    member: Member
    candidates: tuple[Student, ...]
    doubt: str


def unmatched(known: Known, roster: Sequence[Student]) -> list[Unmatched]:
    """The linked courses' learners who are not yet any student on the roster."""
    # For each identifier on the roster, the students who have it, by id.
    owners: defaultdict[str, dict[str, Student]] = defaultdict(dict)
    for student in roster:
        for text in (student.id, *(student.identifiers.get(kind) for kind in _IDENTIFYING)):
            if text:
                owners[fold(text)][student.id] = student
    ids = {student.id for student in roster}
    learners = known.learners(*known.linked)
    waiting = {each.account: each for each in learners if known.matches.get(each.account) not in ids}
    candidates = {
        account: {key: student for text in identifiers(member) for key, student in owners[fold(text)].items()}
        for account, member in waiting.items()
    }
    claims = Counter(student_id for found in candidates.values() for student_id in found)
    taken = set(known.matches.values())

    def doubt(member: Member, found: Sequence[Student]) -> str:
        if not found:
            return "not on the roster"
        if len(found) > 1:
            return "their details fit several students"
        if found[0].id in taken or claims[found[0].id] > 1:
            return "another account fits the same student"
        if member.account in known.matches:
            return "their earlier match was removed"
        email = found[0].identifiers.get("email")
        if email and member.email and fold(email) != fold(member.email):
            return "the roster has another email"
        return ""

    fitting = ((member, tuple(candidates[account].values())) for account, member in waiting.items())
    return [Unmatched(member, found, doubt(member, found)) for member, found in fitting]


def identifiers(member: Member) -> list[str]:
    """What the platform knows them by, starting with what would make the best student id."""
    return [text for text in map(clean_id, (member.id_number, member.username, member.email)) if text]
