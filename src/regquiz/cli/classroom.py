"""Commands for the class site."""

import signal
from pathlib import Path

from regquiz.cli.options import Commands, Options, add_command, add_output, count, print_notes

_COURSE = "the folder from `init`, or any that holds built exams (default: this one)"


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "classroom", classroom)
    parser.add_argument("course", type=Path, nargs="?", default=Path(), metavar="COURSE", help=_COURSE)
    parser.add_argument("--port", type=int, metavar="P", help="default: the one used last time, or 8643")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="listen at this address, such as 0.0.0.0 (default: loopback)"
    )
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="another name for the site; may be repeated"
    )

    parser = add_command(commands, "links", links)
    parser.add_argument("course", type=Path, nargs="?", default=Path(), metavar="COURSE", help=_COURSE)
    add_output(parser, "the CSV file to write")
    parser.add_argument("--staff", action="store_true", help="the instructors' and markers' links instead")
    parser.add_argument(
        "--reissue", action="append", default=[], metavar="ID", help="replace this person's link; may be repeated"
    )
    parser.add_argument("--address", default="", metavar="URL", help="of the site (default: as in course.toml)")


def classroom(options: Options) -> None:
    """Run the class site, which hands out, takes in, marks and returns a course's exams."""
    from regquiz.web.classroom.server import classroom

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a service manager's stop closes the ledgers
    classroom(
        options.course,
        host=options.host,
        port=options.port,
        allow_hosts=options.allow_host,
        open_browser=not options.no_browser,
    )


def links(options: Options) -> None:
    """Write each student's private link to the class site, ready for a mail merge."""
    from urllib.parse import urlsplit

    from regquiz.course.links import links

    written = links(
        options.course,
        options.out,
        staff=options.staff,
        reissue=options.reissue,
        address=options.address,
        force=options.force,
    )
    site = urlsplit(next(iter(written.values())))
    if site.hostname in ("127.0.0.1", "localhost", "::1"):
        print_notes([f"These lead to {site.netloc}, which only this computer can reach. Set `address` in course.toml."])
    print(f"Wrote {count(len(written), 'link')} to {options.out}. Anyone with a link can sign in as its owner.")
