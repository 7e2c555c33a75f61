"""The Streamlit face of the workspace. Only this package and pages/ draw."""
