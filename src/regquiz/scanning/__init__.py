"""Reading scanned scripts into the ledger.

Only `batches`, `reader` and what they alone import need the `scan` extra.
"""
