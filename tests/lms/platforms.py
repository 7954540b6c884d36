"""How Moodle, Canvas Classic and a QTI 2.1 player read and score a file. Nothing here uses the exporter."""

import base64
import hashlib
import html
import json
import re
import zipfile
from dataclasses import dataclass, field
from decimal import Decimal

from lxml import etree


@dataclass
class Field:
    kind: str  # number, text, one, many, order or essay
    options: list = field(default_factory=list)
    weight: float = 1
    answers: list = field(default_factory=list)  # (fraction, text, feedback)
    identifier: str = ""


@dataclass
class Shown:
    """One question as a platform holds it. `asked` has the text and fields of each part, by letter."""

    name: str
    marks: float
    text: str
    asked: dict
    score: object  # takes {id(field): response}, gives marks
    solution: str = ""
    files: dict = field(default_factory=dict)


def _by_letter(text, fields_in):
    pieces = re.split(r"<p><strong>\(([a-z])\)", text)
    return {
        letter: (piece, fields_in(piece))
        for letter, piece in zip(pieces[1::2], pieces[2::2], strict=True)
        if "Not answered here" not in piece
    }


def _bare(data):
    """Parsed, with the namespaces taken off its tags."""
    root = etree.fromstring(data, etree.XMLParser(huge_tree=True))
    for element in root.iter("{*}*"):
        element.tag = etree.QName(element).localname
    etree.cleanup_namespaces(root)
    return root


def _xml(element):
    return etree.tostring(element, encoding="unicode")


# Moodle

_FIELD = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
# Moodle 4.5 also lets a # follow an &, but later source does not.
_ALTERNATIVE = re.compile(r"(=|%(-?\d+(?:\.\d*)?)%)?(.+?)(?:(?<!\\)#(.*))?", re.DOTALL)
_NUMBER = r"-?\d+(?:\.\d+)?"
_KINDS = {
    "NUMERICAL": "number",
    "SHORTANSWER": "text",
    "MULTICHOICE": "one",
    "MULTICHOICE_V": "one",
    "MULTIRESPONSE": "many",
}


def _decoded(text):
    entity = r"&(?:#\d+|\w+);"
    return re.sub(entity, lambda match: html.unescape(match[0]), text).replace("\\}", "}").replace("\\#", "#")


def cloze_fields(text):
    fields = []
    for weight, name, body in _FIELD.findall(text):
        answers = []
        for alternative in body.split("~"):
            sign, percent, answer, feedback = _ALTERNATIVE.fullmatch(alternative).groups()
            answers.append(
                (1.0 if sign == "=" else float(percent or 0) / 100, _decoded(answer), _decoded(feedback or ""))
            )
        kind = _KINDS[name]
        assert int(weight) > 0
        assert any(fraction == 1 for fraction, _, _ in answers)
        assert len(answers) > 1
        assert "@@PLUGINFILE@@" not in body
        if kind == "number":
            assert all(re.fullmatch(f"{_NUMBER}:{_NUMBER}", answer) for _, answer, _ in answers)
        if name == "MULTICHOICE":
            assert not re.search(r"<|\\\(", "".join(answer for _, answer, _ in answers)), "a dropdown is plain text"
        if kind == "many":
            right = sum(fraction for fraction, _, _ in answers if fraction > 0)
            assert any(fraction < 0 for fraction, _, _ in answers)
            answers = [(fraction / right if fraction > 0 else fraction, *rest) for fraction, *rest in answers]
        fields.append(Field(kind, [answer for _, answer, _ in answers], int(weight), answers))
    return fields


def cloze_match(box, response):
    """The fraction earned, and the feedback."""
    if box.kind == "many":
        return min(1, max(0, sum(box.answers[at][0] for at in response))), ""
    for at, (fraction, answer, feedback) in enumerate(box.answers):
        if box.kind == "number":
            value, tolerance = map(float, answer.split(":"))
            slack = 1e-14 * max(abs(value), tolerance, 1e-14)
            hit = value - tolerance - slack <= float(response) <= value + tolerance + slack
        elif box.kind == "text":
            hit = re.fullmatch(".*".join(map(re.escape, answer.split("*"))), response.strip(), re.IGNORECASE)
        else:
            hit = response == at
        if hit:
            return fraction, feedback
    return 0, ""


def read_moodle(path):
    groups = []
    for question in _bare(path.read_bytes()):
        if question.get("type") == "category":
            name = question.findtext("category/text")
            assert name.startswith("$course$/top/")
            assert len(re.split(r"(?<!/)/(?!/)", name)) == 4
            slot_mark = float(re.search(r"\(([\d.]+) marks?\)$", name)[1])
            groups.append([])
            continue
        files = {}
        for part in question.xpath("*[text]"):
            own = {each.get("name"): base64.b64decode(each.text) for each in part.findall("file")}
            assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', part.findtext("text"))) == set(own)
            files |= own
        text, essay = question.findtext("questiontext/text"), question.get("type") == "essay"
        asked = _by_letter(text, (lambda piece: [Field("essay")]) if essay else cloze_fields)
        boxes = [box for _, fields in asked.values() for box in fields]
        assert essay or len(boxes) == len(re.findall(r"\{[\d.]*:[A-Z]", text))
        marks = float(question.findtext("defaultgrade"))
        assert abs(marks - slot_mark) < 0.005

        def score(responses, boxes=boxes, marks=marks):
            earned = sum(box.weight * cloze_match(box, responses[id(box)])[0] for box in boxes if id(box) in responses)
            return marks * earned / sum(box.weight for box in boxes)

        solution = question.findtext("generalfeedback/text")
        groups[-1].append(Shown(question.findtext("name/text"), marks, text, asked, score, solution, files))
    return groups


def _backup_field(row):
    """From the rows that Moodle marks by. They must agree with the cloze text, from which an edit makes them anew."""
    tolerances = {each.findtext("answer"): each.findtext("tolerance") for each in row.iter("numerical_record")}
    answers = [
        (
            float(each.findtext("fraction")),
            ":".join(filter(None, [each.findtext("answertext"), tolerances.get(each.get("id"))])),
            each.findtext("feedback"),
        )
        for each in row.iterfind("*/answers/answer")
    ]
    choice = "one" if row.findtext(".//single") == "1" else "many"
    kind = {"numerical": "number", "shortanswer": "text", "multichoice": choice}[row.findtext("qtype")]
    (edited,) = cloze_fields(row.findtext("questiontext"))
    assert edited.kind == kind
    for (fraction, *texts), (then, *edited_texts) in zip(answers, edited.answers, strict=True):
        assert abs(fraction - then) < 1e-6
        assert list(map(html.unescape, texts)) == list(map(html.unescape, edited_texts))
    return Field(kind, [answer for _, answer, _ in answers], float(row.findtext("defaultmark")), answers)


def _backup_question(row, rows, attached):
    text, files = row.findtext("questiontext"), {}
    for area in row.xpath("questiontext | generalfeedback | */essay/graderinfo"):
        own = attached.get((row.get("id"), area.tag), {})
        assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', area.text)) == set(own)
        files |= own
    marks, essay = float(row.findtext("defaultmark")), row.findtext("qtype") == "essay"
    children = [] if essay else [rows[each] for each in row.findtext(".//sequence").split(",")]
    assert all(each.findtext("parent") == row.get("id") for each in children)
    boxes = list(map(_backup_field, children))
    assert re.findall(r"\{#(\d+)\}", text) == [str(at + 1) for at in range(len(boxes))]
    assert essay or abs(sum(box.weight for box in boxes) - marks) < 1e-6

    def fields_in(piece):
        return [Field("essay")] if essay else [boxes[int(at) - 1] for at in re.findall(r"\{#(\d+)\}", piece)]

    def score(responses):
        return sum(box.weight * cloze_match(box, responses[id(box)])[0] for box in boxes if id(box) in responses)

    asked = _by_letter(text, fields_in)
    return Shown(row.findtext("name"), marks, text, asked, score, row.findtext("generalfeedback"), files)


def read_moodle_backup(path):
    members, attached = unpack(path), {}
    for each in _bare(members["files.xml"]):
        digest = each.findtext("contenthash")
        content = members[f"files/{digest[:2]}/{digest}"]
        assert hashlib.sha1(content).hexdigest() == digest
        own = attached.setdefault((each.findtext("itemid"), each.findtext("filearea")), {})
        own[each.findtext("filename")] = content
    bank, groups = _bare(members["questions.xml"]), []
    rows = {each.get("id"): each for each in bank.xpath("//questions/question")}
    for ids in (bank.xpath("//questions/question/@id"), bank.xpath("//answers/answer/@id")):
        assert len(set(ids)) == len(ids)
    restored = _bare(members["activities/quiz_1/inforef.xml"]).xpath("//question_category/id/text()")
    assert restored == bank.xpath("question_category/@id")
    for slot in _bare(members["activities/quiz_1/quiz.xml"]).iter("question_instance"):
        category = json.loads(slot.findtext(".//filtercondition"))["questioncategoryid"]
        drawn = bank.xpath(f"question_category[@id={category}]//questions/question[parent=0]")
        groups.append([_backup_question(row, rows, attached) for row in drawn])
        assert all(item.marks == float(slot.findtext("maxmark")) for item in groups[-1])
    return groups


# Canvas Classic, which reads conditions by pattern and never runs them


def _canvas_item(item, points, files):
    meta = {each.findtext("fieldlabel"): each.findtext("fieldentry") for each in item.iter("qtimetadatafield")}
    assert float(meta["points_possible"]) == points
    labels = item.xpath(".//render_choice/response_label")
    idents = [label.get("ident") for label in labels]
    assert all(ident.isdigit() for ident in idents)
    right = item.xpath(".//respcondition[setvar=100]//varequal[not(parent::not)]/text()")
    kind = {
        "numerical_question": "number",
        "short_answer_question": "text",
        "multiple_choice_question": "one",
        "multiple_answers_question": "many",
        "essay_question": "essay",
    }[meta["question_type"]]
    box = Field(kind, [label.findtext("material/mattext") for label in labels])
    for condition in item.xpath(".//conditionvar[.//varequal]") if kind == "number" else ():
        key, low, high = (Decimal(condition.findtext(f".//{tag}")) for tag in ("varequal", "vargte", "varlte"))
        assert high - key == key - low >= 0
        assert key == round(key, 4)
        # Classic subtracts in decimals, and New Quizzes' reader in floating point. Both must take the same answers.
        margin = Decimal(repr(float(key) - float(low)))
        assert key > 10**9 or margin // Decimal("0.0001") == (high - key) // Decimal("0.0001")
        box.answers.append((key, min(high - key, margin)))
    assert kind != "one" or len(right) == 1
    assert kind != "many" or (0 < len(right) <= 10 and 0 < len(idents) - len(right) <= 10)
    assert set(item.xpath(".//@linkrefid")) == set(item.xpath("itemfeedback/@ident"))

    def score(responses):
        response = responses[id(box)]
        if kind == "number":
            kept = round(Decimal(response), 4)
            return points if any(abs(kept - key) <= margin for key, margin in box.answers) else 0
        if kind == "text":
            return points if response.strip().lower() in [text.lower() for text in right] else 0
        ticked = [idents[at] for at in (response if kind == "many" else [response])]
        return points * max(0, sum(1 if ident in right else -1 for ident in ticked) / len(right))

    linked = re.findall(r'\$IMS-CC-FILEBASE\$/([^"]+)', "".join(item.itertext()))
    text = item.findtext("presentation/material/mattext")
    solution = item.findtext("itemfeedback[@ident='general_fb']//mattext")
    asked = _by_letter(text, lambda piece: [box])
    assert len(asked) == 1
    return Shown(item.get("title"), points, text, asked, score, solution, {name: files[name] for name in linked})


def unpack(path):
    with zipfile.ZipFile(path) as package:
        files = {name: package.read(name) for name in package.namelist()}
        assert len(files) == len(package.namelist())
    if "moodle_backup.xml" not in files:
        assert set(_bare(files["imsmanifest.xml"]).xpath("//file/@href")) == files.keys() - {"imsmanifest.xml"}
    return files


def read_canvas(path):
    files = unpack(path)
    (name,) = _bare(files["imsmanifest.xml"]).xpath("//resource[@type='imsqti_xmlv1p2']/file/@href")
    quiz = _bare(files[name])
    idents = quiz.xpath("//item/@ident | //section/@ident")
    assert len(set(idents)) == len(idents)
    assert all(ident[0].isalpha() for ident in idents)
    groups = []
    for section in quiz.xpath("assessment/section/section"):
        assert section.findtext(".//selection_number") == "1"
        points = float(section.findtext(".//points_per_item"))
        groups.append([_canvas_item(item, points, files) for item in section.findall("item")])
    meta = _bare(files[quiz.find("assessment").get("ident") + "/assessment_meta.xml"])
    assert abs(float(meta.findtext("points_possible")) - sum(group[0].marks for group in groups)) < 1e-6
    return groups


# QTI 2.1


def _evaluate(node, variables):
    args = [_evaluate(child, variables) for child in node]
    match node.tag:
        case "baseValue":
            return float(node.text) if node.get("baseType") == "float" else node.text
        case "variable":
            return variables[node.get("identifier")]
        case "multiple":
            return frozenset().union(*(arg if isinstance(arg, frozenset) else {arg} for arg in args if arg))
        case "ordered":
            return tuple(args)
        case _ if None in args:
            return None
        case "equal":
            below, above = map(float, node.get("tolerance").split()) if node.get("toleranceMode") != "exact" else (0, 0)
            return args[0] - below <= args[1] <= args[0] + above
    return {"sum": sum, "and": all, "match": lambda pair: pair[0] == pair[1]}[node.tag](args)


def _process(rules, variables):
    for rule in rules:
        if rule.tag == "setOutcomeValue":
            assert rule.get("identifier") in variables
            variables[rule.get("identifier")] = _evaluate(rule[0], variables)
        else:
            taken = next((branch for branch in rule if _evaluate(branch[0], variables)), None)
            _process([] if taken is None else taken[1:], variables)


def _qti_item(item, files):
    declared = {each.get("identifier"): each for each in item.findall("responseDeclaration")}
    boxes = {}
    for each in item.xpath("itemBody//*[@responseIdentifier]"):
        name = each.get("responseIdentifier")
        kind = {"textEntryInteraction": "number", "extendedTextInteraction": "essay", "orderInteraction": "order"}.get(
            each.tag, "one" if each.get("maxChoices") == "1" else "many"
        )
        assert declared[name].get("cardinality") == {"many": "multiple", "order": "ordered"}.get(kind, "single")
        boxes[name] = Field(kind, list(map(_xml, each)), answers=each.xpath("*/@identifier"), identifier=name)
    assert boxes.keys() == declared.keys()

    def run(values):
        variables = dict.fromkeys([*declared, *item.xpath("outcomeDeclaration/@identifier")]) | values
        _process(item.find("responseProcessing"), variables)
        assert variables["FEEDBACK"] <= set(item.xpath("modalFeedback/@identifier"))
        return variables["SCORE"]

    def value(box, texts):
        if box.kind == "number":
            return float(texts[0])
        if box.kind == "one":
            return texts[0]
        return frozenset(texts) if box.kind == "many" else tuple(texts)

    def score(responses):
        values = {}
        for name, box in boxes.items():
            if (response := responses.get(id(box))) is not None:
                chosen = [response] if box.kind in ("number", "one") else response
                values[name] = value(box, chosen if box.kind == "number" else [box.answers[at] for at in chosen])
        return run(values)

    marks = float(item.findtext("outcomeDeclaration[@identifier='MAXSCORE']//value"))
    if all(box.kind != "essay" for box in boxes.values()):
        stated = {name: value(box, declared[name].xpath(".//value/text()")) for name, box in boxes.items()}
        assert abs(run(stated) - marks) < 1e-6
    text = _xml(item.find("itemBody/div"))
    asked = _by_letter(text, lambda piece: [boxes[name] for name in re.findall(r'responseIdentifier="(\w+)"', piece)])
    linked = {name: files[name] for name in item.xpath("//img/@src | //a/@href") if "://" not in name}
    return Shown(item.get("label"), marks, text, asked, score, _xml(item.findall("modalFeedback")[-1]), linked)


def read_qti21(path):
    files = unpack(path)
    sections = _bare(files["test.xml"]).xpath("//assessmentSection")
    assert all(section.find("selection").get("select") == "1" for section in sections)
    return [[_qti_item(_bare(files[name]), files) for name in each.xpath("*/@href")] for each in sections]


READERS = {"mbz": read_moodle_backup, "moodle": read_moodle, "canvas": read_canvas, "qti21": read_qti21}
