"""The HTTP face, and the guard that it shares with the pages. Nothing here knows Streamlit."""

API_PATH = "/api/v1"
