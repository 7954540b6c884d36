"""A question's Markdown file, split into its front matter and sections."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from regquiz.authoring.conventions import Followed
from regquiz.errors import AuthoringError
from regquiz.render.markup import fence_code

Mode = Literal["hand", "read", "code", "concept", "derive"]
Difficulty = Literal["easy", "medium", "hard"]
PoolKind = Literal["choice", "selection", "ordering", "matching"]
Setting = dict[str, object]

_FRONT_MATTER = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.DOTALL | re.MULTILINE)
_HEADING_OR_CODE = re.compile(r"^```.*?^```|^~~~.*?^~~~|^(#{2,3}) +([^\n]+?)[ \t]*$", re.DOTALL | re.MULTILINE)
# A pool starts at its first item, or at the Jinja statements directly above that.
_POOL_START = re.compile(r"^(?:<%[^\n]*%>\n)*[-*] \[[^\n]*?\](?!\()", re.MULTILINE)
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


class PoolSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """For a part that is written wholly in Markdown."""

    kind: PoolKind | None = None
    marks: Annotated[float, msgspec.Meta(gt=0)] | None = None
    show: Annotated[int, msgspec.Meta(ge=2, le=10)] | None = None
    shuffle: bool = True


class FrontMatter(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`settings` is a list of tables, one of which each variant gets, or the name of such a list in _shared/."""

    title: str
    mode: Mode = "concept"
    difficulty: Difficulty = "medium"
    minutes: Annotated[int, msgspec.Meta(gt=0)] = 5
    withhold: bool = False  # one solution answers every variant, so revision leaves it out while an exam uses it
    settings: str | list[Setting] = ""
    parts: dict[str, PoolSettings] = {}
    follows: tuple[Followed, ...] = ("symbols",)  # of the course's convention


@dataclass
class PartSource:
    """The Jinja source of one part."""

    prompt: str
    pool: str = ""
    hint: str = ""
    solution: str = ""
    rubric: str = ""
    mistakes: dict[str, str] = field(default_factory=dict)
    mistake_titles: dict[str, str] = field(default_factory=dict)  # plain text, so the same in every variant


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise AuthoringError(f"{path}: this is not UTF-8 text. Save it again as UTF-8.") from None


def split_front_matter(path: Path, text: str) -> tuple[FrontMatter, str]:
    match = _FRONT_MATTER.match(text)
    if not match:
        raise AuthoringError(f'{path}: start the file with +++, a line such as title = "…", and +++ again.')
    try:
        return msgspec.convert(tomllib.loads(match[1]), FrontMatter), text[match.end() :]
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise AuthoringError(f"{path}, front matter: {error}") from None


def split_sections(path: Path, body: str) -> tuple[str, dict[str, PartSource]]:
    """The stem, and each part's section in order."""
    body = fence_code(body)
    headings = [match for match in _HEADING_OR_CODE.finditer(body) if match[1]]
    if not headings or headings[0][1] != "##":
        raise AuthoringError(f"{path}: after the stem, start each part with a heading such as '## slope'.")
    sections: dict[str, PartSource] = {}
    seen: set[tuple[str, str]] = set()
    part = ""
    for heading, end in zip(headings, [match.start() for match in headings[1:]] + [len(body)], strict=True):
        title, text = heading[2], body[heading.end() : end].strip()
        title, _, caption = title.partition(": ") if title.lower().startswith("mistake ") else (title, "", "")
        part = title if heading[1] == "##" else part
        place = f"{path}, section '{heading[0].strip()}'"
        if (part, heading[1] + title) in seen:
            raise AuthoringError(f"{place}: this heading appears twice. Rename or remove one.")
        seen.add((part, heading[1] + title))
        kind, _, name = title.partition(" ")
        if heading[1] == "##":
            if not _NAME.fullmatch(title):
                raise AuthoringError(f"{place}: name a part with letters, digits and underscores only.")
            pool = _POOL_START.search(text)
            sections[part] = (
                PartSource(text[: pool.start()].strip(), text[pool.start() :]) if pool else PartSource(text)
            )
        elif kind.lower() == "mistake" and name:
            if "<<" in caption or "<%" in caption or "$" in caption:
                raise AuthoringError(f"{place}: a mistake's title is plain text. Put values and maths beneath it.")
            sections[part].mistakes[name.strip()] = text
            sections[part].mistake_titles[name.strip()] = caption.strip().rstrip(".")
        elif title.lower() in ("hint", "solution", "rubric"):
            setattr(sections[part], title.lower(), text)
        else:
            raise AuthoringError(f"{place}: use '### hint', '### solution', '### rubric' or '### mistake NAME: Title'.")
    return body[: headings[0].start()].strip(), sections
