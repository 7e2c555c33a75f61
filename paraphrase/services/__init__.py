"""One module for each thing that a person does: functions from a workspace and plain values to typed results."""
