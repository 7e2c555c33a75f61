"""Navigation. `streamlit run app.py` serves `app`."""

import streamlit as st

from paraphrase.ui import theme
from paraphrase.ui.session import show_error

PAGES = {
    "compare": ":material/compare_arrows:",
    "errors": ":material/troubleshoot:",
    "projects": ":material/folder:",
    "label": ":material/keyboard:",
    "review": ":material/rule:",
    "train": ":material/model_training:",
    "benchmarks": ":material/bar_chart:",
}


def main() -> None:
    st.set_page_config(layout="wide", page_icon="🟰")
    pages = [st.Page(f"pages/{name}.py", title=name.capitalize(), icon=icon) for name, icon in PAGES.items()]
    page = st.navigation(pages, position="top")
    theme.apply()
    page.run()


app = st.App(main, on_script_error=show_error)
