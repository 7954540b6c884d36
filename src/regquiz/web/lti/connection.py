"""A course's dealings with its platforms: who comes in, which of their courses count, and who is who."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from regquiz.course.accounts import Person, as_person
from regquiz.course.folder import Course
from regquiz.errors import RegquizError
from regquiz.model.exam import Student
from regquiz.web.lti.launch import Launch
from regquiz.web.lti.matching import Unmatched, unmatched
from regquiz.web.lti.network import Refusal, Session
from regquiz.web.lti.records import Account, CourseLink, LmsCourse, Match, Member, Records
from regquiz.web.lti.registration import ToolUrls
from regquiz.web.lti.roster_file import add_to_roster
from regquiz.web.lti.services import Services


@dataclass(frozen=True)
class Comparison:
    """The linked courses' learners beside the roster."""

    matched: list[tuple[Member, Student]]
    waiting: list[Unmatched]
    not_in_lms: list[Student]

    @property
    def newcomers(self) -> list[Member]:
        return [each.member for each in self.waiting if not each.candidates]


class Connection:
    """In every method, `by` names whoever asked, and is stored with the change."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.records = Records(course.private_folder / "lti")

    @property
    def urls(self) -> ToolUrls:
        return ToolUrls(self.course.address)

    @contextmanager
    def services(self, lms_course: LmsCourse) -> Iterator[Services]:
        with Session() as session:
            yield Services(self.records.known().platform_of(lms_course), lms_course, self.records.key, session)

    def admit(self, launch: Launch) -> Person:
        """Who has arrived. Raises Refusal, written for them, if they may not come in."""
        lms_course, member = launch
        known = self.records.known()
        is_linked = known.links.get(lms_course.code)
        if member.role == "instructor" and known.courses.get(lms_course.code) != lms_course:
            self.records.add(lms_course, author=member.label)
        if not is_linked and member.role == "instructor":
            raise Refusal(
                f"{lms_course.title} is not linked to this class site yet. Its code is {lms_course.code}. Sign in here"
                f" with your own link and press Link on the LMS page, or run: regquiz lti link {lms_course.code}"
            )
        if not is_linked:
            raise Refusal("Your instructor has not linked this course to the class site yet. Try again later.")
        held = known.members.get((member.course, member.account))
        if member.role == "instructor" and not (held and held.role == "instructor"):
            member = self._checked_against_list(lms_course, member)
        if member != held:
            self.records.add(member, author=member.label)
        if member.is_staff:
            return self.records.known().staff_person(member)
        if member.role is None:
            raise Refusal("The class site is for this course's students, instructors and teaching assistants.")
        if student := self.course.student(known.matches.get(member.account, "")):
            return as_person(student)
        raise Refusal("You are not on this site's roster yet. Ask your instructor to fetch it from the LMS.")

    def link(self, code: str, by: str = "") -> LmsCourse:
        lms_course = self._lms_course(code)
        self.records.add(CourseLink(lms_course.code, linked=True), author=by)
        return lms_course

    def unlink(self, code: str, by: str = "") -> LmsCourse:
        lms_course = self._lms_course(code)
        self.records.add(CourseLink(lms_course.code, linked=False), author=by)
        self._sign_out_staff(self.records.known().members_of(lms_course))
        return lms_course

    def require_linked(self) -> list[LmsCourse]:
        if linked := self.records.known().linked:
            return linked
        raise RegquizError("No LMS course is linked. Open the tool in the LMS as an instructor, and link its code.")

    def fetch_roster(self, by: str = "") -> None:
        """Take each linked course's members, and match those about whom there is no doubt."""
        for lms_course in self.require_linked():
            with self.services(lms_course) as services:
                self._take_members(lms_course, services.members(), by)
        with self.records.lock("match"):
            clear = [each for each in self.compare().waiting if not each.doubt]
            self.records.add(*(Match(each.member.account, student=each.candidates[0].id) for each in clear), author=by)

    def compare(self) -> Comparison:
        known, students = self.records.known(), self.course.students()
        by_id = {each.id: each for each in students}
        learners = known.learners(*known.linked)
        matched = [(each, by_id[found]) for each in learners if (found := known.matches.get(each.account)) in by_id]
        present = {student.id for _, student in matched}
        return Comparison(matched, unmatched(known, students), [each for each in students if each.id not in present])

    def add_newcomers(self, accounts: Collection[str] | None = None, by: str = "") -> list[str]:
        """Put those with these account codes, or else all, on the roster. Returns their student ids."""
        with self.records.lock("match"):
            members = [each for each in self.compare().newcomers if accounts is None or each.account.code in accounts]
            if not members:
                return []
            settings = self.course.settings
            ids = add_to_roster(self.course.roster_file, members, settings.roster_columns, settings.roster_encoding)
            pairs = zip(members, ids, strict=True)
            self.records.add(*(Match(member.account, student=new_id) for member, new_id in pairs), author=by)
        return ids

    def match(self, students: Mapping[str, str], by: str = "") -> None:
        """Student ids by account code; an empty id removes the match.

        Whoever came in under a wrong match is signed out, which also replaces that student's private link.
        """
        with self.records.lock("match"):
            known = self.records.known()
            accounts = {
                each.code: each for each in (*known.matches, *(each.account for each in known.members.values()))
            }
            wanted: dict[Account, str] = {}
            for code, student_id in students.items():
                if code.upper() not in accounts:
                    raise RegquizError(f"No LMS account has the code {code!r}. `regquiz lti roster` lists the codes.")
                student = self.course.student(student_id)
                if student_id and not student:
                    raise RegquizError(f"No student has the id {student_id!r}. Check it, or add them to the roster.")
                wanted[accounts[code.upper()]] = student.id if student else ""
            holders = Counter((known.matches | wanted).values())
            if shared := next((each for each in wanted.values() if each and holders[each] > 1), None):
                raise RegquizError(f"{shared} would have two LMS accounts. Remove the other match first.")
            self.records.add(*(Match(account, student=each) for account, each in wanted.items()), author=by)
        for account, student_id in wanted.items():
            if (earlier := known.matches.get(account)) and earlier != student_id:
                self.course.accounts.reissue(Person("student", earlier), by)

    def _checked_against_list(self, lms_course: LmsCourse, instructor: Member) -> Member:
        """Moodle launches a non-editing teacher as an instructor, but lists them as a learner. They are a marker."""
        if not lms_course.members_url:
            return instructor
        with self.services(lms_course) as services:
            learners = [each.account for each in services.members() if each.role == "student"]
        return replace(instructor, role="marker") if instructor.account in learners else instructor

    def _take_members(self, lms_course: LmsCourse, listed: list[Member], by: str) -> None:
        """Record what has changed in the platform's list. Whoever is no longer on it loses their role."""
        held = {each.account: each for each in self.records.known().members_of(lms_course)}
        members = {account: replace(each, role=None) for account, each in held.items()}
        for member in listed:
            earlier = held.get(member.account)
            # Moodle lists a non-editing teacher as a learner.
            is_assistant = earlier and earlier.is_staff and member.role == "student"
            members[member.account] = replace(member, role="marker") if is_assistant else member
        self.records.add(*(each for account, each in members.items() if each != held.get(account)), author=by)
        self._sign_out_staff([each for account, each in held.items() if each.role != members[account].role])

    def _sign_out_staff(self, members: list[Member]) -> None:
        for member in members:
            if member.is_staff:
                self.course.accounts.reissue(self.records.known().staff_person(member))

    def _lms_course(self, code: str) -> LmsCourse:
        if lms_course := self.records.known().courses.get(code.strip().upper()):
            return lms_course
        raise RegquizError(f"No LMS course has the code {code!r}. Open the tool in the LMS as an instructor to see it.")
