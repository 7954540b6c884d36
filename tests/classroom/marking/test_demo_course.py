from class_site import Site
from marking_desk import open_tab

from regquiz import demo


def test_the_demo_leaves_work_to_do_and_keeps_it_when_run_again(tmp_path):
    demo(root := tmp_path / "my “demo”", workers=1)
    site = Site(root)
    instructor, homework = site.visitor("Instructor"), "/staff/exams/demo-homework/marking"
    assert not site.course.problems()
    assert "1 appeal to answer" in instructor.read(f"/staff/exams/{root.name}/appeals")
    assert "No exam has been built" not in instructor.read("/staff/grades")
    assert "Answers to read" in instructor.read(homework)
    open_tab(site.visitor("Marker 1"), homework).follow("Start marking").send(point="none")
    assert site.visitor("s001").start("demo-homework")
    before = instructor.read(homework)
    demo(root, workers=1)
    assert instructor.read(homework) == before
    site.close()
