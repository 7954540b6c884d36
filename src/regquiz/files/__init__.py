"""Tables as people save them, safe file names and atomic writes."""
