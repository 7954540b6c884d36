import pytest

from regquiz.authoring.bank import Bank
from regquiz.web.practice import progress
from regquiz.web.practice.records import Outcome, Slip

NOON, HOUR, DAY = 1_800_000_000, 3600, 86400


@pytest.fixture
def families(bank):
    return Bank([bank]).in_topics(["drill"])


def results(**scores):
    return [Outcome(f"drill-{name}", "1", NOON + at, score) for at, (name, score) in enumerate(scores.items())]


def test_a_failed_family_returns_soon_but_not_at_once(families):
    done = results(choice=1, slope=0)
    assert progress.most_needed(progress.standings(families, done, NOON + 60)).id == "drill-essay"
    assert progress.most_needed(progress.standings(families, done, NOON + HOUR)).id == "drill-slope"


def test_each_success_puts_a_family_off_for_longer(families):
    done, now, gaps = [], NOON, []
    for _ in range(3):
        done.append(Outcome(families[0].id, "1", now, 1))
        gaps.append(progress.standings(families, done, now)[0].due_in)
        now += gaps[-1]
    assert DAY <= gaps[0] < gaps[1] < gaps[2]


def test_mastery_counts_untried_families_and_fades(families):
    def mastery(now):
        return progress.topics(progress.standings(families, results(choice=1, slope=0.5), now))[0].mastery

    assert mastery(NOON + 60) == pytest.approx((1 + 0.5 + 0) / 3)
    assert mastery(NOON + 90 * DAY) < mastery(NOON + 9 * DAY) < 0.5


def test_mistakes_are_ranked_and_lead_the_revision_sheet(families):
    done = [
        *results(choice=0),
        Outcome("drill-slope", "1", NOON, 0.5, slips=(Slip("a", "rare"), Slip("a", "common"))),
        Outcome("drill-slope", "2", NOON, 0.5, slips=(Slip("a", "common"),)),
        Outcome("since-removed", "1", NOON, 0, slips=(Slip("a", "common"),)),
    ]
    habits = progress.habits(families, done)
    assert [(habit.name, habit.times) for habit in habits] == [("common", 2), ("rare", 1)]
    assert progress.to_revise(progress.standings(families, done, NOON), habits) == ["drill-slope", "drill-choice"]


def test_the_revision_sheet_is_about_the_students_mistakes(client):
    client.get("/q/drill-slope/1")
    client.post("/q/drill-slope/1", data={"do": "check:0", "1a": "31/14"})
    assert "No penalty" in client.get("/progress").text
    sheet = client.get("/sheet.md").text
    assert "Drill slope" in sheet and "Drill choice" not in sheet
    assert client.get("/sheet.pdf").data.startswith(b"%PDF")


@pytest.mark.parametrize(("score", "hinted"), [(0.95, False), (0.7, False), (1, True)])
def test_a_steady_pass_is_put_off_for_longer_and_longer(families, score, hinted):
    done, now, gaps = [], NOON, []
    for _ in range(5):
        done.append(Outcome(families[0].id, "1", now, score, hinted))
        gaps.append(progress.standings(families, done, now)[0].due_in)
        now += gaps[-1]
    assert gaps == sorted(gaps) and gaps[0] >= DAY and gaps[-1] >= 7 * DAY


def test_mistakes_of_one_name_in_different_parts_are_kept_apart(families):
    slips = (Slip("a", "mean_error", "In the weights."), Slip("d", "mean_error", "In the errors."))
    habits = progress.habits(families, [Outcome("drill-slope", "1", NOON, 0, slips=slips)])
    assert [(each.letter, each.feedback) for each in habits] == [("a", "In the weights."), ("d", "In the errors.")]
