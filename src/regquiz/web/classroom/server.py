"""Running the class site."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from regquiz.course.folder import USUAL_PORT, Course, log
from regquiz.course.links import link_to
from regquiz.web import server
from regquiz.web.classroom.app import background_work, create_app
from regquiz.web.classroom.entrance import FIRST_LINK_MINUTES
from regquiz.web.classroom.garbage import short_collections
from regquiz.web.classroom.practice import MOST_AT_ONCE
from regquiz.web.guards import is_loopback

_THREADS = MOST_AT_ONCE + 12  # some are left for exams however busy practice is


def classroom(
    course: str | Path = ".",
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    allow_hosts: Iterable[str] = (),
    open_browser: bool = True,
) -> None:
    """Serve a course's class site until interrupted. With no `port`, it takes the one that it had last time."""
    names = list(allow_hosts)
    with closing(Course(course)) as opened:
        earlier = opened.accounts.last_address()
        # It never falls back on any free port, since the links that students hold lead to this one.
        usual = urlsplit(earlier).port or USUAL_PORT
        with server.listen(host, usual if port is None else port, usual) as listener:
            app = create_app(opened, shared=bool(names) or not is_loopback(host), names=server.host_names(host, names))
            address = server.address(host, listener)
            opened.accounts.remember_address(address)
            if earlier not in ("", address) and not opened.settings.address:
                log.warning("warning: the site was at %s before, so links written then do not lead here.", earlier)
            for problem in opened.problems():
                log.warning("warning: %s", problem)
            first_link = link_to(address, app.extensions["first link"].token)
            print(
                f"The class site is at {address}\n"
                f"Sign in as the instructor (in one browser, within {FIRST_LINK_MINUTES} minutes): {first_link}\n"
                "`regquiz links -o FILE` writes the students' links; add --staff for lasting staff links.\n"
                "Press Ctrl+C to stop.",
                flush=True,
            )
            with short_collections(), background_work(app):
                server.run(app, listener, threads=_THREADS, browse=first_link if open_browser else None)
