"""Connecting a platform: it registers itself by an invitation, or its administrator gives its addresses."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import msgspec

from regquiz.errors import RegquizError
from regquiz.web.lti.network import LmsError, Refusal, Session, explaining_lms_errors, require_secure
from regquiz.web.lti.records import Invitation, Platform, Records
from regquiz.web.lti.services import GRADE_SERVICE, MEMBERS_SCOPE

INVITATION_DAYS = 14


@dataclass(frozen=True)
class ToolUrls:
    """What a platform must be told of the site at `address`."""

    address: str

    def __post_init__(self) -> None:
        require_secure(self.address)

    @property
    def login(self) -> str:
        return self._under("login")

    @property
    def launch(self) -> str:
        return self._under("launch")

    @property
    def keys(self) -> str:
        return self._under("keys")

    def registration(self, token: str) -> str:
        return self._under(f"register?invitation={token}")

    def _under(self, path: str) -> str:
        return f"{self.address.rstrip('/')}/lti/{path}"


class _Configuration(msgspec.Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str | None = None


class _Registered(msgspec.Struct):
    client_id: str


def invite(records: Records, urls: ToolUrls, author: str = "") -> str:
    """The URL to give a platform's administrator."""
    token = secrets.token_urlsafe(24)
    records.add(Invitation(_digest(token), time.time() + INVITATION_DAYS * 86_400), author=author)
    return urls.registration(token)


def register(
    records: Records, urls: ToolUrls, title: str, *, invitation: str, configuration_url: str, access_token: str
) -> Platform:
    """LTI's dynamic registration. Without a live invitation no request is made, since a stranger chose the URL."""
    _require_invitation(records, invitation)
    with records.lock("register"), Session() as session, explaining_lms_errors("register with the LMS"):
        _require_invitation(records, invitation)  # it may have been used while we waited for the lock
        reply = session.get(configuration_url)
        reply.raise_for_status()
        offered = msgspec.json.decode(reply.content, type=_Configuration)
        headers = {"Authorization": f"Bearer {access_token}"} if access_token else {}
        reply = session.post(offered.registration_endpoint, json=_description(urls, title), headers=headers)
        reply.raise_for_status()
        platform = Platform(
            offered.issuer,
            msgspec.json.decode(reply.content, type=_Registered).client_id,
            login_url=offered.authorization_endpoint,
            token_url=offered.token_endpoint,
            keys_url=offered.jwks_uri,
            audience=offered.authorization_server or "",
        )
        if (platform.issuer, platform.client_id) in records.known().platforms:
            raise LmsError(f"{platform.issuer} is connected already, and an invitation cannot change its addresses.")
        connect(records, platform)
        records.add(Invitation(_digest(invitation), expires=0))
    return platform


def connect(records: Records, platform: Platform, author: str = "") -> None:
    """Connecting the same issuer and client id again corrects its addresses."""
    if not (platform.issuer and platform.client_id):
        raise RegquizError("A platform needs its issuer and client id. Copy both from the tool's details in the LMS.")
    for url in (platform.login_url, platform.token_url, platform.keys_url):
        require_secure(url)
    records.add(platform, author=author)


def _require_invitation(records: Records, token: str) -> None:
    if records.known().invitations.get(_digest(token), 0) < time.time():
        raise Refusal("This registration URL has been used, or has expired. Ask the instructor for a new one.")


def _description(urls: ToolUrls, title: str) -> dict[str, Any]:
    return {
        "application_type": "web",
        "client_name": f"regquiz: {title}",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": urls.login,
        "redirect_uris": [urls.launch],
        "jwks_uri": urls.keys,
        "scope": " ".join([MEMBERS_SCOPE, *GRADE_SERVICE["scope"]]),
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": urlsplit(urls.address).netloc,
            "target_link_uri": urls.launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [{"type": "LtiResourceLinkRequest"}],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
