"""Find counts, sums of money, shares and measures in English."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from paraphrase.text.values import numerals
from paraphrase.text.values.literals import NUMBERED, code
from paraphrase.text.values.numerals import FIGURES, MINUS, ORDINAL_WORDS, POWER, SMALL_WORDS, WORDS, any_of
from paraphrase.text.values.units import (
    COUNT,
    CURRENCY_SIGNS,
    FOOT,
    INCH,
    NAMES,
    ORDINAL,
    SHARE,
    Unit,
    as_change,
    unit_at,
)
from paraphrase.text.values.value import Literal, Moment, Quantity, Reading, Value
from paraphrase.text.vocabulary import STOP_WORDS

REACH = 40  # characters on each side of a figure in which a word may say how to read it

_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "trillion": 10**12, "mn": 10**6, "bn": 10**9, "tn": 10**12}
_SCALES |= {"mil": 10**6, "mln": 10**6, "bln": 10**9}
_SCALE_LETTERS = {"k": 1000, "m": 10**6, "b": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}

_NUMBER = re.compile(
    rf"""
    (?<!\w)(?<!\d[.,:/])(?!(?<=[a-z]-)\d)
    (?P<minus>(?:{MINUS}|(?<=\w\s)—)(?=[\d$£€]|\.\d)|(?<!or\s)(?:minus|negative)\s)?
    (?:(?P<sign>{any_of(CURRENCY_SIGNS.split())})\s?(?P<inner_minus>[-−])?(?=\.?\d))?
    (?:
        (?P<some>\d{{1,4}}|{SMALL_WORDS})(?P<noun>\s[a-z]+)??\s(?:in|out\sof)\s(?:every\s)?
        (?P<all>(?!\d{{4}}){FIGURES}|{WORDS})(?(noun)(?!\s[a-z]+s\b))(?!\s?%)
      | (?:(?P<whole>\d{{1,4}})[\s-]??)?(?P<fraction>[¼-¾⅐-⅞]|(?<!\d)[1-7]/[2-8](?![\d/]))
      | (?:(?P<parts>a|{SMALL_WORDS})[\s-]|(?=half|quarter\sof\sa))(?P<part>{any_of(_PARTS)})s?\b
        (?P<of_a>(?:\sof)?\san?(?=\s))?
      | (?P<nth>\d{{1,9}}(?:st|nd|rd|th)|{ORDINAL_WORDS})
      | (?P<times>twice|thrice|once(?=\s(?:a|an|per|every|daily|weekly|monthly)\b))
      | (?P<numeral>{FIGURES}(?:{POWER})?|{WORDS})(?P<half>[\s-]and[\s-]a[\s-]half)?
      | (?P<article>an?)(?=\s(?!second|foot(?!\sand)|degree|bar|stone|knot|bit|mole|ton\b|cup\b)[a-z]{{3}})
    )
    (?(nth)|(?:
        [\s-]?(?(sign)|(?!(?-i:[mM]N)))(?P<scale>{any_of(_SCALES)})s?\b
      | (?<=\d)(?P<letter>k|(?(sign)[mb]|m(?=\s[a-z]{{3}})))\b
    )?)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ANY = re.compile(
    rf"\d|[¼-¾⅐-⅞]|\b(?:an?|half|quarter|once|twice|thrice|{SMALL_WORDS}|{ORDINAL_WORDS})\b", re.IGNORECASE
)
_MULTIPLE = re.compile(r"\stimes\b|x\b")
_AND_PART = re.compile(r"\sand\sa\s(half|quarter)\b")
_BEFORE_A_PERIOD = re.compile(
    r"\b(?:in|for|within|after|than|about|of|to|takes?|took|lasts?|lasted|is|was|have|has)\s$"
)
_BEFORE_A_YEAR = re.compile(r"\b(?:in|since|until|during|before|after|year|fiscal)\s$", re.IGNORECASE)
_BEFORE_A_VERSION = re.compile(rf"(?:\b(?i:{NUMBERED})s?\.?\s|§\s?|\b(?P<name>[a-z]*[A-Z]\w*)\s|[=~^]=?\s?)$")
_AFTER_A_VERSION = re.compile(r"\s(?:or|and)\s(?:later|newer|earlier)")
_COUNTED = re.compile(r"\s(?:people|staff|men|women|children|(?!was|has|its|his|as|is|this)[a-z]+s)\b")
_RANGE = re.compile(r"\s?(?:[-–—]|to|or|and|by|[x×])\s?")
_CHANGES = (
    r"(?:ris(?:e|es|en|ing)|rose|increas\w+|decreas\w+|f[ae]ll(?:s|en|ing)?|drop\w*|warm(?:ed|ing|s)|cool(?:ed|ing|s)"
    r"|climb\w*|jump\w*|chang\w+|differ\w*|gain\w*|var(?:y|ie[sd]|iation)|swings?|margin|gap|anomaly|up|down)"
)
_BEFORE_A_CHANGE = re.compile(
    rf"(?:(?:\bby|\b{_CHANGES}(?:\sof)?)(?:\s(?:about|around|nearly|over|only|another|more\sthan|up\sto|at\sleast))?\s"
    r"|±\s?)(?:[\d.]+\s?(?:[-–]|to)\s?)?$",
    re.IGNORECASE,
)
_AFTER_A_CHANGE = re.compile(rf"\s(?:warmer|hotter|colder|cooler|higher|lower|(?:of\s)?(?!up|down){_CHANGES})\b")
_BEFORE_A_LEVEL = re.compile(r"\b(?:to|at|from|reach\w*|below|above)\s$", re.IGNORECASE)
_MAY_BE_A_CHANGE = re.compile(rf"\b(?:{_CHANGES}|within|above(?!\szero)|below(?!\szero))\b", re.IGNORECASE)


class _Figure(NamedTuple):
    """A number with its scale and its unit. `amount` and `step` are before the scale."""

    match: re.Match[str]
    end: int
    amount: Fraction
    step: Fraction
    scale: int
    units: tuple[Unit, ...]

    @property
    def text(self) -> str:
        return self.match.string[self.match.start() : self.end]

    @property
    def before(self) -> str:
        return self.match.string[max(0, self.match.start() - REACH) : self.match.start()]

    @property
    def after(self) -> str:
        return self.match.string[self.end : self.end + REACH]

    def value(self) -> Value:
        return Value(self.text, self.match.start(), self.end, tuple(_readings(self)))


def quantities(text: str) -> list[Value]:
    """In order. A range is two values, and "1 hour 30 minutes" is one."""
    found: list[Value] = []
    last = None
    for figure in _figures(text):
        if last and (total := as_one(found[-1], figure.value(), text)):
            found[-1] = total
        elif last and _is_range(last, figure):
            # An end of a range takes its scale and unit from the other end, as in "$5 to 10 million".
            scale = figure.scale if last.scale == 1 and last.amount < figure.amount else last.scale
            found[-1] = last._replace(units=last.units or figure.units, scale=scale).value()
            found.append(figure._replace(units=figure.units or last.units).value())
        elif not (last and _is_rate(last, figure)):
            found.append(figure.value())
        last = figure
    return found


def _figures(text: str) -> Iterator[_Figure]:
    place = 0 if _ANY.search(text) else len(text)
    while match := _NUMBER.search(text, place):
        figure = _figure(match)
        if figure:
            yield figure
        place = figure.end if figure else match.end()
        if not figure and match["some"]:  # no share, as in "9 in 4 days", so each number is read by itself
            alone = _NUMBER.match(text, match.start(), match.end("noun" if match["noun"] else "some"))
            if alone and (figure := _figure(alone)):
                yield figure
            place = match.start("all")


def _figure(match: re.Match[str]) -> _Figure | None:
    text, end = match.string, match.end()
    units: tuple[Unit, ...] = ()
    scale = _SCALES.get((match["scale"] or "").lower()) or _SCALE_LETTERS.get((match["letter"] or "").lower(), 1)
    if match["nth"]:
        units = (ORDINAL,)
    elif match["sign"]:
        units = NAMES[match["sign"].lower()]
    elif multiple := _MULTIPLE.match(text, end):
        end = multiple.end()
    else:
        units, end = _unit_after(text, end)
    if match["letter"] == "m" and not match["sign"] and not units:  # "5m wide" is not five million of anything
        units, scale = unit_at(text, match.start("letter"))[0], 1
    if not (units or scale > 1) and match["of_a"]:
        end = match.start("of_a")
    if match["article"] and not (units or match["scale"]):
        return None
    if match["some"] and (units or (match["noun"] and unit_at(text, match.start("noun") + 1)[0])):
        return None
    if not (number := _number(match, has_unit=bool(units) or scale > 1)):
        return None
    amount, step = number
    if units and (part := _AND_PART.match(text, end)):
        amount, step, end = amount + Fraction(1, _PARTS[part[1]]), Fraction(1, 10), part.end()
    if re.match(r"\w\w", text[end - 1 : end + 1]) or re.fullmatch(r"\d+0s", text[match.start() : end]):
        return None  # a code, or the 1990s
    return _Figure(match, end, -amount if match["minus"] or match["inner_minus"] else amount, step, scale, units)


def _unit_after(text: str, end: int) -> tuple[tuple[Unit, ...], int]:
    if text[end - 1].isdigit() and re.match(r"in\b", text[end : end + 3]):
        return (INCH,), end + 2
    units, unit_end = unit_at(text, end + bool(re.match(r"[\s-]", text[end : end + 1])))
    is_spelt = text[end - 1].isalpha()  # "one A" and "a gal" are no quantities
    return (units, unit_end) if units and not (is_spelt and unit_end - end <= 2) else ((), end)


def _number(match: re.Match[str], *, has_unit: bool) -> tuple[Fraction, Fraction] | None:
    """The amount and the step, before any scale."""
    hundredth = Fraction(1, 100)
    if numeral := match["numeral"] or match["nth"]:
        figures = re.match(FIGURES, numeral)
        if not (found := numerals.amount_and_step(figures[0] if figures else re.sub(r"(?<=\d)\D+", "", numeral))):
            return None
        return (found[0] + Fraction(1, 2), Fraction(1, 10)) if match["half"] else numerals.raised(*found, match)
    if match["some"]:
        some, everyone = numerals.whole_number(match["some"]), numerals.amount_and_step(match["all"])
        return (some / everyone[0], hundredth) if everyone and 0 < some < everyone[0] else None
    if fraction := match["fraction"]:
        above, below = re.split("[/⁄]", unicodedata.normalize("NFKC", fraction))
        return int(match["whole"] or 0) + Fraction(int(above), int(below)), hundredth
    if match["part"]:
        parts = numerals.whole_number(match["parts"] or "1") or 1
        return (Fraction(parts, _PARTS[match["part"].lower()]), hundredth) if _is_part(match, has_unit) else None
    return Fraction(_TIMES.get((match["times"] or "").lower(), 1)), Fraction(1)


def _is_part(match: re.Match[str], has_unit: bool) -> bool:
    """Not "a third attempt", "the second half" or "sales fell for three quarters"."""
    part, before, after = match["part"].lower(), match.string[: match.start()], match.string[match.end("part") :]
    is_share = bool(re.match(r"s? of ", after)) or before.endswith(" by ") or "-" in match[0] or part == "half"
    return (is_share or (has_unit and part == "quarter")) and not before.endswith(("first ", "second ", "-"))


def _readings(figure: _Figure) -> Iterator[Reading]:
    match, text = figure.match, figure.text
    amount, step = figure.amount * figure.scale, figure.step * figure.scale
    is_fraction = match["some"] or match["part"] or (match["fraction"] and not match["whole"])
    is_bare = not figure.units and figure.scale == 1
    if is_bare and is_fraction:
        yield from (Quantity(100 * amount, 100 * step, SHARE), Quantity(amount, step, COUNT))
        return
    if is_bare and _is_year(figure):
        yield from (Moment(year=int(amount)), Literal("digits", text))
        return
    is_version = is_bare and re.fullmatch(r"\d+(\.\d+)?", text) and _is_announced_as_version(figure)
    if is_version and "." in text:
        yield Literal("number", text)
    for unit in _as_meant(figure) or [COUNT]:
        yield Quantity(amount, step, unit)
        # "5 -10" may be a range, and a long dash may be only a dash.
        if match["minus"] == "—" or (match["minus"] and re.search(r"[\d%]\s$", figure.before)):
            yield Quantity(-amount, step, unit)
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", match["numeral"] or ""):  # in much of the world 1.500 is 1,500
            yield Quantity(amount * 1000, step * 1000, unit)
    if re.fullmatch(r"[\d.]+m", text, re.IGNORECASE):
        yield Quantity(figure.amount * 10**6, figure.step * 10**6, COUNT)
    if re.fullmatch(r"\d+(?:[A-Za-z]|e\d+)", text):  # seat 5A, flat 2g
        yield code(text)
    elif is_bare and re.fullmatch(r"\d{4,}", text):
        yield Literal("digits", text)
    elif is_bare and re.fullmatch(r"\d+" if is_version else r"\d+\.\d+", text):
        yield Literal("number", text)


def _as_meant(figure: _Figure) -> list[Unit]:
    """Its units, where a temperature may be a level, a change or either."""
    changes = [as_change(unit) for unit in figure.units]
    if changes == list(figure.units) or _BEFORE_A_LEVEL.search(figure.before):
        return list(figure.units)
    if _BEFORE_A_CHANGE.search(figure.before) or _AFTER_A_CHANGE.match(figure.after):
        return changes
    is_unclear = _MAY_BE_A_CHANGE.search(f"{figure.before} {figure.after}")
    return list(dict.fromkeys([*figure.units, *changes])) if is_unclear else list(figure.units)


def _is_announced_as_version(figure: _Figure) -> bool:
    """As in "clause 4.2", "Python 3.10" or "3.10 or later"."""
    if before := _BEFORE_A_VERSION.search(figure.before):
        return (before["name"] or "").lower() not in STOP_WORDS
    return bool(_AFTER_A_VERSION.match(figure.after))


def _is_year(figure: _Figure) -> bool:
    if not re.fullmatch(r"1\d{3}|20\d\d", figure.text):
        return False
    return bool(_BEFORE_A_YEAR.search(figure.before) or not _COUNTED.match(figure.after))


def _is_range(low: _Figure, high: _Figure) -> bool:
    between = low.match.string[low.end : high.match.start()]
    if not (low.match["numeral"] and high.match["numeral"] and _RANGE.fullmatch(between)):
        return False
    if (low.units and not low.match["sign"]) or _is_year(low):
        return False
    return "and" not in between or low.before.lower().endswith("between ")


def _is_rate(last: _Figure, figure: _Figure) -> bool:
    """Whether this is the "a day" of "two tablets a day", which is no length of time."""
    between = figure.match.string[last.end : figure.match.start()]
    is_near = re.fullmatch(r"(?:\s\w+){0,2}\s", between) and not _BEFORE_A_PERIOD.search(between)
    return bool(is_near and figure.match["article"] and re.fullmatch(r"\w+\s\w+", figure.text) and figure.units)


def as_one(large: Value, small: Value, text: str) -> Value | None:
    """Two values as one, where they are like "5 ft 10 inches" or "2 hours and 5 minutes"."""
    first, second = large.likeliest, small.likeliest
    if text[large.end : small.start] not in ("", " ", ", ", " and "):
        return None
    if not (isinstance(first, Quantity) and isinstance(second, Quantity)):
        return None
    unit = INCH if (first.unit, second.unit) == (FOOT, COUNT) else second.unit
    if first.unit.dimension == "time" and re.fullmatch(r"\d+m", small.text):  # 1h 30m
        unit = NAMES["min"][0]
    factor = first.unit.size / unit.size
    if first.unit.dimension != unit.dimension or factor.denominator != 1 or factor <= 1 or factor <= second.amount:
        return None
    total = Quantity(first.amount * factor + second.amount, second.step, unit)
    return Value(text[large.start : small.end], large.start, small.end, (total,))
