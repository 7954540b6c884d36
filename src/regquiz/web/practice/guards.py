"""Who may ask the site for what, and whose history a request sees."""

import base64
import hashlib
import ipaddress
import re
import secrets
from collections.abc import Iterable

from flask import Flask, Response, abort, g, request

from regquiz.render.html import render

MOST_BYTES = 256 * 1024
COOKIE = "regquiz-student"
LOCAL_OWNER = "local"
_COOKIE_SECONDS = 400 * 86400  # the longest that browsers keep one


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def guard(app: Flask, *, shared: bool, names: Iterable[str]) -> None:
    """With `shared`, each browser has its own history, and the site also answers to `names` and to any address."""
    known = {name.lower() for name in names}
    policy = _policy()
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES

    @app.before_request
    def admit() -> None:
        # Another site can point its own name at this machine, but cannot make a browser send ours.
        host = re.sub(r":\d+$", "", request.host).strip("[]").lower()
        if not (is_loopback(host) or (shared and (host in known or _address(host)))):
            abort(400, "This site does not answer to that name. Whoever runs it can add the name with --allow-host.")
        if _is_foreign():
            abort(403, "That request came from another site, so it was ignored.")
        if (request.content_length or 0) > MOST_BYTES:
            abort(413)
        g.owner = LOCAL_OWNER
        if shared:
            token = request.cookies.get(COOKIE, "")
            if not re.fullmatch("[0-9a-f]{32}", token):
                token = g.new_token = secrets.token_hex(16)
            # Only a hash is stored, so a copy of the history lets nobody pose as a student.
            g.owner = hashlib.sha256(token.encode()).hexdigest()

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        if "new_token" in g:
            response.set_cookie(COOKIE, g.new_token, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response


def _is_foreign() -> bool:
    """Another site may link to a page, as a tutor's message does, and may do nothing else."""
    if request.method in ("GET", "HEAD") and request.headers.get("Sec-Fetch-Dest", "document") == "document":
        return False
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    # Browsers send the headers above only to loopback and over HTTPS.
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.host


def _policy() -> str:
    """Scripts come from the site, but for the base page's own. MathML carries inline styles."""
    scripts = re.findall(r"<script>(.*?)</script>", render("html/base.html"), re.DOTALL)
    hashes = [f"'sha256-{base64.b64encode(hashlib.sha256(each.encode()).digest()).decode()}'" for each in scripts]
    return (
        f"default-src 'none'; script-src 'self' {' '.join(hashes)}; style-src 'unsafe-inline'; img-src data:;"
        " font-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
