"""Result files, which a starter's last cell saves. Each contends only for the boxes that it fills."""

from collections.abc import Sequence

from msgspec.structs import replace

from regquiz.collect.records import Repeats, filled
from regquiz.grading.submissions import Chosen, Submission, choose


class ProgramResults:
    """One student's, with their answers by box name."""

    def __init__(self, repeats: Repeats) -> None:
        self.files: list[Submission] = []
        self._repeats = repeats
        self._picked: dict[str, int] = {}  # by box, until another result for it comes in

    def add(self, file: Submission) -> None:
        self.files.append(file)
        self._picked = {box: picked for box, picked in self._picked.items() if box not in filled(file.entry)}

    def pick(self, picked: Submission) -> None:
        self._picked |= dict.fromkeys(filled(picked.entry), picked.id)

    def contests(self, submitted: Sequence[Submission]) -> dict[str, Chosen]:
        """For each box that a result fills, the choice among all that fill it, a submitted paper included."""
        contests = {}
        for box in dict.fromkeys(box for file in self.files for box in filled(file.entry)):
            claims = [
                each._replace(entry=replace(each.entry, answers={box: each.entry.answers[box]}))
                for each in sorted((*self.files, *submitted), key=lambda each: each.id)
                if box in filled(each.entry)
            ]
            contests[box] = choose(
                [each for each in claims if each.id == self._picked.get(box)] or claims, self._repeats
            )
        return contests
