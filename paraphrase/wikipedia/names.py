"""Tell by their spelling when two names are for one thing. Article counts are for different things."""

import re
import unicodedata
from typing import Literal

from paraphrase.text.tokens import untagged

Rule = Literal["same name", "hashtag or handle", "initials", "other name", "part name"]

SHORTEST_PART_OF_A_TAG = 4

_LINKING_WORDS = {"the", "of", "and", "for"}
_TRIMMINGS = {"mr", "mrs", "dr", "jr", "sr", "inc", "co", "company", "corp", "corporation", "group", "ltd", "plc"}
_ANOTHER_PLACE = re.compile(r"new|central|latin|(north|south|(north|south)?(east|west))(ern)?")
_FORMS_OF_A_PLACE = {"republic", "kingdom", "state", "states", "commonwealth", "city"}
_NAMED_AFTER_A_PLACE = {
    *("times", "post", "journal", "herald", "tribune", "globe", "chronicle", "gazette", "observer", "news"),
    *("airport", "airlines", "airways", "exchange", "police", "army", "navy", "senate", "court", "department"),
}
_OTHER_NAMES = (
    {"us", "usa", "america", "unitedstates", "unitedstatesofamerica"},
    {"uk", "britain", "greatbritain", "unitedkingdom"},
)


def one_thing(a: str, b: str) -> Rule | None:
    """The rule by which two names are for one thing, if there is any."""
    first, second = _words(a), _words(b)
    letters = {"".join(first) or a.strip(), "".join(second) or b.strip()}
    is_tag = a.startswith(("#", "@")) or b.startswith(("#", "@"))
    if len(letters) == 1:
        return "hashtag or handle" if is_tag and a.casefold() != b.casefold() else "same name"
    if _is_initials(a, second) or _is_initials(b, first):
        return "initials"
    if any(letters <= names for names in _OTHER_NAMES):
        return "other name"
    if _is_part(first, second) or _is_part(second, first) or _ends_tag(first, b) or _ends_tag(second, a):
        return "hashtag or handle" if is_tag else "part name"
    return None


def as_searched(name: str) -> str:
    """A name as an article would write it: "#BarackObama's" is "Barack Obama"."""
    return untagged(re.sub(r"['’][sS]$", "", name.strip()))


def _is_initials(short: str, full: list[str]) -> bool:
    """As "FBI" and "DoJ" are, but "Al" is not of "Abraham Lincoln"."""
    written = re.sub(r"[\W_]", "", as_searched(short))
    spelt_out = (full, [word for word in full if word not in _LINKING_WORDS])
    initials = {"".join(word[0] for word in words) for words in spelt_out if len(words) > 1}
    return not written.istitle() and written.casefold() in initials


def _is_part(short: list[str], full: list[str]) -> bool:
    """As "J. Chamberlain" is of "Joseph Chamberlain". "Mexico" is not "New Mexico", nor the "Bank of Mexico"."""
    kept = [word for word in short if word not in _LINKING_WORDS | _TRIMMINGS]
    initials = {word[0] for word in full if word not in kept}
    if not kept or kept[-1] not in full or not set(kept) <= {*full, *initials}:
        return False
    places = [full.index(word) for word in kept if word in full]
    before, after = full[: min(places)], full[max(places) + 1 :]
    if _names_another_thing(kept, after):
        return False
    if before[-1:] == ["of"]:
        return bool(_FORMS_OF_A_PLACE.intersection(before))
    return not (before and _ANOTHER_PLACE.fullmatch(before[-1]))


def _names_another_thing(start: list[str], rest: list[str]) -> bool:
    """One word can stand for the name that it begins, as "Dow" does. "New York" is a name already, and not "Times"."""
    added = set(rest) - _LINKING_WORDS - _TRIMMINGS - _FORMS_OF_A_PLACE
    return bool(added if sum(len(word) > 1 for word in start) > 1 else added & _NAMED_AFTER_A_PLACE)


def _ends_tag(words: list[str], tag: str) -> bool:
    """Whether a tag that does not show where its words end, such as "@barackobama", ends in these."""
    letters = "".join(words)
    if not (tag.startswith(("#", "@")) and tag.islower() and len(letters) >= SHORTEST_PART_OF_A_TAG):
        return False
    return tag.endswith(letters) and not _ANOTHER_PLACE.fullmatch(tag[1:].removesuffix(letters))


def _words(name: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", untagged(name).casefold())
    plain = re.sub(r"['’]s\b", "", "".join(mark for mark in decomposed if not unicodedata.combining(mark)))
    plain = re.sub(r"(?<=\b\w)\.(?=\w\b)", "", plain)  # U.S. is US
    return re.findall(r"[^\W_]+[+#]*", plain)
