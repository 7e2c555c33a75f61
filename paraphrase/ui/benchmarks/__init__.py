"""The panels of the Benchmarks page."""
