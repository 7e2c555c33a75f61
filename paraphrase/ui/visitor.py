"""Who is using this browser tab."""

import getpass
import re
from dataclasses import dataclass

import streamlit as st

from paraphrase.errors import InputError
from paraphrase.store.records import check_name
from paraphrase.ui.door import BROWSER_COOKIE, KEY_COOKIE, door
from paraphrase.ui.session import literal, show_error, workspace


@dataclass(frozen=True)
class Visitor:
    name: str
    is_owner: bool
    signed_in: bool


def visitor() -> Visitor:
    """Whoever signed in. Where nobody has to, an owner under the name chosen in this browser."""
    if not door().locked:
        name = workspace().store.preferences.get(_name_preference()) or _account_name()
        return Visitor(name, is_owner=True, signed_in=False)
    user = workspace().store.users.with_key(st.context.cookies.get(KEY_COOKIE, ""))
    if user is None:
        st.info("You are signed out. Open your personal link to sign in.")
        st.stop()
    return Visitor(user.name, is_owner=user.role == "owner", signed_in=True)


def owners_only() -> None:
    """End the page for an annotator. Navigation leaves it out for them too."""
    if not visitor().is_owner:
        st.info("This page is for owners. Your pairs are on the Label page.")
        st.stop()


def name_control() -> None:
    """Show the name that labels are stored under: to change, or where people sign in, to sign out of."""
    person = visitor()
    with st.popover(literal(person.name), icon=":material/person:", key=f"visitor {person.name}"):
        if person.signed_in:
            st.caption(f"You are signed in as an {'owner' if person.is_owner else 'annotator'}.")
            st.html('<a class="sign-out" href="/sign-out" target="_self">Sign out</a>')
            return
        with st.form("annotator name", border=False):
            name = st.text_input("Label as", person.name, help="This browser remembers the name.")
            submitted = st.form_submit_button("Use this name")
        if submitted:
            try:
                check_name(name := " ".join(name.split()), "name")
            except InputError as error:
                show_error(error)
            else:
                workspace().store.preferences.set(_name_preference(), name)
                st.rerun()


def _name_preference() -> str:
    # Kept for the session, because a run that outlives its connection sees no cookies.
    browser = st.context.cookies.get(BROWSER_COOKIE)
    if isinstance(browser, str) and re.fullmatch("[0-9a-f]{32}", browser):
        st.session_state[BROWSER_COOKIE] = browser
    return f"annotator in browser {st.session_state.get(BROWSER_COOKIE, '')}"


def _account_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "me"
