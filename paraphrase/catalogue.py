"""Every download: address, checksum, licence and size."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class File:
    path: str  # inside a mirror, and inside the downloads folder
    url: str
    sha256: str
    size: int


@dataclass(frozen=True)
class Resource:
    title: str
    credit: str
    licence: str
    files: tuple[File, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


@dataclass(frozen=True)
class HubModel:
    """A model on the Hugging Face hub, pinned so that an upload there never changes a score here."""

    name: str
    revision: str
    licence: str  # its publisher's, and beside it any training data with narrower terms
    size: int


@dataclass(frozen=True)
class Dump:
    """A Wikipedia as plain text in Parquet parts (CC BY-SA), pinned to one revision of the hub's copy."""

    folder: str
    parts: int
    sha256: str | None = None  # of its only part

    def paths(self) -> list[str]:
        return [f"{self.folder}/train-{part:05}-of-{self.parts:05}.parquet" for part in range(self.parts)]


DUMPS_URL = "https://huggingface.co/datasets/wikimedia/wikipedia/resolve/b04c8d1ceb2f5cd4588862100d08de323dccfbaa"
DUMPS = {
    "simple": Dump("20231101.simple", 1, "31bded16768a47c286becd292079122f5d7d4397a17b87d4250a00ccd581e6f0"),
    "en": Dump("20231101.en", 41),
}

NLI_BASE = HubModel(
    "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7", "Apache 2.0", 746_000_000
)
ENTITY_TAGGER = HubModel(
    "dslim/distilbert-NER",
    "dfa2838a127384aabb82ed7719e16dab84c42a2a",
    "Apache 2.0; it learnt from CoNLL-2003, whose Reuters text is for research",
    262_000_000,
)
EMBEDDER = HubModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "Apache 2.0; it learnt from MS MARCO and Quora, which are non-commercial",
    92_000_000,
)
SMALL_BASE = HubModel(
    "cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24", "Apache 2.0", 292_000_000
)
MULTILINGUAL_BASE = HubModel(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "MIT; it learnt from XNLI and ANLI, which are non-commercial",
    574_000_000,
)
MULTILINGUAL_EMBEDDER = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "Apache 2.0; its card does not name its training data",
    480_000_000,
)
COMPARE_MODELS = (NLI_BASE, ENTITY_TAGGER, EMBEDDER)  # the others are downloaded on their first use
HUB_MODELS = {model.name: model for model in (*COMPARE_MODELS, SMALL_BASE, MULTILINGUAL_BASE, MULTILINGUAL_EMBEDDER)}

RESOURCES = {
    name: Resource(**entry | {"files": tuple(File(**file) for file in entry["files"])})
    for name, entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items()
}
