"""The command for connecting the class site to a learning platform."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from regquiz.cli.options import Commands, Options, add_command, count, print_notes, print_table

if TYPE_CHECKING:
    from argparse import ArgumentParser

    from regquiz.web.lti.connection import Connection


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "lti", lti)
    parser.set_defaults(step=status, course=Path())
    steps = parser.add_subparsers(title="steps", metavar="STEP")

    def add_step(step: Callable[["Connection", Options], int | None]) -> "ArgumentParser":
        own = steps.add_parser(step.__name__, help=step.__doc__, description=step.__doc__)
        own.add_argument("--course", type=Path, default=Path(), metavar="DIR", help="its folder (default: this one)")
        own.set_defaults(step=step)
        return own

    add_step(status)
    add_step(invite)
    own = add_step(connect)
    own.add_argument("--issuer", required=True, help="Moodle calls it the platform ID")
    own.add_argument("--client-id", required=True, metavar="ID")
    own.add_argument("--login-url", required=True, metavar="URL", help="for authentication requests")
    own.add_argument("--token-url", required=True, metavar="URL", help="for access tokens")
    own.add_argument("--keys-url", required=True, metavar="URL", help="of the platform's public keys")
    own.add_argument("--audience", default="", metavar="URL", help="of token requests (default: the token URL)")
    for step in (link, unlink):
        add_step(step).add_argument("code", metavar="CODE", help="shown when an instructor opens the tool in the LMS")
    add_step(roster).add_argument("--add", action="store_true", help="add those who are not on the roster to it")
    own = add_step(match)
    own.add_argument("account", metavar="ACCOUNT", help="its code, from `lti roster`")
    own.add_argument("student", metavar="STUDENT", help='the student id, or "" to remove the match')
    add_step(marks).add_argument("--again", action="store_true", help="also send those that were sent before")


def lti(options: Options) -> int | None:
    """Connect the class site to an LMS by LTI 1.3, fetch its roster and send it marks."""
    from regquiz.course.folder import Course
    from regquiz.web.lti.connection import Connection

    with closing(Course(options.course)) as course:
        outcome: int | None = options.step(Connection(course), options)
    return outcome


def status(connection: "Connection", options: Options) -> None:
    """List the connected platforms and their courses."""
    known = connection.records.known()
    if not known.platforms:
        print("No LMS is connected. Start with `regquiz lti invite`.")
    for platform in known.platforms.values():
        print(f"Connected to {platform.issuer} as {platform.client_id}.")
    if known.courses:
        rows = [[code, "yes" if known.links.get(code) else "no", each.title] for code, each in known.courses.items()]
        print_table([["code", "linked", "course"], *rows])


def invite(connection: "Connection", options: Options) -> None:
    """Print what the LMS's administrator needs to register this site."""
    from regquiz.web.lti.registration import INVITATION_DAYS, invite

    urls = connection.urls
    print(f"Registration URL (works once, within {INVITATION_DAYS} days, while `regquiz classroom` runs):")
    print(f"  {invite(connection.records, urls)}")
    print("Or register the tool by hand with these, and then run `regquiz lti connect`:")
    print_table([["  Login URL", urls.login], ["  Tool and redirect URL", urls.launch], ["  Keys URL", urls.keys]])


def connect(connection: "Connection", options: Options) -> None:
    """Connect a platform in which the tool was registered by hand."""
    from regquiz.web.lti.records import Platform
    from regquiz.web.lti.registration import connect

    names = ("issuer", "client_id", "login_url", "token_url", "keys_url", "audience")
    connect(connection.records, Platform(**{name: getattr(options, name).strip() for name in names}))
    print("Connected. Now add the tool to your course in the LMS, and open it as an instructor.")


def link(connection: "Connection", options: Options) -> None:
    """Let an LMS course's members in, and send it marks."""
    print(f"Linked {connection.link(options.code).title}. Now run `regquiz lti roster`.")


def unlink(connection: "Connection", options: Options) -> None:
    """Stop letting an LMS course's members in, and stop sending it marks."""
    print(f"{connection.unlink(options.code).title} is no longer linked.")


def roster(connection: "Connection", options: Options) -> None:
    """Fetch the linked courses' students, and match them to the roster."""
    connection.fetch_roster()
    if added := connection.add_newcomers() if options.add else []:
        print(f"Added {count(len(added), 'student')} to {connection.course.roster_file}.")
        print("Build each exam again with --roster to give them papers.")
    people = connection.compare()
    rows = [[member.account.code, member.label, student.id, ""] for member, student in people.matched]
    rows += [
        [each.member.account.code, each.member.label, " ".join(f"{one.id}?" for one in each.candidates), each.doubt]
        for each in people.waiting
    ]
    print_table([["account", "name in the LMS", "student", "not matched because"], *rows])
    print(f"{len(people.matched):,} matched, {len(people.waiting):,} not matched.")
    if people.waiting:
        print("Settle one with `regquiz lti match ACCOUNT STUDENT`. --add puts those who are not on the roster on it.")
    if people.not_in_lms:
        print_notes([f"on the roster, but with no LMS account: {_some([each.id for each in people.not_in_lms])}."])


def match(connection: "Connection", options: Options) -> None:
    """Say which student an LMS account is."""
    connection.match({options.account: options.student})
    print("Matched." if options.student else "The match is removed. That student has a new private link.")


def marks(connection: "Connection", options: Options) -> int:
    """Send the released, final marks now. The running site does this by itself."""
    from regquiz.web.lti.marks import send_marks

    outcome = send_marks(connection, again=options.again)
    print(f"Sent {count(outcome.sent, 'mark')}, and cleared {outcome.cleared:,}.")
    if outcome.left_out:
        print_notes([f"not sent, for want of a matched LMS account: {_some(sorted(outcome.left_out))}."])
    for problem in dict.fromkeys(outcome.problems):
        print(f"error: {problem}", file=sys.stderr)
    return 1 if outcome.problems else 0


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:10]) + (f" and {len(ids) - 10:,} more" if len(ids) > 10 else "")
