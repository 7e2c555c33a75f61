"""The two texts being compared, with or without a known answer."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from paraphrase.core.sentences import identity
from paraphrase.errors import InputError

MAX_CHARACTERS = 2_000
# With these a text is at most a few thousand tokens. Tibetan, which marks each syllable, has about 700 marks in 2,000.
MAX_SPELT_OUT = 3_000  # a tokeniser spells ligatures out, and U+FDFA alone is 18 characters
MAX_MARKS = 900
LABEL_NAMES = {1: "Same meaning", 0: "Different meaning"}


class Pair(NamedTuple):
    """Two short texts, exactly as they were given."""

    a: str
    b: str

    @classmethod
    def of(cls, texts: object) -> "Pair":
        """The checked pair in whatever a caller has passed for one."""
        both = [*texts] if isinstance(texts, Iterable) and not isinstance(texts, str | dict | set) else []
        if len(both) != 2 or not all(isinstance(text, str) for text in both):
            raise InputError('A pair is two strings, such as ("It rains.", "Rain is falling.").')
        return cls(*both).checked()

    def swapped(self) -> "Pair":
        return Pair(self.b, self.a)

    def fault(self) -> str | None:
        """Why this pair cannot be scored or stored, if it cannot."""
        faults = zip(("first", "second"), map(_fault, self), strict=True)
        return next((f"the {which} sentence {fault}" for which, fault in faults if fault), None)

    def checked(self) -> "Pair":
        """This pair, or an InputError that says what is wrong with it."""
        if fault := self.fault():
            raise InputError(f"{fault.capitalize()}. Give two texts of 1 to {MAX_CHARACTERS:,} characters each.")
        return self

    def key(self) -> str:
        """An identity that ignores which text comes first, runs of white space, and Unicode's composition."""
        texts = sorted(map(identity, self))
        return hashlib.blake2b("\n".join(texts).encode(), digest_size=16).hexdigest()


def _fault(text: str) -> str | None:
    if not text.strip():
        return "is empty"
    if len(text) > MAX_CHARACTERS:
        return f"has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}"
    if "\0" in text or text != text.encode(errors="replace").decode():
        return "holds bytes that are not text"
    if len(spelt := unicodedata.normalize("NFKC", text)) > MAX_SPELT_OUT:
        return f"spells out to {len(spelt):,} characters, over the {MAX_SPELT_OUT:,} allowed"
    if len(spelt) > MAX_MARKS and sum(unicodedata.category(c)[0] in "PS" for c in spelt) > MAX_MARKS:
        return f"has more than {MAX_MARKS} punctuation marks and symbols, which is the limit"
    return None


@dataclass(frozen=True, slots=True)
class LabelledPair:
    """A pair with its answer: 1 for same meaning, 0 for different, None where the labellers could not decide."""

    pair: Pair
    label: int | None
    id: str = ""
    topic: str = ""
    grade: float | None = None  # graded similarity, where the corpus or file has one
