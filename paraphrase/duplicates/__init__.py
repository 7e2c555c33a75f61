"""Finding the texts in a list that mean the same. An embedder proposes candidates, and a scorer judges them.

De-duplication reads in this order: `repeats` sets exact copies aside, `shortlist` ranks the rest and finds their
`neighbours`, and `grouping` has them judged, within the `decisions` that people have made. `matching` and `mining`
use the same parts.
"""

from collections.abc import Callable, Sequence

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.scorers import Scores
from paraphrase.text.embeddings import Vectors

Embed = Callable[[Sequence[str], Progress], Vectors]
Judge = Callable[[Sequence[Pair], Progress], Scores]

Ranks = tuple[int, int]  # two texts, by their places in a shortlist
