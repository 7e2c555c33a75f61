"""The two texts, the scorer and the view. They live in the address, so that every comparison of a pair is a link."""

import zlib
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st
from cachetools import LRUCache

from paraphrase.api import diff
from paraphrase.api.compare import fact_scorer_names
from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.files.document import MAX_CHARACTERS, MAX_MEGABYTES, read_document
from paraphrase.files.table import Upload
from paraphrase.ui.compare.examples import EXAMPLES
from paraphrase.ui.session import show_error, workspace
from paraphrase.ui.visitor import visitor

SHORT_CHARACTERS = 280  # a message this short is one thought, however many full stops it has
KEPT_VERSIONS = 20  # of long documents, for Back

_A, _B, _EXAMPLE, _PICKER = "compare a", "compare b", "compare example", "compare picker"
_UPLOADS, _UPLOAD_ROUND, _NOTICE = "compare uploads", "compare upload round", "compare notice"
# Unlike a widget's state, these outlast a visit to another page.
_ASKED, _LINK, _DOCUMENTS = "compare asked", "compare link", "compare documents"


@dataclass(frozen=True)
class Asked:
    pair: Pair = EXAMPLES["Reworded"]
    scorer: str = "neural"
    view: str = ""  # "pair" or "sentences", where somebody chose
    names: tuple[str, str] = ("A", "B")  # of the files that the texts came from

    @property
    def is_long(self) -> bool:
        return all(map(str.strip, self.pair)) and diff.is_long(*self.pair)

    @property
    def by_sentence(self) -> bool:
        is_short = max(map(len, self.pair)) <= SHORT_CHARACTERS
        wanted = self.view == "sentences" if self.view else not is_short
        return (wanted or bool(self.pair.fault())) and self.is_long

    @property
    def fact_scorer(self) -> str:
        return self.scorer if self.scorer in fact_scorer_names(workspace()) else "strict"

    def parameters(self) -> dict[str, str]:
        """Texts past a pair's limit could make an address that the server refuses, so it only names them."""
        texts = (
            {"documents": f"{zlib.crc32(repr(self.pair).encode()):08x}"} if self.pair.fault() else self.pair._asdict()
        )
        scorer = "" if self.scorer == "neural" else self.scorer
        choices = {"scorer": scorer, "view": "sentences" if scorer and self.by_sentence else self.view}
        return texts | {name: value for name, value in choices.items() if value}


class _Read(NamedTuple):
    """An uploaded file's text, or why it has none."""

    name: str
    text: str = ""
    error: InputError | None = None


def controls() -> Asked:
    """What was last submitted, chosen or linked to. The page ends here while an uploaded file is refused."""
    _follow_link()
    if notice := st.session_state.pop(_NOTICE, None):
        st.toast(notice, icon=":material/info:")
    asked = _asked()
    st.session_state[_EXAMPLE] = next((name for name, example in EXAMPLES.items() if example == asked.pair), None)
    with st.container(horizontal=True, vertical_alignment="center", key="compare-texts"):
        # Not a form, which would hide new sentences from the buttons that label the old ones.
        for key, label in ((_A, "First sentence"), (_B, "Second sentence")):
            hint = f"{label} or document"
            st.text_area(label, key=key, height=68, placeholder=hint, label_visibility="collapsed", on_change="ignore")
        st.button("Compare", type="primary", on_click=submit, shortcut="Mod+Enter", key="compare-submit")
    with st.container(horizontal=True, vertical_alignment="center", key="compare-examples"):
        st.pills("Examples", list(EXAMPLES), key=_EXAMPLE, on_change=_choose, label_visibility="collapsed")
        st.space("stretch")
        _scorer_picker(asked)
        _uploads()
        _share(asked)
    errors = [read.error for read in _uploaded().values() if read.error]
    for error in errors:
        show_error(error)
    if errors:
        st.stop()
    return asked


def other_view() -> None:
    """For texts that can be read both ways, a button that turns to the other."""
    asked = _asked()
    if not asked.pair.fault() and asked.is_long:
        label, view = ("Read as one pair", "pair") if asked.by_sentence else ("Read sentence by sentence", "sentences")
        st.button(label, type="tertiary", on_click=_ask, args=(replace(asked, view=view),))


def shown() -> Pair:
    return _asked().pair


def typed() -> Pair:
    """What is in the two boxes now, compared or not."""
    return Pair(st.session_state[_A], st.session_state[_B])


def file_names() -> tuple[str, str]:
    return _asked().names


def submit(notice: str = "") -> None:
    """Compare what is in the boxes. The notice is shown once, with whichever view that opens."""
    asked = _asked()
    st.session_state[_NOTICE] = notice
    _ask(asked if typed() == asked.pair else Asked(typed(), asked.scorer))
    _forget_other_uploads()


def _asked() -> Asked:
    asked: Asked = st.session_state[_ASKED]
    return asked


def _ask(asked: Asked) -> None:
    link = st.session_state[_LINK] = asked.parameters()
    st.session_state[_ASKED] = asked
    if "documents" in link:
        st.session_state.setdefault(_DOCUMENTS, LRUCache(KEPT_VERSIONS))[link["documents"]] = asked
    st.query_params.from_dict(link)


def _follow_link() -> None:
    """Show what the address holds if it has changed. Back from another page with an empty one, show the last texts."""
    state, link = st.session_state, st.query_params.to_dict()
    is_arriving = _A not in state
    if not is_arriving and link == state[_LINK]:
        return
    if is_arriving and not link and state.get(_LINK):
        _ask(_asked())
    else:
        state[_LINK], state[_ASKED] = link, _linked(link)
    state[_A], state[_B] = shown()
    _forget_other_uploads(every=is_arriving)


def _linked(link: dict[str, str]) -> Asked:
    asked = Asked(scorer=link.get("scorer", "neural"), view=link.get("view", ""))
    # Following a link must never fetch a model: a new one has to be typed.
    if asked.scorer != "neural" and asked.scorer not in workspace().scorers.names():
        st.toast("This link names a scorer that is not here, so the verdict is `neural`'s.", icon=":material/info:")
        asked = replace(asked, scorer="neural")
    if "a" in link or "b" in link:
        asked = replace(asked, pair=Pair(link.get("a", ""), link.get("b", "")))
    elif kept := st.session_state.get(_DOCUMENTS, {}).get(link.get("documents")):
        asked = replace(asked, pair=kept.pair, names=kept.names)
    elif "documents" in link:
        st.toast("An address cannot hold long documents. Paste or upload them again.", icon=":material/info:")
    # Errors and Train link to one scorer's verdict on a whole pair.
    return replace(asked, view="pair") if "scorer" in link and "a" in link and not asked.view else asked


def _choose() -> None:
    if name := st.session_state[_EXAMPLE]:
        st.session_state[_A], st.session_state[_B] = EXAMPLES[name]
        submit()


def _scorer_picker(asked: Asked) -> None:
    def pick() -> None:
        name = (st.session_state[_PICKER] or "neural").strip()
        if visitor().is_owner or name in workspace().scorers.names():
            st.session_state[_ASKED] = replace(asked, scorer=name)
            submit()

    if asked.by_sentence:
        scorer, names = asked.fact_scorer, fact_scorer_names(workspace())
    else:
        scorer, names = asked.scorer, workspace().scorers.names()
    st.session_state[_PICKER] = scorer
    st.caption("Verdict by", width="content")
    st.selectbox(
        "Verdict by",
        list(dict.fromkeys([*names, scorer])),
        key=_PICKER,
        on_change=pick,
        accept_new_options=visitor().is_owner and not asked.by_sentence,
        placeholder="or type hf:NAME",
        label_visibility="collapsed",
        width=140,
    )


def _uploads() -> None:
    with st.popover("Upload", icon=":material/upload:", type="tertiary"), st.container(width=380):
        st.caption(f"Word, PDF, HTML, Markdown or plain text, of up to {MAX_CHARACTERS:,} characters each.")
        for box, label in ((_A, "First document"), (_B, "Second document")):
            key = _uploader(box)
            st.file_uploader(label, key=key, on_change=_read_file, args=(box, key), max_upload_size=MAX_MEGABYTES)


def _uploader(box: str) -> str:
    """A new key is the only way to empty one."""
    return f"{box} file {st.session_state.get(f'{_UPLOAD_ROUND} {box}', 0)}"


def _uploaded() -> dict[str, _Read]:
    uploaded: dict[str, _Read] = st.session_state.setdefault(_UPLOADS, {})
    return uploaded


def _read_file(box: str, key: str) -> None:
    """A file fills its box, and the second of two starts the comparison."""
    state, uploaded = st.session_state, _uploaded()
    uploaded.pop(box, None)
    if not (upload := state[key]):
        return
    try:
        text = read_document(Upload(upload.name, upload.getvalue()))
    except InputError as error:
        uploaded[box] = _Read(upload.name, error=error)
        return
    state[box] = text.replace("\r\n", "\n").replace("\r", "\n")  # as a text box has them
    uploaded[box] = _Read(upload.name, state[box])
    a, b = uploaded.get(_A), uploaded.get(_B)
    if a and b and not (a.error or b.error) and typed() == (a.text, b.text):
        _ask(Asked(typed(), _asked().scorer, "sentences", (a.name, b.name)))


def _forget_other_uploads(*, every: bool = False) -> None:
    """No file's name may stand beside a verdict on other text."""
    for box, read in list(_uploaded().items()):
        if every or read.error or read.text != st.session_state[box]:
            del _uploaded()[box]
            st.session_state[f"{_UPLOAD_ROUND} {box}"] = st.session_state.get(f"{_UPLOAD_ROUND} {box}", 0) + 1


def _share(asked: Asked) -> None:
    with st.popover("Share", icon=":material/link:", type="tertiary", disabled=bool(asked.pair.fault())):
        st.caption("This link holds both texts. It opens for anyone who can use this app.")
        st.code(f"{st.context.url or ''}?{urlencode(asked.parameters())}", language=None, width=460)
