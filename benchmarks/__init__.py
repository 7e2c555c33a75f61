"""The commands behind the docs' figures. Without this file, pysbd's package of this name would be found first."""
