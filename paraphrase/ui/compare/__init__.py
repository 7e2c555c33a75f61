"""The Compare page's inputs and panels."""
