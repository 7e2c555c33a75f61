from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraphrase.core.pair import Pair
from paraphrase.text.values import Agreement, conflicts, in_one_spelling, matches
from paraphrase.text.values.reading import values


def spellings(table):
    return [tuple(case.strip().split(" / ")) for line in table.strip().splitlines() for case in line.split("|")]


def in_a_sentence(a, b):
    return Pair(*(f"The form gives {value} as the answer." for value in (a, b)))


EQUAL = """
    1.5 kg / 1,500 grams | 1.5kg / 1500 g | 500 mg / 0.5 g | 250 ml / a quarter of a litre | 2 lb 4 oz / 36 ounces
    5 miles / 8 km | 100°C / 212 degrees Fahrenheit | 37 °C / 98.6°F | -5°C / minus five degrees Celsius
    60 mph / 97 km/h | 6 ft / 183 cm | 5 feet 10 / 70 inches | 1 hectare / 10,000 square metres | 2 TB / 2,000 GB
    90 minutes / an hour and a half | 1 hour 30 minutes / 1.5 hours | half an hour / 30 mins | 48 hours / two days
    a fortnight / 14 days | 18 months / one and a half years | two decades / 20 years | 30 calendar days / 30 days
    5 working days / five business days | 45 minutes / three quarters of an hour | 1½ hours / 90 min
    twenty-five / 25 | two hundred and five / 205 | a dozen / 12 | half a dozen / six | 1.2 million / 1,200,000
    half a million / 500,000 | 10k / ten thousand | 1 200 000 / 1.200.000 | 3,5 kg / 3.5 kg | 5 lakh / 5,00,000
    $2bn / 2 billion dollars | £1.2m / £1,200,000 | €80 / 80 euros | EUR 80 / 80 € | 50p / £0.50 | $80.00 / USD 80
    50% / half | 25 per cent / one in four | 75% / 3/4 | three-quarters / 75 percent | 21st / twenty-first
    twice / two times | 2025-03-04 / 4 March 2025 | March 4th, 2025 / the fourth of March 2025 | 4 Mar / Mar. 4
    25/12/2025 / 12/25/25 | 25.12.2025 / 25-Dec-2025 | Sept 2024 / September 2024 | Tue / Tuesday
    3 pm / 15:00 | noon / 12:00 | midnight / 12 a.m. | half past two / 14:30 | a quarter to midnight / 11.45pm
    seven thirty in the evening / 19:30 | nine o'clock / 09:00 | 020 7946 0958 / 020-7946-0958 | B-52 / b52
    2.1m tonnes / 2,100,000 tonnes | 27in / 27 inches | 50 basis points / half a percentage point | 3x / three times
    0.1% / one in a thousand | a foot and a half / 18 inches
"""
DIFFERENT = """
    £80 / £180 | £80 / £81 | £80 / $80 | USD 80 / CAD 80 | 1.5 kg / 150 grams | 5 mg / 5 g | 5 miles / 5 km
    30 days / 30 business days | 30 days / 31 days | 2 mg / 2.5 mg | 20°C / 20°F | -5°C / 5°C | 1,500 kg / 1.5 kg
    $2m / $2bn | 40% / 60% | fifteen / fifty | 1,000 / 1,400 | 2020 / 2023 | third / fourth | 4.2 / 4.7
    2025-03-04 / 3 April 2025 | 4 March 2025 / 4 March 2026 | 03/04/2025 / 5 May 2025 | Monday / Thursday
    3 pm / 3 am | 3 pm / 13:00 | A320 / A330 | 2.4.1 / 2.4.2 | 555-123-4567 / 555-123-4576
    5-10 kg / 5-12 kg | 4 to 9 June / June 4-19, | more than 100 / more than 200
"""
CLOSE = """
    $4.2 million / $4,230,000 | 12,000 / 12,340 | 5% / 5.2% | £80 / £79.99 | about 100 / 108 | 30 days / one month
    under 18 / 17 or younger | March 2025 / 4 March 2025 | 1.500 kg / 1,500 kg | 1 GB / 1,024 MB | 7:30 / 7:30 pm
    before 1 May / by 30 April
"""


@pytest.mark.parametrize(("a", "b"), spellings(EQUAL))
def test_equal_values_are_read_in_one_spelling(a, b):
    first, second = in_one_spelling(in_a_sentence(a, b))
    assert first == second


@pytest.mark.parametrize(("a", "b"), spellings(DIFFERENT))
def test_two_values_for_one_thing_conflict(a, b):
    assert len(conflicts(in_a_sentence(a, b))) == 1


@pytest.mark.parametrize(("a", "b"), spellings(CLOSE))
def test_a_rounding_is_no_conflict_and_is_left_for_the_model_to_see(a, b):
    pair = in_a_sentence(a, b)
    assert [match.agreement for match in matches(pair)] == [Agreement.CLOSE]
    assert in_one_spelling(pair) == pair


@pytest.mark.parametrize("other", ["3 April 2025", "March 4, 2025", "04/03/2025"])
def test_a_date_that_reads_two_ways_is_neither_equal_nor_a_conflict(other):
    assert [match[2:] for match in matches(in_a_sentence("03/04/2025", other))] == [(Agreement.AMBIGUOUS, False)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The plan costs £10 a month.", "The plan costs £120 a year."),
        ("The call is at 3 pm EST.", "The call is at 8 pm GMT."),
        ("The fare rose by $2 to $12.", "The fare rose from $10 to $12."),
        ("70% of the class passed.", "30% of the class failed."),
        ("Waits fell from 26 weeks to 14.", "Waits fell to 14 weeks."),
        ("The ticket costs £80.", "The ticket costs $100."),
        ("It is 5 miles (8 km) away.", "It is 8 km away."),
        ("Take two tablets a day.", "Take two tablets daily for 5 days."),
        ("Ann Lee, 44, was charged with fraud.", "Ann Lee was charged with two counts of fraud."),
        ("Sales grew 5% to $20 million.", "Sales grew to $20 million."),
        ("Adults pay £10 and children £5.", "Children pay £5 and adults £10."),
        ("Acme paid $3 million.", "Acme pagó $3 millones."),
        ("It runs from 4 to 9 June.", "It runs from June 4 to June 9."),
        ("It weighs between 5 and 10 kg.", "It weighs 5,000-10,000 g."),
    ],
)
def test_values_for_two_things_do_not_conflict(a, b):
    assert conflicts(Pair(a, b)) == []


def test_the_changed_one_of_two_like_values_is_found():
    (found,) = conflicts(Pair("Pay £80 now and £80 on delivery.", "Pay £80 now and £180 on delivery."))
    assert (found.a.start, found.b.text) == (16, "£180")


@pytest.mark.parametrize("text", ["We may march in a while.", "He sat in the sun.", "See https://a.example/2025/3"])
def test_words_that_look_like_values_are_not_read(text):
    assert values(text) == ()


PIECES = """0 1 4 12 30 2025 1,500 1.5 03/04/2025 1/2 ½ ٣ ² a an one two twenty hundred million half quarter third first
    of and to in past May March Mon pm noon o'clock kg m feet hours °C % £ $ k times twice about - : . , / İ ſ K"""
texts = st.lists(st.sampled_from(PIECES.split()).flatmap(lambda p: st.sampled_from([p, f"{p} ", f"{p} "]))).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts | st.text(), texts)
def test_any_text_is_read_letter_for_letter_and_in_either_order(a, b):
    found = values(a)
    assert all(a[value.start : value.end] == value.text != "" for value in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert in_one_spelling(Pair(a, b)) == in_one_spelling(Pair(b, a)).swapped()
    assert len(conflicts(Pair(a, b))) == len(conflicts(Pair(b, a)))
    assert in_one_spelling(Pair(a, a)) == (a, a) and not conflicts(Pair(a, a))
