"""File names made from student ids."""

import hashlib
import re
import unicodedata

_ORDINARY = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@+-]{0,63}")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def safe_name(student_id: str) -> str:
    """A file or folder name that is valid on every system and depends on the id alone.

    Ordinary ids are unchanged, so two that differ only in case must be refused elsewhere, as the roster does.
    """
    if _ORDINARY.fullmatch(student_id) and not student_id.endswith(".") and not _WINDOWS_DEVICE.match(student_id):
        return student_id
    unaccented = unicodedata.normalize("NFKD", student_id).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall(r"[A-Za-z0-9]+", unaccented))[:32] or "id"
    digest = hashlib.sha256(student_id.encode("utf-8", "surrogatepass")).hexdigest()[:12]
    # No ordinary id holds a tilde, so nobody can choose an id equal to another's hashed name.
    return f"{stem}~{digest}"
