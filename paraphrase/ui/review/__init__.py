"""The Review page: agreement, disagreements to adjudicate, and the audit."""
