"""De-duplicate a table, match it against another, and review the groups."""
