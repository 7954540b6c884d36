"""The command that runs the practice site."""

from pathlib import Path

from regquiz.cli.options import Commands, Options, add_bank, add_command, add_convention, banks, convention


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "practice", practice)
    parser.add_argument("--port", type=int, metavar="P", help="default: 8642, or any free port if that is taken")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="H",
        help="serve a class at this address, such as 0.0.0.0, with a history for each browser (default: only you)",
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name by which a class reaches the site; gives each browser its own history; may be repeated",
    )
    parser.add_argument("--history", type=Path, metavar="FILE", help="default: practice.sqlite in your data folder")
    add_bank(parser)
    add_convention(parser)


def practice(options: Options) -> None:
    """Open a revision site that marks you at once."""
    from regquiz.web.practice.server import serve

    serve(
        host=options.host,
        port=options.port,
        banks=banks(options),
        convention=convention(options),
        history=options.history,
        allow_hosts=options.allow_host,
        open_browser=not options.no_browser,
    )
