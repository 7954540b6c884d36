"""What each answer that a marker decides is worth, and what it has earned."""

from fractions import Fraction
from typing import NamedTuple

from regquiz.course.assessment import Assessment, Standing
from regquiz.grading.awards import award_text, credit_of
from regquiz.kinds import BoxMark
from regquiz.model.paper import Part, part_id_of
from regquiz.store.entries import Decision


class BoxResult(NamedTuple):
    """One box of a marked script. `part` is as amended, and has no prose, since these are kept for the whole class."""

    part: Part
    mark: BoxMark

    @property
    def out_of(self) -> Fraction:
        return self.part.marks / self.part.box_count

    @property
    def marks(self) -> Fraction:
        return self.mark.credit * self.out_of

    def marks_from(self, decision: Decision) -> Fraction:
        """What the decision gives. An amendment may since have given the box other `marks`."""
        return credit_of(self.part, decision) * self.out_of

    def marks_field(self, decision: Decision | None) -> str:
        """The decision as text for the form's marks field. It is empty if ticks on the rubric can show it."""
        if not decision or (decision.points and set(decision.points) <= {0, 1}):
            return ""
        return award_text(decision, self.part, self.out_of)


def box_results(exam: Assessment, standing: Standing) -> dict[str, BoxResult]:
    """For each of a student's boxes that waits for a person or has been decided by one, by the box's name."""
    script, results = exam.script(standing), {}
    for query in (*script.queries, *script.settled):
        marked = script.parts[part_id_of(query.box)]
        part, position = marked.part, marked.question.boxes(marked.part).index(query.box)
        results[query.box] = BoxResult(Part(part.name, part.marks, part.key), marked.mark.boxes[position])
    return results
