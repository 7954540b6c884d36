"""From a frozen paper and the ledger to one student's marks. It never reads the bank."""
