"""Where nobody signs in, make sure that two browsers never label under one name unasked."""

import streamlit as st

from paraphrase.errors import InputError
from paraphrase.services import label
from paraphrase.ui.session import show_error, workspace
from paraphrase.ui.visitor import Visitor, choose_name, visitor


def named_visitor() -> Visitor:
    """The first browser takes this machine's account name. For any other the page ends here, until it gives one."""
    if not visitor().named:
        if label.claim_account_name(workspace()):
            choose_name(visitor().name)
        else:
            _ask()
            st.stop()
    return visitor()


def _ask() -> None:
    with st.container(horizontal_alignment="center"), st.form("who is labelling", width=480):
        st.subheader("Who is labelling?", anchor=False)
        st.caption("Another browser labels here already. Give the same name only if that is you.")
        name = st.text_input("Label as", placeholder="Your name")
        if st.form_submit_button("Use this name", type="primary"):
            try:
                choose_name(name)
            except InputError as error:
                show_error(error)
            else:
                st.rerun()
