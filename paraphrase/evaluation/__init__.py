"""Metrics, intervals, slices, and scorer against scorer."""
