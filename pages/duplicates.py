"""Clean a table of its duplicates, or match it against another."""

from paraphrase.ui.duplicates import groups, matches, runs, uploads
from paraphrase.ui.visitor import owners_only

owners_only()

run = runs.current()
if run is None:
    uploads.form()
elif isinstance(run, runs.DedupeRun):
    if deduped := runs.result(run):
        groups.show(run, deduped)
elif matched := runs.result(run):
    matches.show(run, matched)
