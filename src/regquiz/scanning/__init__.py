"""Reading scanned scripts into the ledger.

`batches` takes in files, and `reader` turns each image into a page of readings. Those two, and the modules that only
they import, need the `scan` extra. The rest work on what is stored, and are used in grading and on the class site.
"""
