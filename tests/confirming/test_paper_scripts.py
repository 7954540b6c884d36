"""The exam is never published."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from class_site import RIGHT, Site, make_course, text_of
from course_files import exam_file, fixed_exam, rows, table
from lxml import html

import regquiz
from regquiz.cli import main
from regquiz.course.assessment import Assessment
from regquiz.store.entries import Response
from regquiz.web.classroom.confirming import dealing

SCRIPTS = "/staff/exams/quiz/scripts"


def cards(visitor, address):
    """Each card's form, by its student and its box's number."""
    reply = visitor.get(f"{SCRIPTS}/{address}")
    assert reply.status_code == 200, text_of(reply)
    forms = html.fromstring(reply.text).xpath("//form[@data-student]")
    return {(form.get("data-student"), form.fields["box"]): form for form in forms}


def cells(card):
    return card.xpath(".//input[@name='cell']/@value")


def save(visitor, card, *typed, **more):
    fields = {name: card.fields[name] for name in ("box", "code", "seen", "task")}
    fields |= {"cell": list(typed) or cells(card), **more}
    reply = visitor.client.post(card.action, data=fields, headers={"X-Fragment": "1"})
    return reply.json if reply.status_code == 200 else reply.status_code


def script(site, student):
    return site.course.assessment("quiz").sitting.script(student)


def page_address(visitor, source):
    link = html.fromstring(visitor.get(SCRIPTS).text).xpath(f"//a[contains(., '{source}')]/@href")
    return link[0]


def test_a_confirmed_reading_earns_its_marks_and_leaves_the_queue(scanned):
    marker = scanned.visitor("Marker A")
    waiting = cards(marker, "confirm")
    assert {("s1", "1a"), ("s1", "2b"), ("s2", "1a")} <= waiting.keys()
    assert ("s1", "1g") not in waiting and not [box for box in waiting if box[0] == "s2" and box[1] == "2d"]
    assert waiting["s1", "1a"].xpath(".//img/@src")[0].startswith("data:image/jpeg")
    assert script(scanned, "s1").parts["fixed.slope"].marks == 0

    assert "problem" not in save(marker, waiting["s1", "1a"], "3/7")
    assert save(marker, waiting["s1", "2b"], "4", "5,5", " 0", "2")["text"] == "(4; 5,5; 0; 2)"
    assert script(scanned, "s1").parts["fixed.slope"].marks == 2
    assert not {("s1", "1a"), ("s1", "2b")} & cards(marker, "confirm").keys()
    regquiz.grade(scanned.root / "quiz", workers=1)
    listed = rows(scanned.root / "quiz/results/readings.csv")
    lasso = [(row["text"], row["status"]) for row in listed if row["student_id"] == "s1" and "lasso" in row["box"]]
    assert lasso == [(text, "confirmed") for text in ("4", "5.5", "0", "2")]


def test_undoing_the_scan_does_not_leave_a_final_mark_of_the_confirmed_boxes_alone(scanned):
    marker = scanned.visitor("Marker A")
    save(marker, cards(marker, "confirm")["s1", "1a"], "3/7")
    [intake] = scanned.course.assessment("quiz").sitting.ledger.intakes("scan")
    assert main(["undo", str(scanned.root / "quiz"), str(intake.number)]) == 0
    total = script(scanned, "s1").total
    assert (total.status, total.marks) == ("provisional", 2)
    assert not cards(marker, "confirm")


def test_a_student_sees_their_handwriting_beside_how_it_was_read(scanned):
    instructor = scanned.visitor("Instructor")
    save(instructor, cards(instructor, "confirm")["s1", "1a"], "6/14")
    instructor.release("quiz")
    first = html.fromstring(scanned.visitor("s1").get("/exams/quiz/feedback").text).find_class("part")[0]
    assert first.xpath(".//img[starts-with(@src, 'data:image/jpeg')]") and "6/14" in first.text_content()


def test_a_card_never_shows_the_key(scanned):
    for address in ("confirm", "type?id=s3"):
        assert not re.search(r"0\.428|Sxy ?/", text_of(scanned.visitor("Marker A").get(f"{SCRIPTS}/{address}")))


def test_two_people_never_overwrite_each_other(scanned):
    one, other = scanned.visitor("Marker A"), scanned.visitor("Marker B")
    card = cards(one, "confirm")["s1", "1a"]
    first = save(one, card, "3/7")
    assert save(other, card, "3/7") == first
    clash = save(other, card, "317")
    assert "Marker A" in clash["problem"] and clash["cells"] == ["3/7"]
    assert script(scanned, "s1").answers.texts["fixed.slope"] == "3/7"
    assert "problem" not in save(other, card, "317", seen=clash["seen"])
    assert "Marker B" in save(one, card, "3/7", seen=first["seen"])["problem"]


def test_of_many_saves_at_once_exactly_one_is_kept(scanned):
    visitors = [scanned.visitor("Marker A") for _ in range(6)]
    card = cards(visitors[0], "confirm")["s1", "1a"]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda at: save(visitors[at], card, str(at + 100)), range(6)))
    [kept] = [reply for reply in replies if "problem" not in reply]
    assert (
        {reply["text"] for reply in replies} == {kept["text"]} == {script(scanned, "s1").answers.texts["fixed.slope"]}
    )


def test_two_people_are_dealt_different_cards_until_none_is_left(scanned, monkeypatch):
    monkeypatch.setattr(dealing, "HAND", 2)
    one, other = scanned.visitor("Marker A"), scanned.visitor("Marker B")
    mine, theirs = cards(one, "confirm"), cards(other, "confirm")
    assert mine and theirs and not mine.keys() & theirs.keys()
    assert cards(one, "confirm").keys() == mine.keys()
    # The first person walks away, and the second finishes the job.
    while theirs:
        for card in theirs.values():
            save(other, card, keep="on")
        theirs = cards(other, "confirm")
    assert "Boxes to confirm 0" in one.read(SCRIPTS)


def test_a_class_too_large_for_the_cache_of_scripts_is_not_marked_again_for_each_page(scanned, monkeypatch):
    marked = []

    def never_kept(exam, standing):
        marked.append(standing.student)
        return exam.sitting.script(standing.seat)

    monkeypatch.setattr(Assessment, "script", never_kept)
    monkeypatch.setattr(dealing, "HAND", 1)
    marker = scanned.visitor("Marker A")
    marker.read(SCRIPTS)
    marked.clear()
    save(marker, cards(marker, "confirm")["s1", "1a"], "3/7")
    marker.read(SCRIPTS)
    assert set(marked) == {"s1"}


def test_text_that_cannot_be_read_is_kept_only_on_request_and_then_goes_to_a_marker(scanned):
    marker = scanned.visitor("Marker A")
    card = cards(marker, "confirm")["s1", "1a"]
    assert "cannot be read" in save(marker, card, "<b>3 or 7")["problem"]
    assert "fixed.slope" in script(scanned, "s1").unsure
    save(marker, card, "<b>3 or 7", keep="on")
    assert ("fixed.slope", "<b>3 or 7") in [(query.box, query.typed) for query in script(scanned, "s1").queries]
    assert cells(cards(marker, "type?id=s1&all=1")["s1", "1a"]) == ["<b>3 or 7"]


def test_an_audit_draws_only_automatic_readings_and_counts_its_corrections(scanned, monkeypatch):
    monkeypatch.setattr(dealing, "AUDIT", 1000)
    marker = scanned.visitor("Marker A")
    sample = cards(marker, "audit")
    assert not sample.keys() & cards(marker, "confirm").keys()
    assert (cells(sample["s1", "1b"]), cells(sample["s2", "1e"])) == (["30"], ["x1; x3"])
    save(marker, sample["s1", "1b"], "80")
    save(marker, sample["s2", "1e"])
    assert script(scanned, "s1").parts["fixed.prediction"].marks == 0
    assert "2 automatic readings audited, 1 corrected" in marker.read(SCRIPTS)
    assert cards(marker, "audit").keys() == sample.keys() - {("s1", "1b"), ("s2", "1e")}


def test_an_unreadable_page_is_listed_and_placed_by_hand(scanned):
    marker = scanned.visitor("Marker A")
    [number] = re.findall(r"Missing pages .*? s2 : page (\d)", marker.read(SCRIPTS))
    address = page_address(marker, "torn")
    image = html.fromstring(marker.get(address).text).xpath("//main//img/@src")[0]
    assert marker.get(image).mimetype == "image/jpeg"
    assert "Nobody" in marker.post(address, 422, student="s9", number=number)
    assert "no page 99" in marker.post(address, 422, student="s2", number=99)
    after = marker.post(address, student="s2", number=number)
    assert "Missing pages" not in after and "could not be placed" not in after
    assert "soft-threshold.ridge" not in script(scanned, "s2").unsure


def test_each_of_a_students_pages_is_linked_in_order(scanned):
    marker = scanned.visitor("Marker A")
    links = html.fromstring(marker.get(SCRIPTS).text).xpath("//tr[contains(th, 's1')]//a[@class='page-number']")
    assert [link.text for link in links] == ["2", "3"]
    assert all(f"It counts as page {link.text} of s1" in marker.read(link.get("href")) for link in links)


def test_a_missing_page_can_be_typed_in_instead(scanned):
    marker = scanned.visitor("Marker A")
    to_do = cards(marker, "type?id=s2")
    assert ("s2", "2d") in to_do and ("s2", "1b") not in to_do
    for card in to_do.values():
        save(marker, card, *[""] * len(cells(card)))
    assert "Missing pages" not in marker.read(SCRIPTS)
    assert script(scanned, "s2").total.status == "marked"


def test_one_of_two_scans_of_a_page_can_be_set_aside(scanned):
    marker = scanned.visitor("Marker A")
    assert "s2 : page 2, 2 times" in marker.read(SCRIPTS)
    [address, _] = html.fromstring(marker.get(SCRIPTS).text).xpath("//form[contains(@action, 'aside')]/@action")
    for _ in range(2):
        assert "more than once" not in marker.post(address)
    assert script(scanned, "s2").answers.texts["fixed.prediction"] == "30"


def test_a_spare_is_matched_to_its_student_and_a_slip_is_questioned(scanned):
    marker = scanned.visitor("Marker A")
    shown = html.fromstring(marker.get(f"{SCRIPTS}/match").text)
    [key] = shown.xpath("//input[@name='script']/@value")
    assert shown.xpath("//img[starts-with(@src, 'data:image/jpeg')]")

    def match(student, expect=200):
        return marker.post(f"{SCRIPTS}/match", expect, **{"script": key, f"student-{key}": student})

    assert "Nobody in the class has the id s33" in match("s33", 422)
    assert "Student One already has answers" in match("s1", 422)
    assert "Matched: Student Three (s3)" in match("S3")
    assert script(scanned, "s3").answers.texts["fixed.prediction"] == "30"
    assert "matched already" in match("s2")


def test_a_script_that_is_half_typed_in_is_provisional(printed):
    typist = printed.visitor("Marker A")
    boxes = cards(typist, "type?id=s1")
    assert [number for _, number in boxes] == [*RIGHT, "1g", "2a", "2b", "2c", "2d"]
    for number, text in RIGHT.items():
        save(typist, boxes["s1", number], text)
        assert script(printed, "s1").total.status == "provisional"
    rest = cards(typist, "type?id=s1")
    assert [number for _, number in rest] == ["1g", "2a", "2b", "2c", "2d"]
    assert cells(rest["s1", "1g"]) == ["See the script of s1"]
    for card in rest.values():
        save(typist, card, *[""] * len(cells(card)))
    total = script(printed, "s1").total
    assert (total.status, total.marks) == ("marked", 10)


def test_a_function_is_neither_typed_in_nor_waited_for(tmp_path):
    root = make_course(tmp_path)
    regquiz.build(exam_file(root, "code-ridge", "soft-threshold"), root / "quiz", roster=root / "roster.csv", workers=1)
    site = Site(root)
    typist = site.visitor("Marker A")
    for card in cards(typist, "type?id=s1").values():
        save(typist, card)
    marked = script(site, "s1")
    assert marked.total.status == "marked"
    assert not [name for name, part in marked.parts.items() if part.part.key.call and name in marked.answers.texts]
    site.close()


def test_a_trial_does_not_fill_the_boxes_with_the_key(printed):
    regquiz.grade(printed.root / "quiz", printed.root / "quiz/staff/answers.csv", workers=1)
    typist = printed.visitor("Marker A")
    boxes = cards(typist, "type?id=s1")
    assert cells(boxes["s1", "1b"]) == [""]
    assert "problem" not in save(typist, boxes["s1", "1b"], "30")
    total = script(printed, "s1").total
    assert (total.status, total.marks) == ("provisional", 1)


def test_correcting_one_box_of_a_table_leaves_the_script_final(printed, tmp_path):
    regquiz.grade(
        printed.root / "quiz", table(tmp_path / "typed.csv", [{"student_id": "s1", "1b": "3", "2b": "1, 2, 3, 4"}])
    )
    typist = printed.visitor("Marker A")
    boxes = cards(typist, "type?id=s1&all=1")
    assert cells(boxes["s1", "2b"]) == ["1, 2, 3, 4"]
    save(typist, boxes["s1", "1b"], "30")
    total = script(printed, "s1").total
    assert (total.status, total.marks) == ("marked", 1)


def test_a_card_from_before_a_change_of_paper_is_refused(printed):
    typist = printed.visitor("Marker A")
    card = cards(typist, "type?id=s1")["s1", "1b"]
    spare = next(seat for seat in printed.course.assessment("quiz").sitting.seats() if seat.is_spare)
    assert spare.code in typist.post(f"{SCRIPTS}/begin", student="s1", paper=spare.code)
    assert save(typist, card, "30") == 409
    assert not printed.course.assessment("quiz").sitting.ledger.read(Response)


@pytest.mark.parametrize(
    ("fields", "message"), [({"student": "s9"}, "Nobody"), ({"student": "s1", "paper": "Z"}, "no paper")]
)
def test_typing_begins_only_for_a_known_student_and_paper(printed, fields, message):
    assert message in printed.visitor("Marker A").post(f"{SCRIPTS}/begin", 422, **fields)


def test_a_version_with_no_roster_can_be_typed_in_without_scripts_in_the_browser(tmp_path):
    regquiz.build(fixed_exam(tmp_path), tmp_path / "quiz", variants=2, workers=1)
    site = Site(tmp_path)
    typist = site.visitor("Instructor")
    assert "version B" in typist.post(f"{SCRIPTS}/begin", student="0042", paper="b")
    card = cards(typist, "type?id=0042")["0042", "1b"]
    assert "Saved 1b" in typist.post(card.action, **dict(card.form_values()) | {"cell": "30"})
    assert script(site, "0042").total.marks == 1
    site.close()


def test_a_marker_cannot_change_what_a_student_answered_on_the_site(tmp_path):
    site = Site(make_course(tmp_path, "quiz"))
    instructor, marker = site.visitor("Instructor"), site.visitor("Marker A")
    instructor.publish("quiz")
    site.visitor("s1").sit("quiz")
    assert marker.get(f"{SCRIPTS}/type?id=s1").status_code == 403
    assert save(marker, cards(instructor, "type?id=s1&all=1")["s1", "1b"], "0") == 403
    site.close()


def test_markers_are_not_shown_names_where_an_id_will_do(scanned):
    instructor, marker = scanned.visitor("Instructor"), scanned.visitor("Marker A")
    names = [each.name for each in scanned.course.students()]
    for address in (SCRIPTS, html.fromstring(marker.get(SCRIPTS).text).xpath("//th/a/@href")[0]):
        assert names[0] in instructor.get(address).text
        assert not [name for name in names if name in marker.get(address).text]
