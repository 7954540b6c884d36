"""What leaves regquiz for other systems: LMS quizzes, gradebooks and print packs."""
