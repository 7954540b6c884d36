"""The files of a bank that a question uses beside its own, such as images and those in _shared/."""

import hashlib
import os
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from regquiz.authoring import images
from regquiz.authoring.bank import Family
from regquiz.authoring.source import read_text
from regquiz.resources import QUESTION_BANK

# The lines on which Python imports a module, prose includes a file, or front matter names a list of settings.
_USE = re.compile(
    r"^\s*from\s+\.[\w.]*\s+import\s+(?:\([^)]*\)|.*)|<%-?\s*(?:include|import|from)\b.*|^settings\s*=.*", re.MULTILINE
)


def shared_files(family: Family) -> dict[str, str]:
    """A fingerprint of each, by its place in the bank. They are found by name, through any chain of uses."""
    offered = _bundled_helpers() | ({} if family.root == QUESTION_BANK else _helpers(family.root))
    found: dict[str, str] = {}
    texts = [read_text(path) for path in (family.path, family.script) if path]
    own, folder = unquote(" ".join(texts)), family.path.parent
    may_show_images = any(suffix in own.lower() for suffix in images.SUFFIXES)
    for path in family.root.rglob("*.*") if may_show_images else ():
        if path.suffix.lower() in images.SUFFIXES and os.path.relpath(path, folder).replace(os.sep, "/") in own:
            found[path.relative_to(family.root).as_posix()] = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    while texts:
        words = set(re.findall(r"[\w-]+", " ".join(_USE.findall(texts.pop()))))
        for name, path in offered.items():
            if path.stem in words and name not in found:
                texts.append(read_text(path))
                found[name] = hashlib.sha256(texts[-1].encode()).hexdigest()[:12]
    return dict(sorted(found.items()))


@cache
def _bundled_helpers() -> dict[str, Path]:
    return _helpers(QUESTION_BANK)


def _helpers(root: Path) -> dict[str, Path]:
    """Whatever is under a name that starts with an underscore, and any Python file that is no question's."""
    paths = (path for path in root.rglob("*.*") if path.suffix in (".md", ".py", ".toml"))
    return {
        name: path
        for path in paths
        if not (name := path.relative_to(root).as_posix()).startswith("_notes/")
        if "/_" in f"/{name}" or not path.with_suffix(".md").exists()
    }
