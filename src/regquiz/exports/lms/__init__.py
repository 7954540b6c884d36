"""Quizzes and gradebook files for learning platforms."""
