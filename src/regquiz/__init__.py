"""Auto-graded exams and exercises on regularization."""
