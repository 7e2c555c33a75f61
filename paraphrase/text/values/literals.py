"""Text whose exact spelling is its meaning: code, flags, operators, addresses, paths, versions and product codes."""

import re
from collections.abc import Iterator

from paraphrase.lexicon.wordnet import ADJECTIVE, NOUN, VERB, Entry, load_wordnet
from paraphrase.text.values.numerals import LETTER
from paraphrase.text.values.value import Literal, Quantity, Value
from paraphrase.text.vocabulary import STOP_WORDS

LONG_CODE = 10  # characters: people type so many in groups

_DOMAINS = "com|org|net|edu|gov|int|info|biz|io|co|ai|app|dev|eu|uk|de|fr|nl|ca|au|jp|cn|ru|ch|ly|tv|example|local"
_EXTENSIONS = (
    "txt|md|rst|csv|tsv|jsonl?|ya?ml|toml|ini|cfg|conf|env|xml|html?|css|js|ts|py|sh|rb|go|rs|java|cpp|php|sql|log|lock"
    "|pem|key|pdf|docx?|xlsx?|pptx?|png|jpe?g|gif|svg|zip|tar|gz|exe|dll|iso|db|bak|mp[34]"
)
_ACCENTED = r"\u00c0-\u024f\u0370-\u04ff"  # and Greek and Cyrillic
_CHINESE_PATH = r"(?:(?<=/)[\u3040-\ud7ff]+)?"  # elsewhere such characters are the sentence going on
_TO_ITS_END = rf"(?:[!-~{_ACCENTED}]*[\w{_ACCENTED}/=#*-])?{_CHINESE_PATH}"  # not the sentence's punctuation
_EXACT = re.compile(
    rf"""
      (?P<ticks>`{{3}}|`{{1,2}}(?![`\s]))(?P<quoted>(?:(?!'')[^`])+)(?P=ticks)(?!\w)
    | (?<![\w{_ACCENTED}.+-])(?P<email>[\w{_ACCENTED}.+-]+@[\w{_ACCENTED}-]+(?:\.[\w-]+)+ | @\w+)
    | (?<![\w./\\-])(?P<url>
          (?:[a-z][a-z\d]{{1,8}}://|www\.){_TO_ITS_END}
        | (?:[A-Za-z\d-]+\.)+(?:{_DOMAINS}|COM|ORG|[a-z]{{2,9}}(?=/\w))\b(?!\.?\w)(?:(?::\d+)?/{_TO_ITS_END}|:\d+)?
      )
    | (?<![\w\\])(?P<windows>(?:[A-Za-z]:(?:\\|/(?=\w))|\\\\){_TO_ITS_END})
    | (?<![^\s("'“‘\[=:])(?P<code>
          (?<!\w["'“])--?[A-Za-z](?:[\w-]*\w)?(?:={_TO_ITS_END})?(?!\w)     # a flag
        | (?:~|\.\.?)?/[A-Za-z_.]{_TO_ITS_END}                  # a path from its root
        | (?:src|lib|bin|pkg|tests|docs)/[\w./-]*[\w/]          # one from a project's root
        | (?:[\w.-]+/)+(?=[\s,.)]|$)                            # a folder
        | (?:[\w.-]+/)*[\w.*-]*\.(?:{_EXTENSIONS})\b(?!\.\w)    # a file
        | [A-Za-z_][\w.]*\(\)                                   # a call
        | [A-Za-z_]\w+=[A-Za-z]{_TO_ITS_END}                    # a setting
        | (?:[a-z]{{2,}})?(?:\.[a-z]{{2,}})+\b                  # os.path, .bashrc
        | \$\{{?[A-Z_]{{2}}\w*\}}?                              # a variable
        | _*[A-Za-z][A-Za-z\d.]*(?:_+[A-Za-z\d]+)+_*            # snake_case
        | [a-z]{{3,}}(?:[A-Z][a-z]+)+\b                         # camelCase
      )
    | (?<![\w.])(?P<clause>\d{{1,4}}(?:\.\d{{1,3}})*(?:\((?:[a-z]|[ivx]{{2,4}}|\d\d?)\))+)
    | (?<![\w.-])[vV](?P<version>\d+(?:\.\d+)*)(?![.-]?\w)
    | \b(?P<name>[A-Za-z](?:\+\+|\#))(?![\w+])
    """,
    re.VERBOSE | re.ASCII,
)
_PHONE = re.compile(
    r"(?<![\w.,-])(?:(?:\+\d{1,3}|\(\d{2,5}\)|0\d{2,4})(?:[ -]\d{2,7}){2,4}|\d{2,4}(?:-\d{3,4}){2,3})\b"
)
_ALPHANUMERIC = re.compile(rf"(?:{LETTER}|\d)+(?:[-.,:/_](?:{LETTER}|\d)+)*")
_BEFORE_A_CODE = re.compile(r"(?i)\b(?:code|coupon|voucher|booking|reference|ref|order|sku|ticker)(?:\sis|[.:])?\s#?$")

# The nouns that take a number or a letter for a name, as in "clause 4.2" and "Schedule B".
NUMBERED = (
    "version|release|build|update|section|subsection|clause|article|paragraph|para|chapter|rule|regulation|part|annex"
    "|appendix|schedule|exhibit|table|figure|fig|step|item|phase|stage|type|class|grade|group|category|tier|level|plan"
    "|option|vitamin|hepatitis|gate|terminal|block|building|zone|series|model|title|volume|column|row|size"
)
_LETTERED = re.compile(
    rf"(?:(?:\b(?i:{NUMBERED})\s|(?<=\0\s)(?=[CF]))(?!I\s[a-z])(?P<label>[IVX]{{2,5}}|[A-Z])"
    r"|\b[A-Z][a-z]+\s(?P<roman>[IVX]{2,5}|(?<=War\s)I))(?![\w'’+#]|[.-]\w)"
)
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {"X" * (n // 10) + _ROMAN_UNITS[n % 10]: n for n in range(1, 40)}

_OPERAND_BEFORE, _OPERAND_AFTER = r"(?:[\d)]|\b[a-z])", r"(?:[\d(]|[a-z]\b)"
_OPERATOR = re.compile(
    rf"""
      (?<![-=<>!])(?P<compares>[=!]==?|[<>]=|<>|[≤≥≠]|&&|[+*/-]=)(?![=<>])
    | (?<=\S)\s(?P<spaced>[<>=]|<<|>>|\|\|)\s
    | (?<![-=<>\w])(?P<bound>[<>])(?=[$£€]?\d)
    | {_OPERAND_BEFORE}\s?(?P<arithmetic>[+*×÷<>=]|(?<=\s)[-−/](?=\s))(?=\s?{_OPERAND_AFTER})
    """,
    re.VERBOSE,
)
_SAME_OPERATOR = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "×": "*", "÷": "/", "−": "-"}
_MARKS = dict.fromkeys("✅✔✓☑👍", "yes") | dict.fromkeys("❌❎✖✗✘☐👎", "no")
_MARK = re.compile(f"[{''.join(_MARKS)}]|(?:[⭐★]\ufe0f?)+")

_MAY_HOLD_EXACT = re.compile(r"[`@/\\_$#+=]|\.\w|(?<!\w)-\w|\w\(|[a-z][A-Z]|[vV]\d")


def exact_literals(text: str) -> Iterator[Value]:
    """Those whose form gives them away. They are sought first, since no figure inside one is a quantity."""
    for match in _EXACT.finditer(text) if _MAY_HOLD_EXACT.search(text) else ():
        yield Value(match[0], *match.span(), _readings(match))


def _readings(match: re.Match[str]) -> tuple[Literal, ...]:
    text = match[0]
    if match["quoted"]:
        return (Literal("code", " ".join(match["quoted"].split())),)
    if match["email"]:
        return (Literal("address", text.lower()),)
    if match["url"]:
        scheme, rest = text.split("://", 1) if re.match(r"\w+://", text) else ("", text)
        host, slash, path = rest.partition("/")
        address = host.lower().removeprefix("www.") + (slash + path).rstrip("/")
        return tuple(Literal("address", f"{each}://{address}") for each in ([scheme] if scheme else ["https", "http"]))
    if match["clause"] or match["version"]:
        return (Literal("number", match["clause"] or match["version"]),)
    if match["name"] or re.fullmatch(r"[A-Za-z]+\.js", text):  # Node.js is a name
        return (Literal("name", text.lower()),)
    return (Literal("code", text.lower().replace("/", "\\") if match["windows"] else text),)


def bare_spellings(value: Value) -> str | None:
    """A pattern for a literal without its marks, or otherwise spaced: "covid 19", "6 (1) (a)", "-r -f", an IBAN."""
    literal = next((reading for reading in value.readings if isinstance(reading, Literal)), None)
    if not literal or not (value.is_literal or (literal.kind == "digits" and len(literal.characters) >= LONG_CODE)):
        return None
    kind, characters = literal
    if kind in ("name", "digits") and len(plain := re.sub(r"[:-]", "", characters)) >= LONG_CODE:
        return r"(?i:\+?" + r"[\s:-]?".join(map(re.escape, plain)) + ")"
    if kind == "name" or (kind == "number" and "(" in characters):
        return "(?i:" + r"[\s-]?".join(map(re.escape, re.findall(r"\d+|[^\W\d]+|[^\w-]", value.text))) + ")"
    if kind != "code":
        return None
    if re.fullmatch(r"-[A-Za-z]+", characters):
        return "-" + "(?: -)?".join(characters[1:])
    return re.escape(characters).replace("=", "[= ]") if characters.startswith("--") else re.escape(characters)


def phone_numbers(text: str) -> Iterator[Value]:
    for match in _PHONE.finditer(text):
        yield Value(match[0], *match.span(), (Literal("digits", re.sub(r"\D", "", match[0])),))


def codes(text: str) -> Iterator[Value]:
    """Whatever still holds a digit once dates and quantities are read, and letters that spell no word."""
    for match in _ALPHANUMERIC.finditer(text) if re.search(r"\d|[A-Z]{3}|[^\Waeiouy]{5}", text) else ():
        if re.search(r"\d", match[0]) or _is_code_of_letters(match):
            yield Value(match[0], *match.span(), (code(match[0]),))


def code(text: str) -> Literal:
    """Case and hyphens do not count, but a hyphen between two digits does."""
    singular = re.sub(r"(?<=\d)s$", "", text) if text[0].isupper() else text  # two B-52s
    characters = re.sub(r"(?<=\D)-|-(?=\D)", "", singular.lower())
    characters = re.sub(r"(?<=^\d{3}0)ern?$", "s", characters)  # the 1980s in German
    if re.fullmatch(r"(?i)[\da-f]{2}(?:[:-][\da-f]{2}){5}", text):  # a MAC address
        characters = re.sub("[:-]", "", characters)
    if characters.isdigit():
        return Literal("digits", characters)
    if re.match(r"v?\d+\.[\dx]", characters):
        return Literal("number", characters.removeprefix("v"))
    return Literal("name", characters)


def _is_code_of_letters(match: re.Match[str]) -> bool:
    word = match[0].replace("-", "")
    if not (word.isascii() and word.isalpha() and len(word) >= 3):
        return False
    if re.search(r"(.)\1\1", word):  # "hmmmmm"
        return False
    if re.fullmatch(r"(?i)[^aeiouy]{6,}", word):
        return True
    if not word.isupper() or word.lower() in STOP_WORDS or match.string.isupper():
        return False
    is_announced = _BEFORE_A_CODE.search(match.string, max(0, match.start() - 16), match.start())
    return bool(is_announced) or (len(word) >= 5 and not all(map(_is_word, match[0].lower().split("-"))))


def _is_word(lower: str) -> bool:
    wordnet = load_wordnet()
    lemmas = (Entry(wordnet.lemmatise(lower, pos, inflected=True), pos) for pos in (NOUN, VERB, ADJECTIVE))
    return lower in STOP_WORDS or any(entry in wordnet for entry in lemmas)


def labels(text: str) -> Iterator[Value]:
    """The B of "Schedule B", the VIII of "Henry VIII", and the F of "350 F", which need be no temperature."""
    for match in _LETTERED.finditer(text):
        group = "label" if match["label"] else "roman"
        label, span = match[group], match.span(group)
        if label in _ROMAN:
            yield Value(label, *span, (Literal("number", str(_ROMAN[label])), Quantity.whole(_ROMAN[label])))
        else:
            yield Value(label, *span, (Literal("number", label.lower()),))


def operators(text: str) -> Iterator[Value]:
    """Also ticks and crosses, which a network reads as one unknown sign, and stars, which it cannot count."""
    for match in _OPERATOR.finditer(text):
        group = str(match.lastgroup)
        sign = match[group]
        yield Value(sign, *match.span(group), (Literal("operator", _SAME_OPERATOR.get(sign, sign)),))
    for match in _MARK.finditer(text):
        mark = _MARKS.get(match[0]) or re.sub("[⭐★]\ufe0f?", "*", match[0])
        yield Value(match[0], *match.span(), (Literal("mark", mark),))
