"""Write a spaCy model's commonest word vectors as text, for `--vectors`. Needs spaCy, and nothing of ours.

python benchmarks/deep_vectors.py FOLDER_OF_THE_MODEL en_core_web_lg.txt
"""

import argparse
from itertools import islice
from pathlib import Path

from spacy.vocab import Vocab

WORDS = 300_000  # the model lists its words by frequency


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path, help="the folder that holds vocab/")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    vocabulary = Vocab().from_disk(arguments.model / "vocab")
    vectors = vocabulary.vectors
    line = "%s" + " %.5g" * vectors.shape[1] + "\n"
    with arguments.output.open("w", encoding="utf-8") as file:
        for key, row in islice(vectors.key2row.items(), WORDS):
            if word := vocabulary.strings[key].strip():
                file.write(line % (word, *vectors.data[row].tolist()))


if __name__ == "__main__":
    main()
