"""Files given in the orders, and with the slips, that real marking brings."""

import json
import re
import shutil

import pytest
from course_files import by_id, contents, exam_file, fixed_exam, roster, rows, table, write
from sittings import answers_file, cells, marks, script, standing

from regquiz import RegquizError, amend, build, grade, gradebook, log, pick, undo
from regquiz.cli import main
from regquiz.store.entries import Response
from regquiz.store.ledger import Ledger

TEN, ELEVEN = "2026-06-01T10:00:00.123Z", "2026-06-01T11:00:00.456Z"


def warnings(graded):
    return " ".join(each.message for each in graded.notices if each.serious)


def test_a_filled_cell_sets_its_box_and_an_empty_or_missing_one_changes_nothing(out, tmp_path):
    grade(out, table(tmp_path / "all.csv", [script(each, best="10") for each in "bcd"]))
    column = table(tmp_path / "column.csv", [cells("b", best="1"), cells("c", best="1"), cells("d", best=" ")])
    assert marks(grade(out, column)) == {"b": 10, "c": 10, "d": 9}
    most = table(tmp_path / "most.csv", [script("b", slope=""), script("c", slope="5")])
    assert marks(grade(out, most)) == {"b": 10, "c": 8, "d": 9}
    assert marks(grade(out, table(tmp_path / "clear.csv", [cells("b", zeros=" [Clear] ")])))["b"] == 8


def test_two_markers_tables_saved_in_turn_under_one_name_both_count(out, tmp_path):
    grade(out, table(tmp_path / "marks.csv", [cells(each, slope="3/7") for each in "bc"]))
    assert marks(grade(out, table(tmp_path / "marks.csv", [cells(each, best="1") for each in "bc"]))) == {
        "b": 3,
        "c": 3,
    }


@pytest.mark.parametrize("again", ["all.csv", "all (1).csv"])
def test_only_what_changed_in_a_table_is_new(out, tmp_path, again):
    everyone = [script("b", best="10"), script("c", slope="5"), script("001", prediction="")]
    grade(out, table(tmp_path / "all.csv", everyone))
    grade(out, table(tmp_path / "fix.csv", [cells("b", best="1")]))
    everyone[1] = script("c")
    graded = grade(out, table(tmp_path / again, [*everyone, script("d")]))
    assert marks(graded) == {"001": 9, "b": 10, "c": 10, "d": 10}
    assert grade(out, tmp_path / again).intake is None
    assert marks(undo(out, 1)[1])["001"] == 9  # the later copy holds that row too


def test_an_edited_copy_is_not_undone_by_its_original(out, tmp_path):
    everyone = [script(each, best="10") for each in "bcd"]
    grade(out, table(tmp_path / "all.csv", everyone))
    grade(out, table(tmp_path / "all-fixed.csv", [script("b"), *everyone[1:]]))
    assert marks(grade(out, table(tmp_path / "all.csv", [*everyone, script("e")]))) == {
        "b": 10,
        "c": 9,
        "d": 9,
        "e": 10,
    }


def test_a_moved_course_knows_its_files_again(out, tmp_path, tmp_path_factory):
    grade(out, table(tmp_path / "all.csv", [script("b", best="10")]))
    grade(out, table(tmp_path / "fix.csv", [cells("b", best="1")]))
    moved = shutil.copytree(tmp_path, tmp_path_factory.mktemp("elsewhere") / "course")
    assert marks(grade(moved / "out", table(moved / "all.csv", [script("b", best="10"), script("c")])))["b"] == 10


def test_replace_sets_aside_what_came_before_and_can_be_undone(out, tmp_path):
    grade(out, table(tmp_path / "1.csv", [script("b"), script("c")]))
    assert marks(grade(out, table(tmp_path / "2.csv", [cells("c", best="1")]), replace=True)) == {"c": 1}
    assert marks(undo(out)[1]) == {"b": 10, "c": 10}


def test_a_trial_never_replaces_real_answers(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b", best="10")]))
    graded = grade(out, out / "staff/answers.csv")
    assert (marks(graded), graded.intake) == ({"b": 9}, None)
    assert "trial" in warnings(graded)


def test_a_respelt_copy_of_the_key_is_a_trial_and_never_outlives_real_answers(out, tmp_path):
    respelt = [row | {"fixed.prediction": "30.0", "fixed.slope": "0,42860"} for row in rows(out / "staff/answers.csv")]
    grade(out, table(tmp_path / "copy.csv", respelt))
    assert set(standing(out).values()) == {"10/13 trial"}
    assert "trial" in (out / "results/feedback/b.html").read_text(encoding="utf-8").lower()
    assert "trial" in (out / "results/report.html").read_text(encoding="utf-8").lower()
    with pytest.raises(RegquizError, match="trial"):
        gradebook(out, "moodle", tmp_path / "g.csv")
    assert marks(grade(out, table(tmp_path / "r.csv", [script("b")]))) == {"b": 10}
    assert marks(undo(out)[1]) == {}
    assert {total.status for total in grade(out, tmp_path / "copy.csv").totals.values()} == {"trial"}


@pytest.mark.parametrize("saved_at", [TEN, ""])
def test_a_corrected_id_in_an_answers_file_counts(out, tmp_path, saved_at):
    path = answers_file(out, tmp_path / "in/handed-in.json", "c", saved_at=saved_at, best="10")
    grade(out, tmp_path / "in")
    write(path, path.read_text(encoding="utf-8").replace('"c"', '"e"'))
    assert marks(grade(out, tmp_path / "in")) == {"e": 9}


def test_two_students_files_that_pass_through_one_name_both_count(out, tmp_path):
    grade(out, answers_file(out, tmp_path / "answers.json", "c", saved_at=TEN))
    assert marks(grade(out, answers_file(out, tmp_path / "answers.json", "e", saved_at=ELEVEN))) == {"c": 10, "e": 10}


def test_corrected_and_swapped_ids_in_a_table_count(out, tmp_path):
    first, second, others = {"best": "10"}, {"slope": ""}, [script("001"), script("b")]
    grade(out, table(tmp_path / "r.csv", [*others, script("c", **first), script("d", **second)]))
    swapped = table(tmp_path / "r.csv", [*others, script("d", **first), script("c", **second)])
    assert marks(grade(out, swapped)) == {"001": 10, "b": 10, "c": 8, "d": 9}
    corrected = table(tmp_path / "r.csv", [*others, script("e", **first), script("c", **second)])
    assert marks(grade(out, corrected)) == {"001": 10, "b": 10, "c": 8, "e": 9}


def test_two_rows_with_one_id_are_provisional_until_the_id_is_corrected(out, tmp_path):
    assert marks(grade(out, table(tmp_path / "r.csv", [script("b"), script("b", best="10")]))) == {"b": "9?"}
    assert marks(grade(out, table(tmp_path / "r.csv", [script("b"), script("d", best="10")]))) == {"b": 10, "d": 9}


def test_a_removed_file_stops_counting_but_an_emptied_folder_loses_nothing(each_their_own, tmp_path):
    out, inbox = each_their_own, tmp_path / "in"
    answers_file(out, inbox / "first.json", "b", saved_at=TEN)
    mistake = answers_file(out, inbox / "second.json", "b", saved_at=ELEVEN, best="10")
    assert marks(grade(out, inbox)) == {"b": 9}
    mistake.unlink()
    assert marks(grade(out, inbox)) == {"b": 10}
    shutil.rmtree(inbox)
    answers_file(out, inbox / "late.json", "c", saved_at=ELEVEN)
    assert marks(grade(out, inbox)) == {"b": 10, "c": 10}


def test_a_blank_resubmission_takes_nothing_away(each_their_own, tmp_path):
    out = each_their_own
    first = answers_file(out, tmp_path / "first.json", "b", saved_at=TEN)
    blank = json.loads(first.read_text(encoding="utf-8")) | {"saved_at": ELEVEN, "answers": {}}
    graded = grade(out, [first, write(tmp_path / "blank.json", json.dumps(blank))])
    assert marks(graded) == {"b": 10} and "blank.json: it is blank" in warnings(graded)


@pytest.mark.parametrize(("saved_at", "meanwhile"), [(ELEVEN, "9?"), ("2131-01-01T00:00:00Z", "10?")])
@pytest.mark.parametrize(("picked", "final"), [(0, 10), (1, 9)])
def test_with_versions_a_rival_file_is_provisional_until_a_person_picks(
    out, tmp_path, saved_at, meanwhile, picked, final
):
    files = [answers_file(out, tmp_path / "first.json", "c", saved_at=TEN)]
    grade(out, files)
    files.append(answers_file(out, tmp_path / "later.json", "c", saved_at=saved_at, best="10"))
    graded = grade(out, files[1])
    assert marks(graded) == {"c": meanwhile}
    with pytest.raises(RegquizError, match=r"later\.json"):
        pick(out, "c")
    assert main(["pick", str(out), "C", re.findall(r"number (\d+)", warnings(graded))[picked]]) == 0
    assert marks(grade(out, files)) == {"c": final}
    assert marks(grade(out, answers_file(out, tmp_path / "third.json", "c", saved_at="2026-06-02", slope="5"))) == {
        "c": "8?"
    }


def test_a_resubmission_needs_nobody_when_a_platform_vouches_for_it(out, tmp_path):
    for name, saved_at, best in [("10-00-00_a", TEN, "10"), ("11-00-00_b", ELEVEN, "1")]:
        answers_file(out, tmp_path / f"in/Exam_c_attempt_2026-06-01-{name}.json", "c", saved_at=saved_at, best=best)
    assert marks(grade(out, tmp_path / "in")) == {"c": 10}


def test_a_correction_outlasts_a_resubmission_that_leaves_its_box_alone(each_their_own, tmp_path):
    out = each_their_own
    grade(out, answers_file(out, tmp_path / "1.json", "b", saved_at=TEN, best="ten", slope="5"))
    grade(out, table(tmp_path / "fix.csv", [cells("b", best="1")]))
    assert marks(grade(out, answers_file(out, tmp_path / "2.json", "b", saved_at=ELEVEN, best="ten"))) == {"b": 10}


def test_a_forms_rows_are_submissions_and_a_corrected_download_corrects_them(each_their_own, tmp_path):
    out, first = each_their_own, script("b", best="10") | {"Timestamp": TEN}
    second = script("b", slope="") | {"Timestamp": ELEVEN}
    assert marks(grade(out, table(tmp_path / "form.csv", [first, second]))) == {"b": 8}
    column = cells("b", prediction="1") | {"Timestamp": ELEVEN}
    assert marks(grade(out, table(tmp_path / "column.csv", [column]))) == {"b": 7}
    late = script("c") | {"Timestamp": ELEVEN}
    assert marks(grade(out, table(tmp_path / "form.csv", [first, second, late]))) == {"b": 7, "c": 10}
    assert marks(grade(out, table(tmp_path / "form.csv", [first, late]))) == {"b": 8, "c": 10}


def test_a_later_row_that_bears_only_a_typed_id_and_earns_little_is_provisional(each_their_own, tmp_path):
    form = [script("b") | {"Timestamp": TEN}, cells("b", slope="77", best="1") | {"Timestamp": ELEVEN}]
    assert marks(grade(each_their_own, table(tmp_path / "form.csv", form))) == {"b": "1?"}


def test_wherever_a_table_is_cut_off_no_short_total_is_final(out, tmp_path):
    whole = table(tmp_path / "whole.csv", [script("b"), script("c")]).read_bytes()
    start, last_cell = whole.rindex(b"\nc,") + 1, whole.rindex(b",")
    for length in range(start + 1, last_cell + 1, 3):
        (tmp_path / "r.csv").write_bytes(whole[:length])
        graded = grade(out, tmp_path / "r.csv", dry_run=True)
        assert graded.totals["c"].status != "marked" and "cut off" in warnings(graded), whole[:length]
    assert marks(grade(out, tmp_path / "r.csv"))["b"] == 10
    (tmp_path / "r.csv").write_bytes(whole)
    graded = grade(out, tmp_path / "r.csv")
    assert (marks(graded), warnings(graded)) == ({"b": 10, "c": 10}, "")


def test_a_short_last_row_can_be_accepted(out, tmp_path):
    assert marks(grade(out, write(tmp_path / "r.csv", "student_id,1a,1b\nb,3/7"))) == {"b": "2?"}
    assert marks(pick(out, "b")) == {"b": 2}


def test_tables_and_commands_take_each_papers_own_numbers(tmp_path):
    exam = exam_file(tmp_path, "ridge-one-feature", "soft-threshold", top="shuffle = true")
    out = build(exam, tmp_path / "out", roster=roster(tmp_path, "abcdef"), seed="x").folder
    grade(out, out / "staff/answers.csv")
    key, typed = by_id(out / "staff/answers.csv"), {each: {"student_id": each} for each in "abcdef"}
    for row in rows(out / "results/parts.csv"):
        for box, text in key[row["student_id"]].items():
            if f"{box}.".startswith(f"{row['part']}."):
                typed[row["student_id"]][f"Q{row['number'][0]}({row['number'][1]}){box.removeprefix(row['part'])}"] = (
                    text
                )
    totals = grade(out, table(tmp_path / "r.csv", typed.values())).totals
    assert {(total.status, total.marks == total.out_of) for total in totals.values()} == {("marked", True)}
    with pytest.raises(RegquizError, match="not the same on every paper"):
        amend(out, "drop", "1a", reason="Because")
    amend(out, "override", "2(a)", student="A", marks=0, reason="Because")
    assert [(row["student_id"], row["number"]) for row in rows(out / "results/parts.csv") if row["marks"] == "0"] == [
        ("a", "2a")
    ]


def test_log_and_undo(out, tmp_path, capsys):
    grade(out, table(tmp_path / "all.csv", [script("b", best="10"), script("c")]))
    grade(out, table(tmp_path / "fix.csv", [cells("b", best="1"), cells("c", best="10")]))
    amend(out, "drop", "1f", reason="Not taught")
    assert marks(undo(out)[1]) == {"b": 10, "c": 9}
    assert marks(undo(out, 2, student="c")[1]) == {"b": 10, "c": 10}
    assert marks(undo(out)[1]) == {"b": 9, "c": 10}
    assert [(each.intake.source, each.is_withdrawn) for each in log(out)[:3]] == [
        ("all.csv", False),
        ("fix.csv", True),
        ("amend drop 1f", True),
    ]
    before = contents(out)
    assert marks(undo(out, 1, dry_run=True)[1]) == {}
    for number, words in [(2, "already withdrawn"), (99, "no intake 99")]:
        with pytest.raises(RegquizError, match=words):
            undo(out, number)
    assert contents(out) == before
    assert marks(undo(out, 4)[1]) == {"b": 8, "c": 9}  # undoing the undo puts the amendment back
    assert main(["log", str(out), "--student", "b"]) == 0
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("fix.csv, row 2", "1d: '10'", "(withdrawn)", "Not taught", "puts back 3"))
    assert "row 3" not in printed


def test_long_runs_of_like_messages_are_summarised(out, tmp_path, capsys):
    assert main(["grade", str(out), str(table(tmp_path / "r.csv", [script(f"x{n}") for n in range(200)]))]) == 0
    printed = capsys.readouterr().err
    assert len(printed.splitlines()) < 8 and "197 more like this" in printed
    assert sum(row["kind"] == "unknown_id" for row in rows(out / "results/notices.csv")) == 200


def test_a_copy_of_the_key_from_before_a_late_student_is_still_a_trial(tmp_path):
    exam, out = fixed_exam(tmp_path), tmp_path / "out"
    build(exam, out, roster=roster(tmp_path, "ab"), spares=1)
    copy = shutil.copy(out / "staff/answers.csv", tmp_path / "copy.csv")
    for ids in ("abc", "abcd"):
        build(exam, out, roster=roster(tmp_path, ids))
    assert [each.status for each in grade(out, copy).totals.values()] == ["trial", "trial", "absent", "absent"]
    assert marks(grade(out, table(tmp_path / "real.csv", [script("c")]))) == {"c": 10}


def by_route(out, route, **changes):
    row = script("c", **changes)
    if route == "file":
        return grade(out, answers_file(out, out.parent / "c.json", "c", saved_at=TEN, **changes))
    if route == "table":
        return grade(out, table(out.parent / "typed.csv", [row]))
    response = Response(row, route, route, scanned=route == "scan", student=row.pop("student_id"))
    with Ledger(out / "staff/ledger.sqlite") as ledger:
        ledger.append(route, route, [response])
    return grade(out)


@pytest.mark.parametrize(
    ("first", "second", "total"),
    [
        ("table", "file", 9),
        ("student", "file", 9),
        ("scan", "file", 9),
        ("file", "student", 9),
        ("file", "scan", 10),
        ("student", "scan", 10),
    ],
)
def test_two_scripts_that_came_by_different_routes_and_disagree_wait_for_a_person(out, first, second, total):
    by_route(out, first)
    assert marks(by_route(out, second, best="10")) == {"c": f"{total}?"}
    assert marks(undo(out, 2, student="c", dry_run=True)[1]) == {"c": 10}
    assert marks(pick(out, "c")) == {"c": total}


@pytest.mark.parametrize("first", ["file", "student", "scan"])
def test_a_table_corrects_any_route_and_routes_that_agree_need_nobody(out, first):
    by_route(out, first)
    assert marks(by_route(out, "file")) == {"c": 10}
    assert marks(by_route(out, "table", best="10")) == {"c": 9}


def test_an_id_is_corrected_in_a_file_that_is_then_renamed(out, tmp_path):
    answers_file(out, tmp_path / "in/one.json", "b", saved_at=ELEVEN)
    wrong = answers_file(out, tmp_path / "in/two.json", "c", saved_at=TEN)
    grade(out, tmp_path / "in")
    wrong.unlink()
    answers_file(out, tmp_path / "in/two-fixed.json", "e", saved_at=TEN)
    assert marks(grade(out, tmp_path / "in")) == {"b": 10, "e": 10}


def test_a_classmates_copy_in_the_next_batch_takes_nothing_from_its_author(out, tmp_path):
    original = answers_file(out, tmp_path / "in/one.json", "c", saved_at=TEN)
    grade(out, tmp_path / "in")
    original.unlink()
    answers_file(out, tmp_path / "in/two.json", "e", saved_at=TEN)
    graded = grade(out, tmp_path / "in")
    assert marks(graded) == {"c": 10, "e": 10}
    assert f"undo {out} 1 --student c" in warnings(graded).replace("DIR", str(out))


def test_an_id_is_corrected_in_a_table_that_is_then_sorted(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b"), script("d"), script("e", best="10")]))
    again = [script("001", best="10"), script("b"), script("d")]
    assert marks(grade(out, table(tmp_path / "r.csv", again))) == {"001": 9, "b": 10, "d": 10}


def test_putting_an_intake_back_leaves_out_a_student_who_was_withdrawn_by_name(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b"), script("c")]))
    undo(out, 1, student="b")
    undo(out, 1)
    with pytest.raises(RegquizError, match="Leave out --student"):
        undo(out, 3, student="c")
    assert marks(undo(out, 3)[1]) == {"c": 10}
    assert marks(undo(out, 2)[1]) == {"b": 10, "c": 10}


def test_a_bare_undo_never_takes_back_what_a_marker_has_just_done_on_the_site(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b")]))
    with Ledger(out / "staff/ledger.sqlite") as ledger:
        ledger.append("staff", "typed from paper", [Response({"fixed.best": "1"}, student="c")], "Marker A")
    with pytest.raises(RegquizError, match="2, which Marker A made"):
        undo(out)
    assert marks(undo(out, 1)[1]) == {"c": 1}


def test_a_submission_that_repeats_an_earlier_one_still_replaces_the_one_between(each_their_own, tmp_path):
    form = [script("b", best=best) | {"Timestamp": TEN} for best in ("1", "10", "1")]
    assert grade(each_their_own, table(tmp_path / "form.csv", form)).totals["b"].marks == 10
