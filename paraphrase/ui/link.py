"""A page's choices, kept in its address, so that a link, a reload and Back all show what was shown.

Streamlit's `bind="query-params"` will not do: it drops a default from a link, and an earlier choice then wins.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st


@dataclass(frozen=True)
class Link:
    page: str
    typed: tuple[str, ...] = ()  # text boxes, where setting the value again would drop what was typed since

    def follow(self, first_control: str) -> None:
        """Take the choices from the address. Arriving from another page with none, return to the last ones."""
        asked = {name: st.query_params.get_all(name) for name in st.query_params}
        if asked or self.key(first_control) in st.session_state:
            st.session_state[self.key("link")] = asked
        elif self._choices:
            self.set()

    def all(self, name: str) -> list[str]:
        return self._choices.get(name, [])

    def get(self, name: str) -> str | None:
        return next(iter(self.all(name)), None)

    def among(self, name: str, titles: Mapping[str, str]) -> list[str]:
        """The options asked for, each by its value or title. Any other leaves the address."""
        options = {title: option for option, title in titles.items()} | {option: option for option in titles}
        found = [options[asked] for asked in self.all(name) if asked in options]
        if len(found) < len(self.all(name)):
            st.toast(f"The address's choice for “{name}” is not on offer here.", icon=":material/info:")
            self.set(**{name: found})
        return list(dict.fromkeys(found))

    def one(self, name: str, titles: Mapping[str, str]) -> str | None:
        return next(iter(self.among(name, titles)), None)

    def set(self, **changes: str | list[str] | None) -> None:
        for name, value in changes.items():
            self._choices[name] = value if isinstance(value, list) else [str(value)] if value else []
        st.query_params.from_dict({name: values for name, values in self._choices.items() if values})

    def assume(self, name: str, value: str) -> None:
        """A default that might change, to be written into the address with the next choice."""
        self._choices[name] = [value]

    def key(self, name: str) -> str:
        return f"{self.page} {name}"

    def control(self, name: str, value: object, *, resets: Sequence[str] = ()) -> dict[str, Any]:
        """Arguments for a widget that shows `value`, and on a change writes the address."""
        return self.showing(name, value, lambda chosen: self.set(**dict.fromkeys(resets), **{name: chosen}))

    def showing(self, name: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
        """Give the widget `value` as its default too, where it takes one: a browser may report that as a choice."""
        key = self.key(name)
        # Set in every run, since a quick rerun can replace the one that the browser was to learn it from.
        if name not in self.typed or st.session_state.get(key) != value:
            st.session_state[key] = value
        return {"key": key, "on_change": lambda: on_change(st.session_state[key])}

    @property
    def _choices(self) -> dict[str, list[str]]:
        choices: dict[str, list[str]] = st.session_state.setdefault(self.key("link"), {})
        return choices
