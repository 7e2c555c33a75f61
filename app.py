"""The server: the pages and the HTTP API, behind one guard. `streamlit run app.py` serves `app`."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import Mount, Route

from paraphrase.http import API_PATH
from paraphrase.http.api import create_api
from paraphrase.http.guard import Guard
from paraphrase.ui import theme
from paraphrase.ui.server import lifespan
from paraphrase.ui.session import address, show_error, workspace
from paraphrase.ui.visitor import owners_only, visitor

PAGES = {
    "compare": ":material/compare_arrows:",
    "duplicates": ":material/content_copy:",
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
    person = visitor()
    pages = [
        st.Page(f"pages/{name}.py", title=name.capitalize(), icon=icon)
        if person.is_owner or name in ANNOTATORS_PAGES
        else st.Page(owners_only, title=name.capitalize(), url_path=name, visibility="hidden")
        for name, icon in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    theme.apply()
    scripts = ["pop_ups", "error_analysis/scroll"]
    if person.signed_in:  # a tab whose sign-in has ended would otherwise show only a connection error
        scripts.append("sign_in")
    theme.run_scripts(*scripts)
    page.run()


def to_first_page(request: Request) -> RedirectResponse:
    """Streamlit serves the first page at the root alone, and says "Page not found" at its name."""
    return RedirectResponse(f"/?{request.url.query}".rstrip("?"))


app = st.App(
    main,
    lifespan=lifespan,
    routes=[Mount(API_PATH, create_api()), Route("/compare", to_first_page)],
    middleware=[Middleware(Guard, workspace, address)],
    on_script_error=show_error,
)
