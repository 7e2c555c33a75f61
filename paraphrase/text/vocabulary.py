"""Closed classes of English words, in lower case and split as `tokenise` splits them."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words whose presence on one side alone says nothing about meaning.
GLUE = _words(
    """a an the of that which who whom it its this there be am is are was were been being 's 're 'm
    do does did have has had having 've to by and as ca wo"""
)

NEGATIONS = _words(
    """not n't no never none nobody nothing nowhere neither nor without cannot
    aint arent cant couldnt didnt doesnt dont hadnt hasnt havent isnt shouldnt wasnt werent wont wouldnt"""
)

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first:1st second:2nd third:3rd fourth:4th fifth:5th sixth:6th seventh:7th eighth:8th ninth:9th tenth:10th"

# A number in words, and the same in figures.
NUMBERS = {
    **{word: str(n) for n, word in enumerate(_SMALL.split())},
    **{word: str(10 * n) for n, word in enumerate(_TENS.split(), 2)},
    **{word: str(1000**n) for n, word in enumerate(("thousand", "million", "billion", "trillion"), 1)},
    **dict(ordinal.split(":") for ordinal in _ORDINALS.split()),
    "hundred": "100",
}

STOP_WORDS = (
    GLUE
    | NEGATIONS
    | _words(
        """i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her
        hers herself itself they them their theirs themselves these those what whose when where why how whether
        can could may might must shall should will would ought 'll 'd doing done
        about above across after against along among around at before behind below between beyond down during for
        from in into off on onto out over per since through throughout toward towards under until up upon via with
        within but or so yet if because although though while unless than then however also again already just only
        even still too very quite rather here now once ever else all any both each either every few many much more
        most other others another own same several some such someone something anyone anything everyone everything
        im ive youre theyre hes shes thats whats u ur rt"""
    )
)


def cardinal(lower: str) -> str | None:
    """One spelling for a number, be it "1,200.50", "1200.5" or "two"; None for any other token."""
    figures = re.sub(r",(?=\d{3})", "", NUMBERS.get(lower, lower)).replace("−", "-")
    if re.fullmatch(r"-?\d+\.\d+", figures):
        return figures.rstrip("0").rstrip(".")
    return figures if re.fullmatch(r"-?\d[\d.,:/]*", figures) else None
