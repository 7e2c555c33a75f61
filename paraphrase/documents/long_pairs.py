"""How a scorer reads a pair of several sentences, in which a network would overlook one change."""

from paraphrase.core.pair import Pair
from paraphrase.documents.alignment import is_one_piece
from paraphrase.documents.splitting import joined, split, wording

REVISION = 2  # raise it when a change in this package changes a score
DILUTING = 3  # sentences
DILUTED = "A long text dilutes a change, so neural may overlook one. Go by strict, which compares each sentence."


def has_pieces(pair: Pair) -> bool:
    """Whether aligning would take it apart."""
    return not is_one_piece(*map(split, pair))


def without_shared(pair: Pair) -> Pair:
    """The sentences that each text has to itself. If one has none, there is nothing to set the other's against."""
    a, b = map(split, pair)
    shared = {*map(wording, a)} & {*map(wording, b)}
    own = Pair(*(joined([each for each in side if wording(each) not in shared]).text for side in (a, b)))
    return own if shared and all(own) else pair


def is_diluted(pair: Pair) -> bool:
    return max(len(split(text)) for text in without_shared(pair)) >= DILUTING
