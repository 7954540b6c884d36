"""The instructor's table of course grades."""

import time

from flask import Blueprint, abort
from werkzeug import Response

from regquiz.course import grades
from regquiz.course.gradebook import breakdown
from regquiz.errors import RegquizError
from regquiz.web.classroom.access import course, for_instructors
from regquiz.web.classroom.pages import csv_download, page

pages = Blueprint("grades", __name__, url_prefix="/staff")


@pages.get("/grades")
@for_instructors
def course_grades() -> str:
    try:
        found, problem = grades.course_grades(course(), time.time()) if course().settings.components else [], ""
    except RegquizError as error:
        found, problem = [], str(error)
    return page("grades", grades=found, unbuilt=grades.unbuilt_exams(course()), problem=problem)


@pages.get("/grades.csv")
@for_instructors
def download() -> Response:
    try:
        return csv_download("course-grades.csv", breakdown(course(), grades.course_grades(course(), time.time())))
    except RegquizError as error:
        abort(409, str(error))
