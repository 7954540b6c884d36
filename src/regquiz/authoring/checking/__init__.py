"""Sweeping seeds for faults and unfairness in a bank."""
