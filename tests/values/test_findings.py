import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraphrase.core.pair import Pair
from paraphrase.text.findings import findings
from paraphrase.text.language import language
from paraphrase.text.repeats import repeat_key
from paraphrase.text.values.matching import in_one_spelling


def pairs(table):
    """A line is one text, with "{this|that}" where the two differ."""
    lines = (line.strip() for line in table.strip().splitlines())
    return [Pair(*(re.sub(r"\{(.*?)\|(.*?)\}", rf"\{side}", line) for side in (1, 2))) for line in lines]


def kind(pair):
    found = findings(pair)
    return found[0].kind if found else None


DIFFERENT = """
    Give 50 {ug|mg} every morning.
    Give 20 {mEq|mg} by mouth.
    Infuse at 5 {mL/h|mL/min} overnight.
    The beam carries 12 {mN|MN} at midspan.
    The energy is 6 {meV|MeV} here.
    Fit a 10 {nF|pF} capacitor.
    The output is 10 {dB|dBm} at most.
    The handler is in src/{api|app}/users now.
    It is in s3://data-{prod|dev}/exports now.
    Call {+44|+49} 20 7946 0958 for help.
    I rate it {⭐⭐⭐⭐⭐|⭐}
    Le prix est de {12€50|12€05} par personne.
    冷凍庫は{-18|18}℃に設定してください。
    会議は{午前|午後}3時に始まります。
    料金は{1万5000|1万500}円です。
    {Leave is limited to 20 days a year.|They may take no more than 20 days per month.}
    Take 2 tablets {daily|a week}.
    It costs $10{/month| annually}.
    The tool needs Python {3.1|3.10} or later.
    We pin numpy=={1.2|1.20} for now.
    Upgrade to {v2.1|v2.10} first.
    Upgrade to {v2|version 3} first.
    It broke in {1.2.3|1.2.30-beta} on Linux.
    See clause {4.1|4.10} of the lease.
    See section {4(a)|4(b)} of the Act.
    See section {4.2(a)(i)|4.2(a)(ii)} of the Act.
    The fees are in Schedule {A|B}.
    It was built under Henry {VII|VIII}.
    Booking {QXTRPL|QXTRLP} needs a new seat.
    my booking {qxtrpl|qxtrlp} needs a new seat
    Use the code {SAVE|SALE} at the till.
    The voucher {KEZUMA|KEZUAM} does not work.
    Please cancel order {A-1009|B-1009}.
    Where is order #{48213|48231}?
    Dial extension {007|07} for help.
    What does git branch {-d|-D} do?
    Run it with {--dry-run|--delete} first.
    Run rsync {--dry-run |}on the folder.
    Set {--level=3|--level=4} to be safe.
    Run `{ls -l|ls -la}` there.
    Call {get_user|get_users} with the key.
    Call {getUser()|getuser()} with the key.
    Set {$HOME|$PATH} first.
    Add bindings for {C++|C#}.
    Retry while attempts {<|<=} 5.
    Stop if x {==|!=} y.
    Stop if n{>|<}5.
    The total is a {+|-} b.
    Write to {j.smith|j.smyth}@example.com with any query.
    Ask {@anna|@hanna} about it.
    The link go.co/{aB3x|Ab3X} is broken.
    See https://example.com/{v1|v2}/docs.
    See {http|https}://example.com/docs.
    See https://example.com/wiki/{Köln|Kühl} for more.
    See https://example.com/wiki/{東京|京都} for more.
    Write to {jörg|jürg}@example.com now.
    Set DEBUG={true|false} first.
    Import {os.path|os.pth} first.
    Bake it at 350 {F|C} for an hour.
    Take 5 {IU|mg} now.
    Visit example.{com|org} today.
    Edit /etc/{hosts|Hosts} as root.
    Delete {build/|dist/} first.
    Open {config.yml|config.yaml} now.
    Open C:\\Users\\{ann|bob} now.
    Run cp {a.txt b.txt|b.txt a.txt} now.
    Backups {✅|❌}
    Parking costs {£5|£8}. Entry costs {£8|£5}.
    {Parking costs £5. Entry costs £8.|Entry costs £5. Parking costs £8.}
    {Parking costs £5. Entry costs £8.|Entry costs £5. Parking costs £5.}
    It rose from {5 to 8|8 to 5} last year.
    The temperature rose by {10 °C|50 °F}.
    Der Preis beträgt {1.500|1,5} Euro.
    Le colis pèse {2,5|25} kg au total.
    Доза составляет 5 {мг|г} в день.
    每天服用5{毫克|克}。
    السعر هو {٥٠|٦٠} دولار
    {Take 5 mg twice a day.|Nehmen Sie zweimal täglich 5 g ein.}
    {The fee is 1,500 euros.|Die Gebühr beträgt 1,50 Euro.}
    {The fee is 1,500 euros.|Die Gebühr beträgt 1,500 Euro.}
    {Refunds take 14 days.|Erstattungen dauern bis zu 14 Wochen.}
    {It cost 2 billion euros.|Es hat 2 Billionen Euro gekostet.}
    {The hall seats 300 people.|La salle peut accueillir 400 personnes.}
    {It opens on 4 March 2025.|Se abre el 4 de mayo de 2025.}
"""
DOUBTFUL = """
    Run tar {-xzf|-zxf} on it.
    Run it with {-v|--verbose} to see more.
    Run {./setup.sh|setup.sh} first.
    Logs go to {/var/log/app/|/var/log/app} by default.
    Set {`x = 1`|`x=1`} at the top.
    Call {+44 20 7946 0958|020 7946 0958} for help.
    The guidance covers {FY25|FY2025} only.
    Support is open {24/7|24x7} for you.
    Net income was {($4.2m)|-$4.2m} this quarter.
    The offset is {—5|5} mm from the edge.
    Infuse at {60 mL/h|1 mL/min} overnight.
    The source is {2 kBq|2,000 Bq} in all.
    Die Lieferung dauert {48 Std.|2 Tage} ab heute.
    Conservez le produit à {moins 18|-18} °C.
    The hall seats {995|about 1,000} people.
    The hall seats {|about }1,000 people.
    Bring {at least|at most} 3 photos.
    Reply {within|after at least} 90 days.
    The ratio was {3.1|3.10} that day.
    Install version {2|2.0} first.
    It costs {£80|$100}.
    Pay the fee{ of £80|} by Friday.
    Write to us{ at help@example.com|} with any query.
    Heat it to {20 C|68 °F} first.
    {The fee is 1,500 euros.|La tarifa es de 1.500 euros al año.}
    Der Saal hat {995|etwa 1.000} Plätze für die Gäste.
"""
UNREMARKABLE = """
    See {Art. 6(1)(a)|Article 6 (1) (a)} of it.
    See section {4(A)|4(a)} of the lease.
    Pay to {DE89 3704 0044 0532 0130 00|DE89370400440532013000}.
    Account {1234567890|1234 5678 90} is locked.
    Call {+1 415 555 0132|+14155550132} for help.
    The device is {00:1A:2B:3C:4D:5E|00-1a-2b-3c-4d-5e}.
    Run rm {-rf|-r -f} on it.
    Run it with {--level=3|--level 3} to be safe.
    Install to {C:\\Tools\\bin|c:/tools/bin} first.
    Fit a {100 nF|0.1 µF} capacitor.
    Tighten it to 40 {Nm|N·m}.
    Add {1-1/2|1.5} cups of flour.
    Simmer for {1h 30m|90 min}.
    The fee is {CHF 1'500|1,500 Swiss francs} in all.
    Le prix est de {12€50|12,50 €} par personne.
    Le budget est de {2 M€|2 millions d'euros} cette année.
    Die Fahrt dauert {1 Stunde 30 Minuten|90 Minuten} mit dem Zug.
    料金は{15,000|1万5000}円です。
    สัญญาสิ้นสุดในปี {พ.ศ. 2568|ค.ศ. 2025}
    所要時間は{1時間半|90分}です。
    会議は{午後3時半|15:30}に始まります。
    冷凍庫は{マイナス18|-18}℃に設定してください。
    It costs $10 {a year|per annum}.
    {Take 2 tablets a day for a week.|Take 2 tablets for a week, daily.}
    How does {COVID-19|covid 19} spread?
    The {B-52|b52} flew over.
    Write to {Ann@Example.com|ann@example.com} today.
    See {https://Example.com/docs/|example.com/docs} for more.
    Run {`make test`|make test} first.
    Upgrade to {v2.1|version 2.1} first.
    It is in Part {II|2} of the book.
    It ended with {World War II|the Second World War}.
    It is built on {Node.js|node.js}.
    Retry while n {≤|<=} 5.
    Retry while n {< 5|is less than 5}.
    {PLEASE|KINDLY} reply soon.
    Run ls {-a -l|-l -a} there.
    He won in {1990 and 1995|1995 and 1990}.
    The fault appears in {1 in 1,500 tests|one test in 1,500}.
    Warming of {2 °C|3.6 °F} is expected.
    It takes {5 - 10|5 to 10} days.
    Add {2.5|2.50} kg of flour.
    Reply {within|in no more than} 90 days.
    {Adults pay £10 and children £5.|Children pay £5 and adults £10.}
    {Take 5 mg twice a day.|Nehmen Sie zweimal täglich 5 mg ein.}
    {The fee is 1,500 euros.|Die Gebühr beträgt 1.500 Euro.}
    {The fee is 1,500.50 euros.|Les frais sont de 1 500,50 euros.}
    {Refunds take 14 days.|Erstattungen werden in 2 Wochen gezahlt.}
    {Take 3 tablets with water.|Nehmen Sie drei Tabletten mit Wasser ein.}
    {It cost 2 billion euros.|Es hat 2 Milliarden Euro gekostet.}
    {Es sind –18 °C im Gefrierfach.|The freezer is at -18 °C.}
    {It has 50,000 people.|这个城市有5万人。}
    {It opened on March 4, 2025.|它于2025年3月4日开业。}
"""


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        pytest.param(pair, expected, id=f"{pair.a} / {pair.b}")
        for table, expected in ((DIFFERENT, "different"), (DOUBTFUL, "doubt"), (UNREMARKABLE, None))
        for pair in pairs(table)
    ],
)
def test_what_the_rules_find_in_either_order(pair, expected):
    assert (kind(pair), kind(pair.swapped())) == (expected, expected)


@pytest.mark.parametrize(
    ("a", "b", "forgivable"),
    [
        ("A fee of £80 is due on arrival.", "On arrival, you pay a charge of £180.", False),
        ("It opens on Monday at 9 am.", "It opens on Tuesday at 10 am.", False),
        ("Acme shares rose 4% to $21.50 in New York.", "Shares of Acme gained 6% to $21.90 on Nasdaq.", True),
        ("The mayor announced the plan on Monday.", "The mayor unveiled the plan on Tuesday.", True),
        ("How does COVID-19 spread?", "How is COVID-10 spread?", True),
        ("Ann said to run rm -i in Leeds.", "Bob told us to run rm -f in York.", False),
    ],
)
def test_a_difference_is_forgivable_only_between_two_reports(a, b, forgivable):
    assert {each.forgivable for each in findings(Pair(a, b)) if each.kind == "different"} == {forgivable}


def test_a_rounding_may_be_the_same_only_where_little_else_differs():
    (alike,) = findings(Pair("The hall seats 995 people.", "The hall seats about 1,000 people."))
    (unlike,) = findings(Pair("The hall seats 995 people.", "Floods ruined about 1,000 farms."))
    assert alike.reason == "995 is close to about 1,000, but not equal."
    assert alike.may_be_same and not unlike.may_be_same


def test_a_long_number_gets_one_spelling():
    (pair,) = pairs("Call {+1 415 555 0132|+14155550132} for help.")
    assert in_one_spelling(pair) == Pair(pair.a, pair.a)


def test_two_units_get_one_spelling_in_another_language_too():
    (pair,) = pairs("Nehmen Sie bitte täglich {0,5 g|500 mg} mit Wasser ein.")
    assert in_one_spelling(pair) == Pair(pair.b, pair.b)


def test_a_reason_quotes_the_part_of_long_code_that_differs():
    pair = Pair(*(f"Run `{'cd build && ' * 20}rm {flag} old`." for flag in ("-i", "-f")))
    (found,) = findings(pair)
    assert "rm -i old" in found.reason and "rm -f old" in found.reason and len(found.reason) < 160


@pytest.mark.parametrize(
    "pair",
    pairs("""
        Python {3.1|3.10}
        git branch {-d|-D}
        while n {<|<=} 5
        {👍|👎}
        {ร้านเปิดกี่โมง|ฉันต้องการคืนเงิน}
        A 10 {mΩ|MΩ} resistor
        Is it 100 {Mb/s|MB/s}?
        Is it 5{mW|MW}?
        Is it 12 {mN|MN}?
        Add 1 {t|T} of salt
        go.co/{aB3x|Ab3X}
        My token is {aB3x|Ab3X}
        Open /srv/{App|app}
        Run `{make|MAKE}`
        git commit {-a -M|-A -m}
        Die {Maße|Masse} stimmen nicht
        {10²|102}
    """),
)
def test_rows_that_differ_are_not_exact_repeats(pair):
    assert repeat_key(pair.a) != repeat_key(pair.b)


@pytest.mark.parametrize(
    "pair",
    pairs("""
        {Where is  my order|WHERE IS MY ORDER}?
        {Café|Cafe\u0301} hours
        {iPhone 15 Pro|iphone 15 pro}
        Is {COVID-19|covid-19} over?
        A bag of 5 {KG|kg} at 3 {PM|pm}
        Mail {Ann@Example.com|ann@example.com}
        See {Example.com|example.com}/Docs
        {Yes/No|yes/no} questions
    """),
)
def test_case_spacing_and_unicode_form_make_no_new_row(pair):
    assert repeat_key(pair.a) == repeat_key(pair.b)


PARTS = """0 1 3.1 3.10 007 12 2025 1,500 1.500 1,5 03/04/2025 7:30 1/2 ½ ٣ ² ⁻ ^ e × 10 a one two million half third
    of in and to by rose May pm kg mW MB /s m ° °C F % £ $ € k about over - – : . , / ( ) ` < = -d --x v2
    a.txt /etc go.co/A @a A-1 QXTRPL Part II Python the costs und der Preis Tagen Mio. 万 年 月 日 мг ✅ İ ſ K \\ _"""
parts = st.sampled_from(PARTS.split()).flatmap(lambda part: st.sampled_from([part, f"{part} ", f"{part} "]))
texts = st.lists(parts, max_size=16).map("".join)
ENDINGS = {  # each makes the parts before it a text in this language
    "en": "",
    "de": "\nIch habe mein Passwort vergessen und kann mich leider nicht mehr anmelden.",
    "fr": "\nJe voudrais savoir quand ma commande sera livrée chez nous.",
    "es": "\nQuisiera saber cuándo llegará mi pedido a nuestra casa.",
    "ru": "\nПодскажите, пожалуйста, когда будет доставлен мой заказ.",
    "zh": "\n请问我的订单什么时候可以送到我们的家里呢？",
    "ar": "\nأريد أن أعرف متى سيصل طلبي إلى منزلنا.",
    "und": "\n𐌰𐍄𐍄𐌰 𐌿𐌽𐍃𐌰𐍂 𐌸𐌿 𐌹𐌽",
}
endings = st.just("") | st.sampled_from(list(ENDINGS.values()))


def test_the_endings_set_the_language():
    assert [language(f"1,500 kg and 7:30 {ending}") for ending in ENDINGS.values()] == list(ENDINGS)


def summary(found):
    return sorted((each.kind, each.forgivable, each.may_be_same) for each in found)


@settings(derandomize=True, deadline=None, max_examples=250)
@given(texts | st.text(), texts, endings, endings)
def test_no_text_raises_and_swapping_the_texts_changes_nothing(a, b, ending_a, ending_b):
    pair = Pair(a + ending_a, b + ending_b)
    assert summary(findings(pair)) == summary(findings(pair.swapped()))
    assert findings(Pair(a, a)) == []
    assert repeat_key(f" {a}\n") == repeat_key(a)


@settings(derandomize=True, deadline=None, max_examples=250)
@given(texts, st.integers(0, 99), st.integers(1, 9))
def test_a_changed_digit_is_always_found(text, place, step):
    text = f"It is the 4 {text}"
    digits = [digit.start() for digit in re.finditer(r"[0-9]", text)]
    n = digits[place % len(digits)]
    pair = Pair(text, f"{text[:n]}{(int(text[n]) + step) % 10}{text[n + 1 :]}")
    assert findings(pair)
    assert len(set(in_one_spelling(pair))) == 2
