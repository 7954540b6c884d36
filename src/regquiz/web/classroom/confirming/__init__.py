"""Paper scripts on screen: confirming and auditing what was scanned, sorting out pages, and typing answers in."""
