"""Commands for putting a built exam on paper."""

from pathlib import Path

from regquiz.cli.options import Commands, Options, add_command, add_output, add_workers, count, print_notes, workers

_MOST_KEYS_LISTED = 10


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "print", print_pack)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder made by `build`")
    parser.add_argument("--copies", type=int, metavar="N", help="numbered copies of each version built with no roster")
    parser.add_argument("--force", action="store_true", help="replace files in staff/print/ that regquiz did not write")
    add_workers(parser)

    parser = add_command(commands, "moderate", moderate)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder made by `build`")
    add_output(parser, ".pdf or .html (default: DIR/staff/moderation.pdf)", required=False)
    add_workers(parser)


def print_pack(options: Options) -> None:
    """Write each room's papers and sign-in list for the printer, and the marker's keys."""
    from regquiz.exports.printing.pack import print_pack

    files = print_pack(options.folder, copies=options.copies, workers=workers(options), force=options.force)
    print("Print double-sided. Every paper starts on a fresh sheet.")
    for file in files:
        if file.contents in ("papers", "spares"):
            print(f"  {file.path}: {count(file.count, 'paper')}, {count(file.pages // 2, 'sheet')}")
    print("For invigilators:")
    for file in files:
        if file.contents == "sign-in":
            print(f"  {file.path}: {count(file.pages, 'page')}")
    keys = [file for file in files if file.contents == "keys"]
    print("For markers only:")
    for file in keys[:_MOST_KEYS_LISTED]:
        print(f"  {file.path}: {count(file.count, 'key')}, {count(file.pages, 'page')}")
    if unlisted := keys[_MOST_KEYS_LISTED:]:
        print(f"  and {count(len(unlisted), 'more file')}")
    if not any(file.scannable for file in files):
        print_notes(
            ["your pdf/paper.typ prints no page codes, so these papers cannot be scanned. See the bundled one."]
        )
    others = set(files[0].path.parent.glob("*.pdf")).difference(file.path for file in files)
    print_notes(f"{path} is not part of this pack, and was left as it is." for path in sorted(others))


def moderate(options: Options) -> None:
    """Write a pack for a second examiner: coverage, sample and extreme variants, and a fingerprint."""
    from regquiz.exports.printing.moderation import moderation_pack

    pack = moderation_pack(options.folder, options.out, workers=workers(options), force=options.force)
    print(f"Wrote {pack.path} (fingerprint {pack.fingerprint}).")
