"""The class report, as one self-contained page."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median, pstdev

from regquiz.grading.summary import Result
from regquiz.model.exam import Exam
from regquiz.render import html
from regquiz.reports import statistics
from regquiz.reports.copying import FALSE_ALARMS, find_copying

MOST_LISTED = 15


def class_report(exam: Exam, results: Sequence[Result]) -> str:
    sat = [result for result in results if result.parts]
    shares = [statistics.share_of(result) for result in sat]
    order = {part_id: at for at, part_id in enumerate(exam.part_ids)}
    versions, versions_chance = statistics.versions(sat)
    return html.render(
        "html/report.html",
        exam.templates,
        settings=exam.settings,
        statuses=Counter(result.total.status for result in results),
        summary=_summary(shares) if shares else {},
        histogram=statistics.histogram(shares),
        reliability=statistics.reliability(sat),
        items=sorted(statistics.items(sat), key=lambda item: order[item.id]),
        misconceptions=statistics.misconceptions(sat)[:MOST_LISTED],
        unexpected=statistics.unexpected(sat)[:MOST_LISTED],
        versions=versions,
        versions_chance=versions_chance,
        dealt=any(result.version for result in results),
        flags=find_copying(results),
        false_alarms=FALSE_ALARMS,
    )


def _summary(shares: Sequence[float]) -> dict[str, float]:
    middle = {"Mean": fmean(shares), "Median": median(shares), "Standard deviation": pstdev(shares)}
    return middle | {"Lowest": min(shares), "Highest": max(shares)}
