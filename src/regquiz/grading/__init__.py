"""From a frozen key, submissions, review decisions and amendments to marks. It never reads the bank."""
