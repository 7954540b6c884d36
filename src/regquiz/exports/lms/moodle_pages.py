"""HTML that Moodle's filters leave as it is meant."""

import re
from functools import lru_cache
from html import escape

from markupsafe import Markup

from regquiz.exports.lms.pages import LmsPage
from regquiz.exports.lms.text_maths import text_maths
from regquiz.render.markup import FIGURE, to_html

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # stand for the braces of maths while all others are escaped
# What Moodle would turn into a picture, such as the (y) of len(y). Each of the two alternatives captures a start and
# then an ending. Writing the ending as entities hides it from the filter.
_EMOTICON = re.compile(
    r"(?=[(:;8B^PVx|])"  # this only makes the search quicker
    r"(?:(\((?:[ynh ]|yes|no|heart|grr|martin)|[:;][-o]?|[8B^]-)(\)+)|(:(?=\()|[:8PVx|;]-)([(|/.\[\]DIOPXop]\)*))"
)
_TAG = re.compile(r"(<[^>]*>)")


class MoodlePage(LmsPage):
    links = "@@PLUGINFILE@@/"

    def in_field(self, text: str) -> str:
        """A link inside a cloze field is dead, so a figure there gives way to its description."""
        return str(self.inline(FIGURE.sub(r"\g<alt>", text)))

    def option(self, text: str) -> Markup:
        return super().option(FIGURE.sub(r"\g<alt>", text))

    def in_dropdown(self, text: str) -> str:
        """A dropdown shows only plain text."""
        return _TAG.sub("", self.popover(text))

    def popover(self, text: str) -> str:
        """Feedback on a typed box or a dropdown pops up, and maths there is never typeset."""
        return _without_latex(text)

    def _file_name(self, name: str, content: str) -> str:
        """Each question has a folder of its own."""
        return re.sub(r"[^A-Za-z0-9_.-]", "-", name)

    def _maths(self, latex: str, display: bool) -> str:
        return super()._maths(latex, display).replace("{", _OPEN).replace("}", _CLOSE)

    def _finish(self, html: str) -> str:
        return _past_filters(html)


@lru_cache(maxsize=4096)
def _without_latex(text: str) -> str:
    html = to_html(text, inline=True, maths=lambda latex, _: text_maths(latex), figure=lambda _, alt: escape(alt))
    return _past_filters(html)


def _past_filters(html: str) -> str:
    """A brace outside maths could be taken for a cloze field, or make the maths filter show tags as text."""
    html = html.replace("{", "&#123;").replace("}", "&#125;").replace(_OPEN, "{").replace(_CLOSE, "}")
    if not _EMOTICON.search(html):
        return html
    pieces = _TAG.split(html)  # text and tags by turns
    pieces[::2] = [_EMOTICON.sub(_without_emoticon, text) for text in pieces[::2]]
    return "".join(pieces)


def _without_emoticon(match: re.Match[str]) -> str:
    return (match[1] or match[3]) + "".join(f"&#{ord(sign)};" for sign in match[2] or match[4])
