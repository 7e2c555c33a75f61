"""Who is using this browser tab."""

from dataclasses import dataclass

import streamlit as st

from paraphrase.api import users
from paraphrase.api.users import Credentials
from paraphrase.ui.session import address, errors_shown, literal, workspace


@dataclass(frozen=True)
class Visitor:
    name: str
    is_owner: bool
    signed_in: bool
    named: bool = True  # False for a guest, who has yet to give a name


def visitor() -> Visitor:
    """Whoever signed in. Where nobody has to, an owner under the name chosen in this browser."""
    if not address().needs_sign_in:
        name = users.chosen_name(workspace(), _browser())
        return Visitor(name or f"guest {_browser()[:4]}", is_owner=True, signed_in=False, named=bool(name))
    user = users.signed_in(workspace(), Credentials.from_cookies(st.context.cookies))
    if user is None:
        st.info("You are signed out. Open your personal link to sign in.")
        st.stop()
    return Visitor(user.name, is_owner=user.role == "owner", signed_in=True)


def owners_only() -> None:
    """End the page for an annotator. Navigation leaves it out for them too."""
    if not visitor().is_owner:
        st.info("This page is for owners. Your pairs are on the Label page.", icon=":material/lock:")
        st.stop()


def named_visitor() -> Visitor:
    """For a guest the page ends here, until they give a name."""
    if not visitor().named:
        with st.container(horizontal_alignment="center"), st.container(border=True, width=480):
            st.subheader("Who is labelling?", anchor=False)
            st.caption("Another browser labels here already. Give the same name only if that is you.")
            _name_form("")
        st.stop()
    return visitor()


def name_control() -> None:
    """Show the name that labels are stored under: to change, or where people sign in, to sign out of."""
    person = visitor()
    with st.popover(literal(person.name), icon=":material/person:", key=f"visitor {person.name}"):
        if person.signed_in:
            st.caption(f"You are signed in as an {'owner' if person.is_owner else 'annotator'}.")
            st.html('<a class="sign-out" href="/sign-out" target="_self">Sign out</a>')
        else:
            _name_form(person.name)


def _name_form(current: str) -> None:
    with st.form(f"name after {current}", border=False):
        name = st.text_input("Label as", placeholder=current or "Your name", help="This browser remembers the name.")
        if st.form_submit_button("Use this name", type="secondary" if current else "primary"):
            with errors_shown():
                users.choose_name(workspace(), _browser(), name or current)
                st.rerun()


def _browser() -> str:
    # Kept for the session, because a run that outlives its connection sees no cookies.
    if browser := Credentials.from_cookies(st.context.cookies).browser:
        st.session_state[users.BROWSER_COOKIE] = browser
    return str(st.session_state.get(users.BROWSER_COOKIE, ""))
