"""Words that choose among a few alternatives, such as "must" and "may", or "before" and "after".

A dictionary takes them for near neighbours, and the lists of stop words drop most of them.
"""

import re
from typing import NamedTuple

from paraphrase.text.sides import Side, Stretch
from paraphrase.text.values.numerals import any_of

# For each topic, the ways to say each alternative. A word takes the regular endings where "+" follows it.
_TOPICS = {
    "modal": (
        "must,shall,have to,has to,need to,needs to,required to,obliged to,obligated to,mandatory,compulsory",
        "may,might,can,cannot,can't,could,allowed to,permitted to,entitled to,able to,optional,perhaps,"
        "possibly,possible,potentially,potential",
        "should,ought to,advised to,recommended,encouraged to",
        "will,won't,'ll,going to",
    ),
    "condition": (
        "if,provided that,providing that,as long as,so long as,on condition that,in the event",
        "only if,only when,only where",
        "unless,except if,except when",
        "even if,even when,whether or not,regardless of",
    ),
    "bound": (
        "at least,minimum,no less than,no fewer than,not less than,or more",
        "at most,maximum,up to,no more than,not more than,or less,or fewer",
        "more than,over,above,exceed+,in excess of,greater than",
        "less than,fewer than,under,below",
    ),
    "order": ("before,prior to,ahead of,earlier", "after,following,later", "during", "until,till", "since"),
    "share": ("all,every,each,always", "most,usually,often", "some,sometimes,several", "few,rarely,seldom"),
    "direction": (
        "rise+,rose,risen,increase+,grow+,grew,grown,gain+,climb+,jump+,raise+,higher,more",
        "fall+,fell,fallen,decrease+,decline+,drop,drops,dropped,shrink+,shrank,reduce+,cut,cuts,lower+,less,fewer",
    ),
    "outcome": (
        "approve+,accept+,grant+,allow+,permit,permits,permitted,uphold+,upheld",
        "reject+,refuse+,deny,denies,denied,ban,bans,banned,forbid,forbids,forbidden,prohibit+,overturn+",
    ),
    "result": ("win,wins,won,succeed+,pass+", "lose+,lost,fail+"),
    "scope": ("include+,cover+,inclusive", "exclude+,except,exclusive"),
    "switch": ("on", "off"),
    "place": ("in,inside", "out of,outside"),
    "link": ("and", "or"),
}
# These topics' words have many other uses, so two of them are set against each other only among the same words.
ANCHORS_NEEDED = {"bound": 1, "order": 1, "share": 1, "switch": 1, "place": 1, "link": 2}


class Choice(NamedTuple):
    topic: str
    alternative: int


def _forms(entry: str) -> list[str]:
    if not entry.endswith("+"):
        return [entry]
    word, stem = entry[:-1], entry[:-1].removesuffix("e")
    return [word, f"{word}es" if word.endswith("s") else f"{word}s", f"{stem}ed", f"{stem}ing"]


_CHOICES = {
    form: Choice(topic, n)
    for topic, alternatives in _TOPICS.items()
    for n, entries in enumerate(alternatives)
    for entry in entries.split(",")
    for form in _forms(entry)
}
_PATTERN = re.compile(rf"(?:\b|(?=')){any_of(_CHOICES)}(?=n't|\b(?!'t))", re.IGNORECASE | re.ASCII)


FUTURE = _CHOICES["will"]  # by itself it is only a tense


def choices(side: Side) -> dict[Choice, list[Stretch]]:
    """Where a text makes each choice, outside what has been taken from it."""
    found: dict[Choice, list[Stretch]] = {}
    for match in _PATTERN.finditer(side.text.replace("’", "'")):
        if side.is_open(stretch := Stretch(*match.span(), ("word",))):
            found.setdefault(_CHOICES[re.sub(r"[\s-]", " ", match[0].lower())], []).append(stretch)
    return found
