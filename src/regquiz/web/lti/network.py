"""The rules for every request that this site makes to a platform."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import requests
from pylti1p3.exception import LtiException, LtiServiceException

from regquiz.errors import RegquizError

TIMEOUT_SECONDS = 20
_SECURE = re.compile(r"(https://[\w.\[\]:-]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)([/?]\S*)?", re.ASCII)


class Refusal(RegquizError):
    """An error whose message may be shown to anyone. Other errors may name the server's files."""


class LmsError(Refusal):
    """The platform could not be reached, or refused with this HTTP `status`."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def require_secure(address: str) -> None:
    if not _SECURE.fullmatch(address):
        raise LmsError(f"{address!r} cannot be used: LTI needs an https:// address, unless it is on this computer.")


class Session(requests.Session):
    """Refuses an insecure address, even in a redirect, and never waits long."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        require_secure(request.url or "")
        return super().send(request, **{**options, "timeout": TIMEOUT_SECONDS})


@contextmanager
def explaining_lms_errors(doing: str) -> Iterator[None]:
    """`doing` completes "Could not ..."."""
    try:
        yield
    except (LtiServiceException, requests.HTTPError) as error:
        assert error.response is not None
        status = error.response.status_code
        raise LmsError(
            f"Could not {doing}: {error.response.url} answered {status}. Check that the tool is active in the LMS with"
            " its roster and grade services on, and that the LMS can reach this site.",
            status,
        ) from error
    except (LtiException, KeyError, msgspec.DecodeError, requests.JSONDecodeError) as error:
        raise LmsError(f"Could not {doing}: the LMS's answer does not follow LTI 1.3 ({error}).") from error
    except requests.RequestException as error:
        raise LmsError(
            f"Could not {doing}: the LMS cannot be reached ({type(error).__name__}). Check the network, and try again."
        ) from error
