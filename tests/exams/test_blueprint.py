from regquiz import blueprint
from regquiz.authoring.bank import Bank
from regquiz.exams.exam_file import read_exam_file


def test_one_topic_or_mode_needs_no_list(tmp_path):
    blueprint(tmp_path / "exam.toml", topics="ridge", modes="hand", marks=10, seed=1)
    bank = Bank()
    families = [bank[entry.id] for entry in read_exam_file(tmp_path / "exam.toml").questions]
    assert {(each.topic, each.about.mode) for each in families} == {("ridge", "hand")}
