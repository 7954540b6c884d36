"""What the LTI pages of a running site share."""

from flask import current_app

from regquiz.course.folder import Course
from regquiz.web.lti.connection import Connection
from regquiz.web.lti.launch import Verifier
from regquiz.web.lti.marks import Sender


class Tool:
    """LTI's word for a site that a platform launches."""

    def __init__(self, course: Course) -> None:
        self.connection = Connection(course)
        self.verifier = Verifier()
        self.sender = Sender(self.connection)


def tool() -> Tool:
    current: Tool = current_app.extensions["lti"]
    return current
