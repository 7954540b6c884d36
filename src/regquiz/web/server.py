"""Listening on a port, and serving a site there."""

import logging
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import suppress

from flask import Flask

from regquiz.errors import RegquizError
from regquiz.web.connections import CrowdServer
from regquiz.web.guards import MOST_BYTES

_EVERY_ADDRESS = ("0.0.0.0", "::")


def listen(host: str, port: int | None, usual_port: int) -> socket.socket:
    """With no `port`, the usual one is taken, or else any that is free."""
    if not host:
        raise RegquizError("the host is empty. Give an address, such as 0.0.0.0 to serve a class.")
    if port is not None and not 0 <= port <= 65535:
        raise RegquizError(f"there is no port {port}. Choose one from 1 to 65535, or 0 for any that is free.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, usual_port), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise RegquizError(f"cannot listen on {host}: {error.strerror}. Choose another --port or --host.") from error


def host_names(host: str, allowed: Iterable[str]) -> list[str]:
    """The names by which a class may reach a site on this machine."""
    machine = socket.gethostname()
    return [*allowed, host, machine, f"{machine}.local"]


def address(host: str, listener: socket.socket) -> str:
    if host in _EVERY_ADDRESS:
        host = socket.gethostname()
    elif ":" in host:  # IPv6
        host = f"[{host}]"
    return f"http://{host}:{listener.getsockname()[1]}/"


def run(app: Flask, listener: socket.socket, *, threads: int, browse: str | None = None) -> None:
    """Serve until interrupted. `browse` is an address to open in the user's browser."""
    # Threads take short turns, so that a quick request, such as a save, is not kept waiting behind a slow one.
    sys.setswitchinterval(0.0005)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = CrowdServer(
        app,
        listener,
        threads=threads,
        channel_timeout=30,
        max_request_body_size=4 * MOST_BYTES,  # the site explains a small excess; a large one is not even read
        trusted_proxy="127.0.0.1",
        trusted_proxy_headers="x-forwarded-for x-forwarded-proto",
    )
    if browse:
        threading.Thread(target=webbrowser.open, args=[browse], daemon=True).start()
    server.run()
