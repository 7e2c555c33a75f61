"""Getting labels in and out, and spending them well: queue order, agreement and audits."""
