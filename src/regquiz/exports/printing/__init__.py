"""What a built exam needs on paper: files for the printer, the markers and the second examiner."""
