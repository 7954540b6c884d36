"""The notices about files, which last until each file is given again."""

from regquiz.collect.records import Notice, Remarks
from regquiz.grading.origins import is_within
from regquiz.store.ledger import Ledger


def standing_notices(ledger: Ledger) -> list[Notice]:
    """What was said about each file when it was last given."""
    notices: list[Notice] = []
    for record in ledger.read(Remarks):
        places = record.entry.places
        notices = [each for each in notices if "" not in places and not is_within(each.source, places)]
        notices += record.entry.notices
    return notices
