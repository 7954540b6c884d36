"""`regquiz scan`: one batch of files, read into the ledger as one intake."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from regquiz.collect.records import Notice, some_of
from regquiz.errors import RegquizError
from regquiz.files.writing import explaining_write_errors, folder_lock, sweep_temporaries, write_atomic
from regquiz.grading.sitting import Sitting
from regquiz.parallel import run_all
from regquiz.scanning.filing import file_pages
from regquiz.scanning.inputs import InputPage, list_pages, load
from regquiz.scanning.lookup import all_pages
from regquiz.scanning.owners import with_owners
from regquiz.scanning.pictures import image_file, scans_folder
from regquiz.scanning.reader import PageReader
from regquiz.scanning.records import ScannedPage


@dataclass(frozen=True)
class TakenIn:
    pages: list[ScannedPage]
    known: int  # pages that had been scanned before
    refused: list[str]
    intake: int | None


def take_in(sitting: Sitting, paths: Sequence[Path], workers: int | None) -> TakenIn:
    """The ledger is written once, at the end. Until then each page's reading is kept, in case the run is killed."""
    folder, scans = sitting.folder, scans_folder(sitting.folder)
    unfinished = scans / "unfinished"
    with folder_lock(scans):
        sweep_temporaries(scans)
        with explaining_write_errors(unfinished):
            unfinished.mkdir(exist_ok=True)
        notices: list[Notice] = []
        sources = list_pages(paths, unfinished, notices)
        refused = [each.message for each in notices if each.serious]
        known = {page.id: page for page in all_pages(sitting.ledger)}
        # A page whose image has been lost is read again, which restores the image.
        due = [each for each in sources if each.id not in known or not image_file(folder, known[each.id]).exists()]

        sitting.ledger.close()  # a connection must not be carried into a worker
        job = _ReadPage(PageReader(folder, sitting.exam), unfinished)
        pages = []
        for result in run_all(job, due, "Reading pages", workers=workers, worth_a_worker=3):
            if isinstance(result, str):
                refused.append(result)
            else:
                pages += [page for page in result if page.id not in known]

        with sitting.ledger.writing("scan", some_of([str(path) for path in paths], 3)) as batch:
            pages = with_owners(sitting, pages)
            file_pages(sitting, batch, pages)
        # Only this run's files are cleared. Any others are from a run that was killed, and let it resume.
        for source in sources:
            job.saved_reading(source).unlink(missing_ok=True)
            if source.path.parent == unfinished:
                source.path.unlink(missing_ok=True)
        if not any(unfinished.iterdir()):
            unfinished.rmdir()
    return TakenIn(pages, sum(each.id in known for each in sources), refused, batch.number)


@dataclass(frozen=True)
class _ReadPage:
    reader: PageReader
    unfinished: Path

    def __call__(self, source: InputPage) -> list[ScannedPage] | str:
        """The pages that the image shows, or why it cannot be opened."""
        saved = self.saved_reading(source)
        try:
            return msgspec.json.decode(saved.read_bytes(), type=list[ScannedPage])
        except (FileNotFoundError, msgspec.DecodeError):
            pass
        try:
            image = load(source)
        except RegquizError as error:
            return str(error)
        pages = self.reader.read(ScannedPage(source.id, source.name), image)
        write_atomic(saved, msgspec.json.encode(pages))
        return pages

    def saved_reading(self, source: InputPage) -> Path:
        return self.unfinished / f"{source.id}.json"
