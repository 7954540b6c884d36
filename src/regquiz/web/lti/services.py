"""A linked course's services: its list of members, and the columns and scores of its gradebook."""

import time
from datetime import UTC, datetime
from fractions import Fraction
from http import HTTPStatus
from itertools import islice

import msgspec
from jwcrypto.jwk import JWK
from pylti1p3.assignments_grades import AssignmentsGradesService, TAssignmentsGradersData
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from regquiz.web.lti.network import LmsError, Session, explaining_lms_errors
from regquiz.web.lti.records import Account, LmsCourse, LmsScore, Member, Platform
from regquiz.web.lti.roles import role_of

MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
GRADE_SERVICE: TAssignmentsGradersData = {
    "scope": [
        "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem",
        "https://purl.imsglobal.org/spec/lti-ags/scope/score",
    ]
}
MOST_PAGES = 2_000


class _Listed(msgspec.Struct):
    user_id: str | int
    roles: list[str]
    status: str = "Active"
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None
    lis_person_sourcedid: str | None = None
    ext_user_username: str | None = None  # Moodle's addition


class _Members(msgspec.Struct):
    members: list[_Listed]


class _Connector(ServiceConnector):
    """pylti1p3 leaves the keeping of access tokens to its caller."""

    def __init__(self, registration: Registration, session: Session) -> None:
        super().__init__(registration, session)
        self._tokens: dict[str, tuple[str, float]] = {}

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expires = self._tokens.get(scope_key, (None, 0))
        return token if time.monotonic() < expires else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + float(expires_in) / 2


class Services:
    def __init__(self, platform: Platform, course: LmsCourse, key: JWK, session: Session) -> None:
        registration = Registration().set_issuer(platform.issuer).set_client_id(platform.client_id)
        registration.set_auth_token_url(platform.token_url).set_auth_audience(platform.audience)
        registration.set_tool_private_key(key.export_to_pem(True, None).decode())
        registration.set_tool_public_key(key.export_to_pem().decode())
        self._course, self._connector = course, _Connector(registration, session)
        self._grades = AssignmentsGradesService(self._connector, {**GRADE_SERVICE, "lineitems": course.columns_url})

    def members(self) -> list[Member]:
        course = self._course
        self._require(course.members_url, "list its members")
        with explaining_lms_errors(f"fetch the members of {course.title}"):
            kind = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
            replies = self._connector.get_paginated_data([MEMBERS_SCOPE], course.members_url, accept=kind)
            pages = [msgspec.convert(reply["body"], _Members) for reply in islice(replies, MOST_PAGES + 1)]
        if len(pages) > MOST_PAGES:
            raise LmsError(f"The members of {course.title} run to over {MOST_PAGES:,} pages. Check the LMS's list.")
        return [
            Member(
                course.code,
                Account(course.issuer, str(each.user_id)),
                role_of(each.roles) if each.status == "Active" else None,
                name=each.name or f"{each.given_name or ''} {each.family_name or ''}".strip(),
                email=each.email or "",
                id_number=each.lis_person_sourcedid or "",
                username=each.ext_user_username or "",
            )
            for page in pages
            for each in page.members
        ]

    def column(self, assessment: str, title: str, out_of: Fraction) -> LineItem:
        """It is made if there is none. After that, its title and maximum are the LMS's to change."""
        self._require(self._course.columns_url, "add gradebook columns")
        with explaining_lms_errors(f"find a gradebook column for {title}"):
            wanted = LineItem().set_resource_id(assessment).set_label(title[:250]).set_score_maximum(float(out_of))
            return self._grades.find_or_create_lineitem(wanted, find_by="resource_id")

    def send(self, column: LineItem, member: Member, score: LmsScore | None) -> None:
        """None clears the score."""
        try:
            self._put(column, member, score)
        except LmsError as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
            time.sleep(1)  # Moodle refuses a second score within the same second
            self._put(column, member, score)

    def _put(self, column: LineItem, member: Member, score: LmsScore | None) -> None:
        grade = Grade().set_user_id(member.account.user_id)
        grade.set_timestamp(datetime.now(UTC).isoformat(timespec="milliseconds"))
        if score:
            grade.set_score_given(float(score.marks)).set_score_maximum(float(score.out_of))
            grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
        else:
            grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
        with explaining_lms_errors(f"send {member.label}'s mark for {column.get_label()}"):
            self._grades.put_grade(grade, column)

    def _require(self, url: str, action: str) -> None:
        if not url:
            raise LmsError(
                f"{self._course.title} does not let regquiz {action}. Turn that service on in the tool's settings in"
                " the LMS, and open the tool there once more as an instructor."
            )
