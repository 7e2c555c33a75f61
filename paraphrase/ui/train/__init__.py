"""The Train page: start a run, watch it, read its report, promote or roll back."""
