"""One document in whichever format a file name asks for."""

from collections.abc import Sequence
from pathlib import Path

from regquiz.errors import RegquizError
from regquiz.render import html, markdown
from regquiz.render.blocks import Document

SUFFIXES = (".html", ".md", ".pdf")


def suffix_of(path: Path) -> str:
    suffix = {".htm": ".html", ".markdown": ".md"}.get(path.suffix.lower(), path.suffix.lower())
    if suffix not in SUFFIXES:
        raise RegquizError(f"{path}: the extension picks the format. End the name with {', '.join(SUFFIXES)}.")
    return suffix


def page_suffixes(formats: str | Sequence[str]) -> tuple[str, ...]:
    """From the formats asked for papers or feedback, such as "html,pdf"."""
    names = [name.strip().lower() for name in (formats.split(",") if isinstance(formats, str) else formats)]
    if not names or not set(names) <= {"html", "pdf"}:
        raise RegquizError(f"the format must be html, pdf or html,pdf, not {','.join(names)!r}.")
    return tuple(f".{name}" for name in dict.fromkeys(names))


def render_document(name: str, suffix: str, folders: tuple[str, ...] = (), /, **context: object) -> bytes:
    """A document called `name` has the templates html/NAME.html, markdown/NAME.md and pdf/NAME.typ."""
    if suffix == ".pdf":
        from regquiz.render import pdf

        return pdf.render(f"pdf/{name}.typ", folders, **context)
    if suffix == ".md":
        return markdown.render(f"markdown/{name}.md", folders, embed_figures=True, **context).encode()
    return html.render(f"html/{name}.html", folders, **context).encode()


def lay_out(document: Document, suffix: str) -> bytes:
    return render_document("document", suffix, document=document)
