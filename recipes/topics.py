"""Requests by topic: our own model-labelled ones, StackFAQ's and CLINC150's.

A topic in data/topics-*.txt has a line for each of its close but different requests, with " | " between phrasings.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from paraphrase.core.pair import Pair
from paraphrase.core.sentences import likeness
from paraphrase.corpora.meanings import Related, blocks
from paraphrase.resources import Resources
from recipes import corpora

Topic = list[list[str]]  # each request's phrasings

DATA = Path(__file__).parent / "data"
PAIRS_A_REQUEST = 5  # of its own phrasings, at most
TOPIC_REQUESTS, TOPIC_PHRASINGS = 12, 3  # in a topic that is drawn from a corpus

# The intents of CLINC150 whose requests name no place, time, amount or thing, so that any two are one request.
_WITHOUT_SLOTS = """account_blocked application_status are_you_a_bot card_declined credit_score current_location
damaged_card direct_deposit do_you_have_pets find_phone flip_coin gas gas_type how_old_are_you improve_credit_score
income insurance insurance_change jump_start last_maintenance lost_luggage meaning_of_life mpg new_card next_holiday
next_song oil_change_how oil_change_when order_status payday pto_balance pto_request_status pto_used redeem_rewards
repeat replacement_card_duration reset_settings rollover_401k tire_change tire_pressure user_name w2
what_are_your_hobbies what_can_i_ask_you what_is_your_name what_song where_are_you_from whisper_mode
who_do_you_work_for who_made_you"""


def written(split: str) -> list[Topic]:
    return [[line.split(" | ") for line in lines] for _, lines in blocks(DATA.glob("topics-*.txt"), split)]


def drawn(resources: Resources, count: int) -> list[Topic]:
    """Random topics of the requests that are not held out: half of StackFAQ's, and half of CLINC150's."""
    questions = corpora.stackfaq_questions(resources.fetch("stackfaq"))
    intents = corpora.clinc_intents(resources.fetch("clinc150"))
    sources = [
        [[question, *texts] for question, texts in questions.items() if not corpora.is_held_out(question)],
        [intents[name] for name in _WITHOUT_SLOTS.split() if not corpora.is_held_out(name)],
    ]
    chance = random.Random(0)
    return [
        [chance.sample(request, TOPIC_PHRASINGS) for request in chance.sample(sources[n % 2], TOPIC_REQUESTS)]
        for n in range(count)
    ]


def related(topics: Sequence[Topic], *, hard: bool = True) -> Iterator[Related]:
    """A request's phrasings with each other; and each with another request's, which is the likest if `hard`."""
    chance = random.Random(0)
    for topic in topics:
        for request in topic:
            alike = list(combinations(request, 2))
            for pair in chance.sample(alike, min(len(alike), PAIRS_A_REQUEST)):
                yield Related(Pair(*pair), None, 1)
            strangers = [text for other in topic if other is not request for text in other]
            for text in request:
                yield Related(Pair(text, _likest(text, strangers) if hard else chance.choice(strangers)), None, 0)
            yield Related(Pair(chance.choice(request), chance.choice(strangers)), None, 0)


def _likest(text: str, candidates: Iterable[str]) -> str:
    words = set(likeness(text).split())
    return max(candidates, key=lambda other: len(words & (its := set(likeness(other).split()))) / len(words | its))
