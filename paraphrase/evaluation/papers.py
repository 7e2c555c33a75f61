"""What the two papers report, to be set beside our figures."""

from dataclasses import dataclass
from typing import NamedTuple

from paraphrase.corpora.benchmarks import Corpus

PAPER_1 = {"tfidf": "CosSim", "wordnet": "WNwoC", "catvar": "WNwCC", "entities": "NeSim", "hybrid": "Hm"}
PAPER_2 = {"sentmod": "SentMod", "pairwise": "Pair-wise", "deep": "DeepParaphrase", "augdeep": "AugDeepParaphrase"}
PAPERS_NAMES = PAPER_1 | PAPER_2

# Paper 1's tables III and IV, and paper 2's tables 3 and 6, by corpus and scorer.
PUBLISHED: dict[tuple[str, str], dict[str, float]] = {
    ("trec9", "tfidf"): {"precision": 0.979, "recall": 0.395, "f1": 0.563, "accuracy": 0.475},
    ("trec9", "wordnet"): {"precision": 0.974, "recall": 0.639, "f1": 0.772, "accuracy": 0.676},
    ("trec9", "catvar"): {"precision": 0.978, "recall": 0.731, "f1": 0.837, "accuracy": 0.755},
    ("trec9", "entities"): {"precision": 1.0, "recall": 0.647, "f1": 0.786, "accuracy": 0.698},
    ("trec9", "hybrid"): {"precision": 0.808, "recall": 1.0, "f1": 0.897, "accuracy": 0.871},
    ("msrpc", "tfidf"): {"precision": 0.907, "recall": 0.314, "f1": 0.466, "accuracy": 0.432},
    ("msrpc", "wordnet"): {"precision": 0.826, "recall": 0.559, "f1": 0.667, "accuracy": 0.558},
    ("msrpc", "catvar"): {"precision": 0.819, "recall": 0.802, "f1": 0.810, "accuracy": 0.703},
    ("msrpc", "entities"): {"precision": 0.794, "recall": 0.559, "f1": 0.656, "accuracy": 0.537},
    ("msrpc", "hybrid"): {"precision": 0.820, "recall": 0.887, "f1": 0.852, "accuracy": 0.757},
    ("pit", "sentmod"): {"precision": 0.725, "recall": 0.663, "f1": 0.692},
    ("pit", "pairwise"): {"precision": 0.708, "recall": 0.697, "f1": 0.702},
    ("pit", "deep"): {"precision": 0.753, "recall": 0.731, "f1": 0.742},
    ("pit", "augdeep"): {"precision": 0.760, "recall": 0.742, "f1": 0.751},
    ("msrpc", "sentmod"): {"accuracy": 0.745, "f1": 0.815},
    ("msrpc", "pairwise"): {"accuracy": 0.748, "f1": 0.819},
    ("msrpc", "deep"): {"accuracy": 0.770, "f1": 0.840},
    ("msrpc", "augdeep"): {"accuracy": 0.777, "f1": 0.845},
}
HEADLINES = {"msrpc": "accuracy", "pit": "f1"}  # the figure that paper 2 leads with on each of its corpora
PUBLISHED_SHARE_WITH_ENTITIES = 0.71  # paper 1's figure 3: "more than" this, on MSRPC and TREC-9 alike

# The pairs of paper 2's tables 5 and 8 in its order, by their id in the test split, with its model's verdict.
EXAMPLES: dict[str, dict[str, int]] = {
    "pit": {"873": 1, "35": 0, "744": 0, "103": 0, "715": 0, "876": 0, "776": 0, "315": 1, "317": 1},
    "msrpc": {
        "1811569-1811633": 1,
        "1524868-1524905": 0,
        "2112329-2112377": 1,
        "633875-633744": 1,
        "3286477-3286335": 1,
        "725698-725404": 0,
    },
}


class Caveat(NamedTuple):
    """One way in which our set-up differs from a paper's."""

    mark: str
    text: str
    scorers: frozenset[str]
    corpora: frozenset[str]


CAVEATS = (
    Caveat(
        "a",
        "Paper 1's MSRPC precision, recall and accuracy fit together only if 79% of the pairs are paraphrases. "
        "The test split has 66.5%, so its table is not strictly comparable.",
        frozenset(PAPER_1),
        frozenset({"msrpc"}),
    ),
    Caveat(
        "b",
        "Paper 1's 228 TREC-9 pairs are unpublished. Ours are built by a seeded rule, half of them negatives.",
        frozenset(PAPER_1),
        frozenset({"trec9"}),
    ),
    Caveat(
        "c",
        "Paper 1 counts articles in the whole English Wikipedia. Our built-in counts are from the Simple English "
        "one, which has 4% as many.",
        frozenset({"entities", "hybrid"}),
        frozenset({"msrpc", "trec9"}),
    ),
    Caveat(
        "d",
        "Paper 2 trains a model for each corpus, on word2vec or GloVe. The shipped networks are trained on both "
        "corpora at once, on frozen word vectors derived from all-MiniLM-L6-v2. The shipped augdeep also reads "
        "features that the paper lacks, among them that encoder's cosine of the whole sentences.",
        frozenset(PAPER_2),
        frozenset({"msrpc", "pit"}),
    ),
)


@dataclass(frozen=True)
class Published:
    """What a paper reports for one scorer on one corpus's test split."""

    name: str  # such as "SentMod in paper 2"
    figures: dict[str, float]
    caveats: list[str]


def published(corpus: str, scorer: str, recipe: str | None = None) -> Published | None:
    """For a shipped scorer, or for a model that was trained by one of paper 2's recipes."""
    method = (recipe or scorer).removesuffix(f"-{corpus}")
    if (corpus, method) not in PUBLISHED:
        return None
    name = f"{PAPERS_NAMES[method]} in paper {1 if method in PAPER_1 else 2}"
    return Published(name, PUBLISHED[corpus, method], [caveat.text for caveat in caveats(corpus, recipe or scorer)])


def headline(corpus: Corpus) -> str:
    """The figure by which results on a corpus are usually given."""
    return "balanced_accuracy" if corpus.balanced else HEADLINES.get(corpus.name, "accuracy")


def caveats(corpus: str, scorer: str) -> list[Caveat]:
    return [caveat for caveat in CAVEATS if corpus in caveat.corpora and scorer in caveat.scorers]
