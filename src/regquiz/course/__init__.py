"""A course: its settings, people, assessments and grades. Also the starter files and the demo."""
