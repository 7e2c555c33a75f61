"""How often the rules object to paraphrases that people wrote, and how fast they are. No network is run.

python -m benchmarks.checks [--show different|doubt|language]

No test split is read: these are the pairs on which the rules were mended.
"""

import argparse
import time

from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.core.settings import Settings
from paraphrase.corpora import readers
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.resources import Resources
from paraphrase.text.findings import findings
from paraphrase.text.language import ENGLISH, languages

SPLITS = {
    "msrpc": ("train",),
    "paws": ("train", "dev"),
    "condaqa": ("train", "dev"),
    "iterater": ("train", "dev"),
    "quora": ("dev",),
    "pit": ("dev",),
}


def paraphrases(resources: Resources) -> dict[str, list[Pair]]:
    found = {
        CORPORA[name].title: [row.pair for split in splits for row in CORPORA[name].read(resources, split) if row.label]
        for name, splits in SPLITS.items()
    }
    rows = [pairs for pairs, label in readers.pawsx_rows(resources.fetch("pawsx"))[: -readers.PAWSX_TEST_ROWS] if label]
    found["PAWS-X, one language"] = [pairs[code] for pairs in rows for code in readers.PAWSX_LANGUAGES]
    found["PAWS-X, against English"] = [
        Pair(pairs[ENGLISH].a, pairs[code].b) for pairs in rows for code in readers.PAWSX_LANGUAGES
    ]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", choices=("different", "doubt", "language"), help="print the pairs that are so")
    show = parser.parse_args().show
    print(
        "| Paraphrases | Pairs | Different | In doubt | Taken for English | Pairs a second |\n|---|---|---|---|---|---|"
    )
    for title, pairs in paraphrases(Workspace(Settings()).resources).items():
        start = time.process_time()
        found = [findings(pair) for pair in pairs]
        speed = len(pairs) / (time.process_time() - start)
        kinds = [each[0].kind if each else "" for each in found]
        english = [languages(pair) == (ENGLISH, ENGLISH) for pair in pairs]
        counts = kinds.count("different"), kinds.count("doubt"), sum(english)
        shares = " | ".join(f"{count / len(pairs):.1%}" for count in counts)
        print(f"| {title} | {len(pairs):,} | {shares} | {speed:,.0f} |")
        for pair, each, kind, is_english in zip(pairs, found, kinds, english, strict=True):
            if show == kind or (show == "language" and is_english == title.startswith("PAWS-X")):
                print(f"{title}: {each[0].reason if each else ''}\t{pair.a}\t{pair.b}")


if __name__ == "__main__":
    main()
