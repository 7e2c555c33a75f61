"""Pairs to try. The first is what a new visitor sees."""

from paraphrase.api import example
from paraphrase.core.pair import Pair

EXAMPLES = {
    "Reworded": example.PAIR,
    "Roles swapped": Pair(
        "Portugal defeated France in the final, and the fans celebrated in Paris.",
        "France defeated Portugal in the final, and the fans celebrated in Paris.",
    ),
    "Negated": Pair(
        "The European Commission approved the merger after a lengthy investigation.",
        "The European Commission did not approve the merger after investigating it at length.",
    ),
    "Another figure": Pair(
        "Toyota recalled 40,000 cars in Canada because the brakes could fail.",
        "Toyota recalled 400,000 cars in Canada over a possible brake failure.",
    ),
    "Other names": Pair(
        "Einstein lectured in the U.S. and Zurich.", "Bohr lectured in the United States and Copenhagen."
    ),
    "Tweets": Pair(
        "cant believe Spurs won that in the last minute 😱 #COYS",
        "Spurs win it with a last minute goal, unbelievable",
    ),
    "Word forms": Pair(  # the paper's Example 1
        "The transformation of word forms is an improvement for the sentence similarity.",
        "Converting word forms enhances the sentence similarity.",
    ),
    "Documents": Pair(
        "Your booking is confirmed for 4 March 2026. Please check in after 3 pm. "
        "The coach from London to Oxford costs £80 and departs hourly. Breakfast is included. It is served in the "
        "garden. Each guest may store one bag of up to 15 kg. You can cancel for free until a week before you arrive.",
        "We have confirmed your booking for 2026-03-04. Please check in after 3 pm. "
        "The cost of the London to Oxford coach is £180, with hourly departures. Breakfast is included and is served "
        "in the garden. Every guest can store one bag of up to 15 kilograms.",
    ),
}
