"""The benchmarks' readers, and the one reader and writer of users' files."""
