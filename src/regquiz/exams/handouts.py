"""The files that one seat gets: the paper, its data and starters, and its worked solutions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from regquiz.model.exam import Copy
from regquiz.render.documents import render_document
from regquiz.render.starters import starters
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import keep_layout

Handout = tuple[Path, Callable[[], bytes]]  # its place within the exam's folder, and how to make it


def handouts(copy: Copy, suffixes: Sequence[str], templates: tuple[str, ...], staging: ExamFolder) -> Iterator[Handout]:
    """A printed paper's geometry goes to `staging`."""

    def printed(large_print: bool) -> bytes:
        from regquiz.render.paper_pdf import typeset_paper

        paper = typeset_paper(copy, templates, large_print=large_print)
        document = paper.pdf()
        keep_layout(staging, paper.layout, document)
        return document

    places, student = ExamFolder(Path()), copy.seat.student
    own = places.student_folder(student.id)
    for suffix in suffixes:
        if suffix == ".pdf":
            yield own / "paper.pdf", partial(printed, False)
            if student.large_print:
                yield own / "paper-large-print.pdf", partial(printed, True)
        else:
            yield own / f"paper{suffix}", partial(render_document, "paper", suffix, templates, copy=copy)
        solutions = partial(render_document, "solutions", suffix, templates, copy=copy)
        yield places.solutions_file(student.id, suffix), solutions
    for question in copy.paper.questions:
        if question.data:
            yield own / question.data_name, question.data.encode
        for starter in starters(question, copy.seat):
            yield own / starter.name, starter.text.encode
