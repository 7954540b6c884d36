"""Reading scanned scripts into the ledger.

`records`, `filing`, `pages`, `readings` and `pictures` need nothing from the `scan` extra.
"""
