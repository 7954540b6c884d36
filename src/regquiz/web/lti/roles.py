"""What a platform's roles allow on the class site."""

from collections.abc import Iterable

from regquiz.course.accounts import Role

# Only roles in the course count. Canvas also sends institution/person#Instructor for a student who teaches elsewhere.
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"


def role_of(claimed: Iterable[str]) -> Role | None:
    """The least powerful of the claimed roles, since platforms also call a teaching assistant an instructor."""
    roles = [each.removeprefix(_IN_COURSE).lstrip("#/") for each in claimed]
    if any(each.partition("#")[0] == "Learner" for each in roles):
        return "student"
    if any(
        each.startswith(("Instructor#TeachingAssistant", "Instructor#Grader", "TeachingAssistant")) for each in roles
    ):
        return "marker"
    return "instructor" if "Instructor" in roles else None
