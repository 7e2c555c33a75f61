"""The Duplicates page: upload, watch, review, download."""
