"""Every download: address, checksum, licence and size."""

from dataclasses import dataclass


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
    licence: str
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
ENTITY_TAGGER = HubModel("dslim/distilbert-NER", "dfa2838a127384aabb82ed7719e16dab84c42a2a", "Apache 2.0", 262_000_000)
EMBEDDER = HubModel(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "Apache 2.0", 92_000_000
)
HUB_MODELS = {model.name: model for model in (NLI_BASE, ENTITY_TAGGER, EMBEDDER)}

_GITHUB = "https://raw.githubusercontent.com"
_CATVAR = f"{_GITHUB}/nizarhabash1/catvar/849925e11458ee59c77175759a21d023698d2255"
_MSRPC = f"{_GITHUB}/lanwuwei/SPM_toolkit/ba1dd0043573c380d1dda875abc441f4e984033a/PWIM/data/msrp"
_GLUE = f"{_GITHUB}/MegEngine/Models/78882f9cbaa037ad701f47d47bb80b66ad95ce87/official/nlp/bert/glue_data/MRPC"
_PIT = f"{_GITHUB}/srtulon/SemEval-PIT2015/8565eff590ddb24e3c2e24b37ac93d330909c964/data"
_PIT_TRAIN = f"{_GITHUB}/srtulon/Paraphrase-detector/ee6f2c0e9f091a5cc1b34524b434c817deeed48e/data_processed"
_PAWS = f"{_GITHUB}/mizt07/paraphrase-generation/cafd8a31128a70bfcafff4cec6135ab5d4517c30/data/paws"
_TREC = f"{_GITHUB}/TScottJ/OpenEphyra/fdfffbc088c7317d1606b5cf9d4a564b3c77c453/res/testdata/trec"

RESOURCES = {
    "catvar": Resource(
        "CatVar 2.1",
        "Habash and Dorr",
        "Open Software License 1.1",
        (
            File(
                "catvar/catvar21.signed",
                f"{_CATVAR}/catvar21.signed",
                "1408eb72ab1b57a6a11dde1bcfdef167e9735886ebe1fecfef65dae4d857caa9",
                1_158_210,
            ),
        ),
    ),
    "msrpc": Resource(
        "Microsoft Research Paraphrase Corpus",
        "Dolan and Brockett, Microsoft Research",
        "Non-commercial use only, which also covers models trained on it",
        (
            File(
                "msrpc/msr_paraphrase_train.txt",
                f"{_MSRPC}/train/msr_paraphrase_train.txt",
                "f3d26d73bb3510032f80836e2e81cf32c71863f8dd6151aa80a125c2c799a557",
                1_026_746,
            ),
            File(
                "msrpc/msr_paraphrase_test.txt",
                f"{_MSRPC}/test/msr_paraphrase_test.txt",
                "51a1f197d8786712d2f0d97700f5be653b7488a96cde00e158159350d23e3d90",
                432_882,
            ),
            File(
                "msrpc/dev_ids.tsv",
                f"{_GLUE}/dev_ids.tsv",
                "971d7767d81b997fd9060ade0ec23c4fc31cbb226a55d1bd4a1bac474eb81dc7",
                6_222,
            ),
        ),
    ),
    "pit": Resource(
        "Twitter paraphrases (PIT-2015)",
        "Xu, Callison-Burch and Dolan, SemEval-2015 task 1",
        "No licence is stated; published for research",
        (
            File(
                "pit2015/train.csv",
                f"{_PIT_TRAIN}/train.csv",
                "5d9668caf177e5dca19f257ca6dccb89b3ef5f95821a32accbbc7e9a43c407a0",
                1_045_336,
            ),
            File(
                "pit2015/dev.data",
                f"{_PIT}/dev.data",
                "0169127ac96b8225b183b068e67f47999495ccbf83ad4a4d640694ff780a195d",
                2_028_105,
            ),
            File(
                "pit2015/test.data",
                f"{_PIT}/test.data",
                "2a234da3d86a97e69b6afe7e480f772093f54bc83b11affdba618b9c19cfc1e3",
                406_678,
            ),
        ),
    ),
    "paws": Resource(
        "PAWS-Wiki",
        "Zhang, Baldridge and He, Google",
        "Free for any use, with credit",
        (
            File(
                "paws/dev.tsv",
                f"{_PAWS}/dev.tsv",
                "ea2ac6cfbd1eec4788504576a710856d713e9fa244f108f49755453a40acebdb",
                1_894_785,
            ),
            File(
                "paws/test.tsv",
                f"{_PAWS}/test.tsv",
                "da26f2c41c2bca65438360c4f4ad4b752bdf298faee41d746df6ed5a277f5eb8",
                1_906_717,
            ),
        ),
    ),
    "trec9": Resource(
        "TREC-9 question variants",
        "NIST",
        "No licence is stated; published by NIST for research",
        (
            File(
                "trec9/trec9variants",
                f"{_TREC}/trec9variants",
                "a021db6c9d9ad7abc2db73509ec08d9090d66e2ee59130909878114d476ad2d0",
                12_825,
            ),
        ),
    ),
}
