"""Finding the texts in a list that mean the same. An embedder proposes candidates, and a scorer judges them."""

from collections.abc import Callable, Sequence

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.scorers import Scores
from paraphrase.text.embeddings import Vectors

Embed = Callable[[Sequence[str], Progress], Vectors]
Judge = Callable[[Sequence[Pair], Progress], Scores]
