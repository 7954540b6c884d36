"""Which requests a site refuses outright, and the headers that protect its pages."""

import base64
import hashlib
import ipaddress
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from flask import Flask, Response, abort, request

from regquiz.render.html import render

MOST_BYTES = 256 * 1024
View = TypeVar("View", bound=Callable[..., object])


def cross_site(view: View) -> View:
    """Let another site post to this view, which must check for itself who is asking."""
    vars(view)["cross_site"] = True
    return view


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def guard(app: Flask, *, shared: bool, names: Iterable[str]) -> None:
    """With `shared`, the site answers to `names` and to any address, as well as on loopback."""
    known = {name.lower() for name in names}
    policy = _policy()
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES

    @app.before_request
    def admit() -> None:
        # Another site can point its own name at this machine (DNS rebinding), but the browser then sends that name.
        host = re.sub(r":\d+$", "", request.host).strip("[]").lower()
        if not (is_loopback(host) or (shared and (host in known or _address(host)))):
            abort(400, "This site does not answer to that name. Whoever runs it can add the name with --allow-host.")
        if _is_foreign() and not getattr(app.view_functions.get(request.endpoint or ""), "cross_site", False):
            abort(403, "That request came from another site, so it was ignored.")
        if (request.content_length or 0) > MOST_BYTES:
            abort(413)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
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
    """Scripts must come from the site, except those within the base template. MathML needs inline styles."""
    scripts = re.findall(r"<script>(.*?)</script>", render("html/base.html"), re.DOTALL)
    hashes = [f"'sha256-{base64.b64encode(hashlib.sha256(each.encode()).digest()).decode()}'" for each in scripts]
    return (
        f"default-src 'none'; script-src 'self' {' '.join(hashes)}; style-src 'unsafe-inline';"
        " img-src 'self' data:; font-src data:; connect-src 'self'; form-action 'self'; base-uri 'none';"
        " frame-ancestors 'none'"
    )
