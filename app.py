"""Navigation. `streamlit run app.py` serves `app`."""

import streamlit as st
from starlette.middleware import Middleware

from paraphrase.ui import theme
from paraphrase.ui.guard import Guard
from paraphrase.ui.server import opening
from paraphrase.ui.session import show_error
from paraphrase.ui.visitor import visitor

PAGES = {
    "compare": ":material/compare_arrows:",
    "errors": ":material/troubleshoot:",
    "projects": ":material/folder:",
    "label": ":material/keyboard:",
    "review": ":material/rule:",
    "train": ":material/model_training:",
    "benchmarks": ":material/bar_chart:",
}
ANNOTATORS_PAGES = ("compare", "label")


def main() -> None:
    st.set_page_config(layout="wide", page_icon="🟰")
    names = PAGES if visitor().is_owner else ANNOTATORS_PAGES
    pages = [st.Page(f"pages/{name}.py", title=name.capitalize(), icon=PAGES[name]) for name in names]
    page = st.navigation(pages, position="top")
    theme.apply()
    page.run()


app = st.App(main, lifespan=opening, middleware=[Middleware(Guard)], on_script_error=show_error)
