"""What builds the shipped models and tables. It is not part of the installed package."""
