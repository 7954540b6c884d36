"""LTI 1.3: people arrive from a learning platform, which also gives the roster and takes the marks back."""
