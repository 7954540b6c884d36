"""The site's menus, as endpoints and labels. Each person sees only the pages that they may visit."""

SITE_MENU = [
    ("entrance.home", "Assessments"),
    ("people.everyone", "People"),
    ("grades.course_grades", "Course grades"),
    ("lms.overview", "LMS"),
]
# Each takes the exam's slug as `exam`.
EXAM_TABS = [
    ("staff.overview", "Overview"),
    ("staff.schedule", "Schedule"),
    ("marking.questions", "Marking"),
    ("confirming.overview", "Paper scripts"),
    ("amending.amendments", "Amend"),
    ("staff.results", "Marks and release"),
    ("appeals.appeals", "Appeals"),
]
