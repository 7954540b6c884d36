"""The files of a bank that a question uses beside its own, such as images and those in _shared/."""

import hashlib
import os
import re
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
    offered = {
        path.relative_to(root).as_posix(): path for root in (QUESTION_BANK, family.root) for path in _helpers(root)
    }
    found: dict[str, str] = {}
    texts = [read_text(path) for path in (family.path, family.script) if path]
    own, folder = unquote(" ".join(texts)), family.path.parent
    for path in family.root.rglob("*.*"):
        if path.suffix.lower() in images.SUFFIXES and os.path.relpath(path, folder).replace(os.sep, "/") in own:
            found[path.relative_to(family.root).as_posix()] = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    while texts:
        words = set(re.findall(r"[\w-]+", " ".join(_USE.findall(texts.pop()))))
        for name, path in offered.items():
            if path.stem in words and name not in found:
                texts.append(read_text(path))
                found[name] = hashlib.sha256(texts[-1].encode()).hexdigest()[:12]
    return dict(sorted(found.items()))


def _helpers(root: Path) -> list[Path]:
    """Whatever is under a name that starts with an underscore, and any Python file that is no question's."""
    return [
        path
        for path in root.rglob("*.*")
        if path.suffix in (".md", ".py", ".toml") and path.relative_to(root).parts[0] != "_notes"
        if "/_" in f"/{path.relative_to(root).as_posix()}" or not path.with_suffix(".md").exists()
    ]
