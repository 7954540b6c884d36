"""Whose history a request sees."""

import hashlib
import re
import secrets
from typing import Literal

from flask import Response, after_this_request, request

# One person; each browser that comes; or the students whom another site has signed in.
Audience = Literal["alone", "browsers", "course"]
COOKIE = "regquiz-student"
_COOKIE_SECONDS = 400 * 86400  # the longest that browsers keep one


def only_learner() -> str:
    return "local"


def learner_by_cookie() -> str:
    """Each browser is a learner. Only a hash is stored, so a copy of the history lets nobody pose as one."""
    token = request.cookies.get(COOKIE, "")
    if not re.fullmatch("[0-9a-f]{32}", token):
        token = secrets.token_hex(16)

        @after_this_request
        def remember(response: Response) -> Response:
            response.set_cookie(COOKIE, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")
            return response

    return hashlib.sha256(token.encode()).hexdigest()
