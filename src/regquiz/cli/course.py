"""Commands for getting started."""

import shlex
from pathlib import Path

from regquiz.cli.options import Commands, Options, add_command, add_workers, print_table, workers
from regquiz.errors import RegquizError
from regquiz.resources import OWN_QUESTIONS


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "demo", demo)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("regquiz-demo"), metavar="DIR")
    add_workers(parser)

    parser = add_command(commands, "init", init)
    parser.add_argument("folder", type=Path, metavar="DIR")

    parser = add_command(commands, "new", new)
    parser.add_argument("id", nargs="?", metavar="ID", help="such as my-question (default: that of --from)")
    parser.add_argument(
        "--topic", metavar="T", help="its folder within the bank (default: my-topic, or the original's)"
    )
    parser.add_argument("--bank", type=Path, default=OWN_QUESTIONS, metavar="DIR", help="default: ./questions")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--concept", action="store_true", help="a question with no Python")
    start.add_argument("--from", dest="copy_of", metavar="ID", help="start from a copy of this question")


def demo(options: Options) -> None:
    """Build a sample exam, grade a simulated class, and write a revision sheet."""
    from regquiz.course.demo import demo

    files = demo(options.folder, workers=workers(options))
    print("Built an exam for a simulated class, and marked it. Open these:")
    print_table([[f"  {what}", path] for what, path in files.items()])
    folder = shlex.quote(str(options.folder))
    print(f"`regquiz classroom {folder}` opens its class site, with homework to mark and an appeal to answer.")
    print("Next: `regquiz init my-course` to set an exam, or `regquiz practice` to revise.")


def init(options: Options) -> None:
    """Start a course folder, with a sample exam and roster and three ready-made exams."""
    from regquiz.course.starting import init

    for path in init(options.folder):
        print(f"Wrote {path}")
    print(f"Next: cd {shlex.quote(str(options.folder))} && regquiz build exam.toml --roster roster.csv --out built")
    print("Then print the papers, or hand them out on the class site with `regquiz classroom`.")


def new(options: Options) -> None:
    """Start a working question in your own folder."""
    from regquiz.course.starting import new

    name = options.id or options.copy_of
    if not name:
        raise RegquizError("give the new question an id, as in `regquiz new my-question`, or give --from ID.")
    for path in new(name, bank=options.bank, topic=options.topic, concept=options.concept, copy_of=options.copy_of):
        print(f"Wrote {path}")
    if name == options.copy_of:
        print(f"This copy now takes the place of the bundled {name}.")
    rest = name.replace("_", "-")
    if options.bank != OWN_QUESTIONS:
        rest += f" --bank {shlex.quote(str(options.bank))}"
    print(f"Edit, then: regquiz show {rest} && regquiz check {rest}")
