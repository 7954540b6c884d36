"""Running the practice site."""

import gc
import logging
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from waitress.server import create_server

from regquiz.errors import RegquizError
from regquiz.web.practice.app import create_app
from regquiz.web.practice.guards import MOST_BYTES, is_loopback
from regquiz.web.practice.history import History, default_path
from regquiz.web.practice.library import Library

USUAL_PORT = 8642
_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    banks: Iterable[str | Path] = (),
    history: str | Path | None = None,
    allow_hosts: Iterable[str] = (),
    open_browser: bool = True,
) -> None:
    """Serve the practice site until interrupted. With no `port`, the usual one is taken, or else any that is free."""
    names = list(allow_hosts)
    shared = bool(names) or not is_loopback(host)
    library = Library(banks)
    with closing(History(Path(history or default_path()))) as store, _listen(host, port) as listener:
        machine = socket.gethostname()
        app = create_app(library, store, shared=shared, names=[*names, host, machine, f"{machine}.local"])
        shown = machine if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        url = f"http://{shown}:{listener.getsockname()[1]}/"
        whose = "Each browser has its own history, kept in" if shared else "Your history is kept in"
        print(f"Practice is at {url}\n{whose} {store.path}\nPress Ctrl+C to stop.", flush=True)

        # Drawing a question takes far longer than marking one. Short turns and spare threads let marking overtake.
        sys.setswitchinterval(0.0005)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            app,
            sockets=[listener],
            threads=64 if shared else 8,
            connection_limit=480,
            channel_timeout=30,
            max_request_body_size=4 * MOST_BYTES,  # the site explains a small excess; a large one is not even read
        )
        warming = threading.Timer(0.5, _warm_up, [library])
        warming.daemon = True
        warming.start()
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.run()


def _warm_up(library: Library) -> None:
    library.warm_up()
    # Each full collection would otherwise stop every request for a tenth of a second to search the libraries.
    gc.freeze()


def _listen(host: str, port: int | None) -> socket.socket:
    if not host:
        raise RegquizError("the host is empty. Give an address, such as 0.0.0.0 to serve a class.")
    if port is not None and not 0 <= port <= 65535:
        raise RegquizError(f"there is no port {port}. Choose one from 1 to 65535, or 0 for any that is free.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise RegquizError(f"cannot listen on {host}: {error.strerror}. Choose another --port or --host.") from error
