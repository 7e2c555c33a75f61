"""The Projects page: bringing pairs in, a project's settings, and taking labels out."""
