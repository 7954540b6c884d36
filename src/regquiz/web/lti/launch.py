"""A launch: the browser is sent to its platform, and comes back with a signed token that says who it is.

pylti1p3's own launch accepts a nonce any number of times and from any browser, so the token is checked here.
"""

import hashlib
import secrets
import threading
import time
from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

import jwt
import msgspec
import requests

from regquiz.web.lti.network import Refusal, Session, explaining_lms_errors
from regquiz.web.lti.records import Account, Known, LmsCourse, Member, Platform
from regquiz.web.lti.roles import role_of

LOGIN_SECONDS = 600
_CLOCK_SKEW = 60
_KEYS_SECONDS = 3_600
_UNKNOWN_KEY_SECONDS = 5  # so that forged tokens cannot make this site flood the platform
_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_AGAIN = "Go back to your course in the LMS, and open the link again."
_Id = Annotated[str, msgspec.Meta(min_length=1, max_length=255)]


class Login(NamedTuple):
    """The browser keeps `secret` in a cookie. `state` is its digest, so a token is of no use to another browser."""

    url: str
    state: str
    secret: str


class Launch(NamedTuple):
    course: LmsCourse
    member: Member


class _Context(msgspec.Struct):
    id: _Id
    title: str | None = None


class _Claims(msgspec.Struct, kw_only=True):
    sub: _Id
    nonce: str
    exp: float
    aud: str | list[str]
    azp: str | None = None
    name: str | None = None
    email: str | None = None
    message: Literal["LtiResourceLinkRequest"] = msgspec.field(name=_CLAIM + "message_type")
    version: Literal["1.3.0"] = msgspec.field(name=_CLAIM + "version")
    deployment: _Id = msgspec.field(name=_CLAIM + "deployment_id")
    context: _Context = msgspec.field(name=_CLAIM + "context")
    roles: list[str] = msgspec.field(name=_CLAIM + "roles")
    lis: dict[str, object] = msgspec.field(name=_CLAIM + "lis", default_factory=dict)
    extra: dict[str, object] = msgspec.field(name=_CLAIM + "ext", default_factory=dict)
    members: dict[str, object] = msgspec.field(
        name="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice", default_factory=dict
    )
    grades: dict[str, object] = msgspec.field(
        name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default_factory=dict
    )


def begin_login(known: Known, asked: Mapping[str, str], launch_url: str) -> Login:
    platform = _platform(known, asked.get("iss"), asked.get("client_id"))
    secret = secrets.token_urlsafe(32)
    state = _state(secret)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": state,
        "nonce": state,
        "login_hint": asked.get("login_hint"),
        "lti_message_hint": asked.get("lti_message_hint"),
    }
    return Login(str(requests.Request("GET", platform.login_url, params=query).prepare().url), state, secret)


class Verifier:
    """Remembers each platform's public keys, and the tokens that have been used."""

    def __init__(self) -> None:
        self._keys: dict[str, tuple[float, jwt.PyJWKSet]] = {}
        self._used: dict[str, float] = {}
        self._fetching, self._using = threading.Lock(), threading.Lock()

    def verify(self, known: Known, token: str, secret: str) -> Launch:
        if not secret:
            raise Refusal(f"This launch is old, or began in another browser, or your browser refuses cookies. {_AGAIN}")
        try:
            # The token names its platform, whose key is needed to check it. So it is first read unchecked.
            unchecked = jwt.decode_complete(token, options={"verify_signature": False})
            said = msgspec.convert(unchecked["payload"], _Claims)
            client_id = said.azp or (said.aud if isinstance(said.aud, str) else " ".join(said.aud))
            platform = _platform(known, unchecked["payload"].get("iss"), client_id)
            jwt.decode(
                token,
                self._key(platform, unchecked["header"].get("kid")),
                algorithms=["RS256"],
                audience=platform.client_id,
                issuer=platform.issuer,
                leeway=_CLOCK_SKEW,
                options={"require": ["exp", "iat"]},
            )
        except (jwt.PyJWTError, msgspec.ValidationError) as error:
            raise Refusal(f"The LMS's message cannot be accepted: {error}. {_AGAIN}") from error
        if said.nonce != _state(secret) or not self._first_use(said):
            raise Refusal(f"This launch has been used already, or began in another browser. {_AGAIN}")
        return _launch(platform, said)

    def _key(self, platform: Platform, key_id: str | None) -> jwt.PyJWK:
        """An unknown id may mean that the platform has changed its keys, so they are fetched again."""
        with self._fetching:
            fetched, keys = self._keys.get(platform.keys_url, (0, None))
            life = _KEYS_SECONDS if keys and key_id in [each.key_id for each in keys] else _UNKNOWN_KEY_SECONDS
            if not keys or time.monotonic() > fetched + life:
                with Session() as session, explaining_lms_errors("fetch the LMS's public keys"):
                    reply = session.get(platform.keys_url)
                    reply.raise_for_status()
                    keys = jwt.PyJWKSet.from_dict(msgspec.json.decode(reply.content, type=dict))
                self._keys[platform.keys_url] = time.monotonic(), keys
        for key in keys:
            if key.key_id == key_id:
                return key
        raise jwt.InvalidKeyError("it is not signed with one of the LMS's keys")

    def _first_use(self, claims: _Claims) -> bool:
        with self._using:
            now = time.time()
            self._used = {nonce: expiry for nonce, expiry in self._used.items() if now < expiry}
            is_first = claims.nonce not in self._used
            self._used[claims.nonce] = claims.exp + _CLOCK_SKEW
        return is_first


def _state(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:40]


def _platform(known: Known, issuer: object, client_id: str | None) -> Platform:
    """A login need not give the client id."""
    for platform in reversed(known.platforms.values()):
        if platform.issuer == issuer and client_id in (None, platform.client_id):
            return platform
    raise Refusal("This LMS is not connected to the class site. Ask your instructor to connect it.")


def _launch(platform: Platform, claims: _Claims) -> Launch:
    course = LmsCourse(
        platform.issuer,
        platform.client_id,
        claims.deployment,
        claims.context.id,
        title=claims.context.title or f"course {claims.context.id}",
        members_url=str(claims.members.get("context_memberships_url") or ""),
        columns_url=str(claims.grades.get("lineitems") or ""),
    )
    member = Member(
        course.code,
        Account(platform.issuer, claims.sub),
        role_of(claims.roles),
        name=claims.name or "",
        email=claims.email or "",
        id_number=str(claims.lis.get("person_sourcedid") or ""),
        username=str(claims.extra.get("user_username") or ""),
    )
    return Launch(course, member)
