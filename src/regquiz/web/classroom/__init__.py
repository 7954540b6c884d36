"""The class site: handing out, handing in and returning a course's exams."""
