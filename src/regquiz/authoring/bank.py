"""Finding questions. A folder of them needs no index: each Markdown file is one, and its folder is its topic."""

import difflib
import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from regquiz.authoring.conventions import DEFAULT, Convention, GivenConvention, convention_of
from regquiz.authoring.source import FrontMatter, read_text, split_front_matter
from regquiz.errors import AuthoringError, RegquizError
from regquiz.parsing.names import GREEK
from regquiz.resources import QUESTION_BANK


@dataclass(frozen=True)
class Family:
    """One question's files. Nothing is read until it is needed."""

    path: Path
    root: Path
    convention: Convention = DEFAULT

    @property
    def id(self) -> str:
        return self.path.stem.replace("_", "-")

    @property
    def topic(self) -> str:
        return self.path.parent.name.replace("_", "-")

    @cached_property
    def script(self) -> Path | None:
        script = self.path.with_suffix(".py")
        return script if script.is_file() else None

    @property
    def program_path(self) -> Path:
        """The file that makes its answers: the Python file, or the Markdown if there is none."""
        return self.script or self.path

    @cached_property
    def _source(self) -> tuple[FrontMatter, str]:
        return split_front_matter(self.path, read_text(self.path))

    @property
    def about(self) -> FrontMatter:
        return self._source[0]

    @property
    def title(self) -> str:
        """In the course's symbols."""
        strength = self.convention.as_followed(self.about.follows).strength
        return self.about.title.replace(GREEK["lambda"], GREEK.get(strength, strength))

    @property
    def body(self) -> str:
        return self._source[1]

    def fingerprint(self) -> str:
        texts = [read_text(path) for path in (self.path, self.script) if path]
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


class Bank:
    """The bundled questions and those in `folders`. A later folder's question replaces one with the same id."""

    def __init__(self, folders: Iterable[str | Path] = (), convention: GivenConvention = DEFAULT) -> None:
        self.convention = convention_of(convention)
        self.folders = tuple(Path(folder).resolve() for folder in folders)
        self._families: dict[str, Family] = {}
        for root in (QUESTION_BANK, *self.folders):
            self._families |= _scan(root, self.convention)

    def __iter__(self) -> Iterator[Family]:
        return iter(sorted(self._families.values(), key=lambda family: (family.topic, family.id)))

    def __contains__(self, family_id: str) -> bool:
        return family_id in self._families

    def __getitem__(self, family_id: str) -> Family:
        if family_id not in self._families:
            close = difflib.get_close_matches(family_id.lower(), self._families, n=1)
            remedy = f"Did you mean {close[0]!r}?" if close else "`regquiz list` shows them all."
            raise RegquizError(f"there is no question {family_id!r}. {remedy}")
        return self._families[family_id]

    @property
    def topics(self) -> list[str]:
        return sorted({family.topic for family in self._families.values()})

    def in_topics(self, topics: Iterable[str]) -> list[Family]:
        """With no topics, every family."""
        topics = [topics] if isinstance(topics, str) else topics
        wanted = [topic.strip().lower().replace("_", "-").replace(" ", "-") for topic in topics]
        for topic in wanted:
            if topic not in map(str.lower, self.topics):
                raise RegquizError(f"there is no topic {topic!r}. The topics are: {', '.join(self.topics)}.")
        return [family for family in self if not wanted or family.topic.lower() in wanted]


def _scan(root: Path, convention: Convention) -> dict[str, Family]:
    if not root.is_dir():
        raise RegquizError(f"{root}: there is no such folder of questions. Check the path.")
    families: dict[str, Family] = {}
    for path in sorted(root.rglob("*.md")):
        if path.stem.upper() == "README" or any(name.startswith(("_", ".")) for name in path.relative_to(root).parts):
            continue
        family = Family(path, root, convention)
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]*", family.id):
            raise AuthoringError(f"{path}: name a question's file with letters, digits and underscores only.")
        if family.id in families:
            raise AuthoringError(f"{path} and {families[family.id].path} have the same id. Rename one.")
        families[family.id] = family
    return families


def list_questions(topics: Iterable[str] = (), *, banks: Iterable[str | Path] = ()) -> list[dict[str, str | int]]:
    """Each family's id, topic, mode, title, difficulty and minutes."""
    return [
        {"id": family.id, "topic": family.topic}
        | {name: getattr(family.about, name) for name in ("mode", "title", "difficulty", "minutes")}
        for family in Bank(banks).in_topics(topics)
    ]
