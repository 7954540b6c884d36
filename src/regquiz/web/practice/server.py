"""Running the practice site."""

import gc
import threading
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from regquiz.authoring.conventions import GivenConvention
from regquiz.web.guards import is_loopback
from regquiz.web.practice.app import create_app
from regquiz.web.practice.history import History, default_path
from regquiz.web.practice.library import Library
from regquiz.web.server import address, host_names, listen, run

USUAL_PORT = 8642


def serve(
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention = "default",
    history: str | Path | None = None,
    allow_hosts: Iterable[str] = (),
    open_browser: bool = True,
) -> None:
    """Serve the practice site until interrupted. With no `port`, the usual one is taken, or else any that is free."""
    names = list(allow_hosts)
    shared = bool(names) or not is_loopback(host)
    library = Library(banks, convention)
    with closing(History(Path(history or default_path()))) as store, listen(host, port, USUAL_PORT) as listener:
        app = create_app(library, store, shared=shared, names=host_names(host, names))
        url = address(host, listener)
        whose = "Each browser has its own history, kept in" if shared else "Your history is kept in"
        print(f"Practice is at {url}\n{whose} {store.path}\nPress Ctrl+C to stop.", flush=True)
        warming = threading.Timer(0.5, _warm_up, [library])
        warming.daemon = True
        warming.start()
        run(app, listener, threads=64 if shared else 8, browse=url if open_browser else None)


def _warm_up(library: Library) -> None:
    library.warm_up()
    # The garbage collector stops every request while it runs, so it is told to pass over the libraries' objects.
    gc.freeze()
