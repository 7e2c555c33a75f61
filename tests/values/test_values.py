from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraphrase.core.pair import Pair
from paraphrase.text.values.matching import in_one_spelling, matches
from paraphrase.text.values.reading import values
from paraphrase.text.values.value import Agreement


def spellings(table):
    return [tuple(case.strip().split(" / ")) for line in table.strip().splitlines() for case in line.split("|")]


def conflicts(pair):
    return [match for match in matches(pair) if match.conflict]


def in_a_sentence(a, b):
    return Pair(*(f"The form gives {value} as the answer." for value in (a, b)))


EQUAL = """
    1.5 kg / 1,500 grams | 1.5kg / 1500 g | 500 mg / 0.5 g | 250 ml / a quarter of a litre | 2 lb 4 oz / 2.25 lb
    1 inch / 2.54 cm | 100°C / 212 degrees Fahrenheit | 37 °C / 98.6°F | -5°C / minus five degrees Celsius
    36 km/h / 10 metres per second | 5 feet 10 / 70 inches | 1 hectare / 10,000 square metres
    90 minutes / an hour and a half | 1 hour 30 minutes / 1.5 hours | half an hour / 30 mins | 48 hours / two days
    a fortnight / 14 days | 18 months / one and a half years | two decades / 20 years | 30 calendar days / 30 days
    5 working days / five business days | 45 minutes / three quarters of an hour | 1½ hours / 90 min
    twenty-five / 25 | two hundred and five / 205 | a dozen / 12 | half a dozen / six | 1.2 million / 1,200,000
    half a million / 500,000 | 10k / ten thousand | 1 200 000 / 1.200.000 | 3,5 kg / 3.5 kg | 5 lakh / 5,00,000
    $2bn / 2 billion dollars | £1.2m / £1,200,000 | €80 / 80 euros | EUR 80 / 80 € | 50p / £0.50 | $0.50 / 50 cents
    50% / half | 25 per cent / one in four | 75% / 3/4 | three-quarters / 75 percent | 21st / twenty-first
    twice / two times | 2025-03-04 / 4 March 2025 | March 4th, 2025 / the fourth of March 2025 | 4 Mar / Mar. 4
    25/12/2025 / 12/25/25 | 25.12.2025 / 25-Dec-2025 | Sept 2024 / September 2024 | Tue / Tuesday
    3 pm / 15:00 | noon / 12:00 | midnight / 12 a.m. | half past two pm / 14:30 | a quarter to midnight / 11.45pm
    seven thirty in the evening / 19:30 | 020 7946 0958 / 020-7946-0958 | B-52 / b52
    2.1m tonnes / 2,100,000 tonnes | 27in / 27 inches | 50 basis points / half a percentage point | 3x / three times
    0.1% / one in a thousand | a foot and a half / 18 inches
    2 × 10^6 / 2 million | 2x10⁶ / 2,000,000 | 1.5e-3 g / 1.5 mg | 10^-6 / 0.000001 | 2^10 / 1,024 | –18 °C / -18°C
    5 MW / 5 megawatts | 5 mW / 0.005 W | 40 Mb/s / 40 Mbps | 8 Mbit / 8 megabits | 5 KG / 5,000 g | 2 kΩ / 2,000 ohms
    5 mg/ml / 5 grams per litre | a rise of 2 °C / a rise of 3.6 °F | 10 °C warmer / 18 °F warmer | $5 mil / $5m
"""
DIFFERENT = """
    £80 / £180 | £80 / £81 | £80 / $80 | USD 80 / CAD 80 | 1.5 kg / 150 grams | 5 mg / 5 g | 5 miles / 5 km
    30 days / 30 business days | 30 days / 31 days | 2 mg / 2.5 mg | 20°C / 20°F | -5°C / 5°C | 1,500 kg / 1.5 kg
    $2m / $2bn | 40% / 60% | fifteen / fifty | 1,000 / 1,400 | 2020 / 2023 | third / fourth | 4.2 / 4.7
    2025-03-04 / 3 April 2025 | 4 March 2025 / 4 March 2026 | 03/04/2025 / 5 May 2025 | Monday / Thursday
    3 pm / 3 am | 3 pm / 13:00 | A320 / A330 | 2.4.1 / 2.4.2 | 555-123-4567 / 555-123-4576
    5-10 kg / 5-12 kg | 4 to 9 June / June 4-19, | more than 100 / more than 200
    £995 / £1,000 | 4.9% / 5% | $4.2 million / $4,230,000 | £80 / £79.99 | more than 100 / 95 | about 100 / 150
    5 gallons / 6 gallons | 5 gal / 6 gallons | 30 degrees / 86 degrees | 10 tons / 11 tons | 5 pints / 6 pints
    5 mW / 5 MW | 40 Mb/s / 40 MB/s | 8 Gb / 8 GB | 5 mV / 5 megavolts | 5 mm / 5 mM | 5 kW / 5 kWh | 5 mg / 5 ml
    5 mg/kg / 5 mg/ml | 5C / 41F | 5A / 5B | a rise of 10 °C / a rise of 50 °F | –18 °C / 18 °C | −3 / 3 | -£5 / £5
    10^-6 / 10^6 | 10⁻⁶ / 10⁶ | 2e-3 / 2e3 | 2 × 10^6 / 2 × 10^7 | 03/04/2025 / 04/03/2025 | 1 in 500 / 1 in 5,000
"""
CLOSE = """
    about $4.2 million / $4,230,000 | roughly 12,000 / 12,340 | about 100 / 108 | more than 100 / 108 | two-thirds / 67%
    under 18 / 17 or younger | March 2025 / 4 March 2025 | before 1 May / by 30 April | 30 days / one month
    5 miles / 8 km | 60 mph / 97 km/h | 6 ft / 183 cm | 180 °C / 350 °F
"""
AMBIGUOUS = """
    03/04/2025 / 3 April 2025 | 03/04/2025 / March 4, 2025 | 1.500 kg / 1,500 kg | 1.500 kg / 1.5 kg | 7:30 / 7:30 pm
    1 GB / 1,024 MB | 2 TB / 2,000 GB | 1 ton / 1,000 kg | 30 degrees / 86 °F | 5 mw / 5 MW | 3.1 / 3.10
    2 °C / 3.6 °F | 1 gallon / 8 pints
"""
ALIKE = "$80 / USD 80 | 5 pounds / £5 | 18 / 18 years | 2,000 / 2000"


@pytest.mark.parametrize(("a", "b"), spellings(EQUAL))
def test_equal_values_are_read_in_one_spelling(a, b):
    first, second = in_one_spelling(in_a_sentence(a, b))
    assert first == second


@pytest.mark.parametrize(("a", "b"), spellings(DIFFERENT))
def test_two_values_for_one_thing_conflict(a, b):
    assert len(conflicts(in_a_sentence(a, b))) == 1


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        *((*case, Agreement.CLOSE) for case in spellings(CLOSE)),
        *((*case, Agreement.AMBIGUOUS) for case in spellings(AMBIGUOUS)),
        *((*case, Agreement.ALIKE) for case in spellings(ALIKE)),
    ],
)
def test_values_that_are_not_equal_in_every_reading_are_left_as_they_were_written(a, b, expected):
    pair = in_a_sentence(a, b)
    assert [(match.agreement, match.conflict) for match in matches(pair)] == [(expected, False)]
    assert in_one_spelling(pair) == pair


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
        ("Acme paid $3 million.", "Acme pagó $3 millones por la empresa."),
        ("It runs from 4 to 9 June.", "It runs from June 4 to June 9."),
        ("It weighs between 5 and 10 kg.", "It weighs 5,000-10,000 g."),
    ],
)
def test_values_for_two_things_do_not_conflict(a, b):
    assert conflicts(Pair(a, b)) == []


def test_the_changed_one_of_two_like_values_is_found():
    (found,) = conflicts(Pair("Pay £80 now and £80 on delivery.", "Pay £80 now and £180 on delivery."))
    assert (found.a.start, found.b.text) == (16, "£180")


@pytest.mark.parametrize("text", ["We may march in a while.", "He sat in the sun.", "Take a bit, and/or a cup."])
def test_words_that_look_like_values_are_not_read(text):
    assert values(text) == ()


PARTS = """0 1 4 12 30 2025 1,500 1.5 03/04/2025 1/2 ½ ٣ ² a an one two twenty hundred million half quarter third first
    of and to in past May March Mon pm noon o'clock kg m feet hours °C % £ $ k times twice about - : . , / İ ſ K"""
texts = st.lists(st.sampled_from(PARTS.split()).flatmap(lambda p: st.sampled_from([p, f"{p} ", f"{p} "]))).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts | st.text(), texts)
def test_any_text_is_read_letter_for_letter_and_in_either_order(a, b):
    found = values(a)
    assert all(a[value.start : value.end] == value.text != "" for value in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert in_one_spelling(Pair(a, b)) == in_one_spelling(Pair(b, a)).swapped()
    assert len(conflicts(Pair(a, b))) == len(conflicts(Pair(b, a)))
    assert in_one_spelling(Pair(a, a)) == (a, a) and not conflicts(Pair(a, a))
