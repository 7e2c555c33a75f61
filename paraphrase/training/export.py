"""A model as a folder that transformers and sentence-transformers load, with its card and its terms."""

import shutil
import tempfile
from pathlib import Path

from safetensors import SafetensorError

from paraphrase.core.decision import QUESTION_TITLES
from paraphrase.errors import InputError, UnavailableError
from paraphrase.scorers.models import Model, ModelRecord
from paraphrase.scorers.transformer import hub
from paraphrase.scorers.transformer.network import SUREST, Network, load_network
from paraphrase.text.embeddings import ENCODERS
from paraphrase.training.terms import enclose_terms, licence, restricted_by

CARD = Path(__file__).with_name("card.md")
TUNED_FILE = "embedder.safetensors"

_TOKENISER_FILES = ("*token*.json", "vocab.*", "merges.txt", "*.model")
_EMBEDDER_FILES = ("modules.json", "*sentence*.json", "1_Pooling/config.json")

_CROSS_ENCODER = """\
tokeniser = AutoTokenizer.from_pretrained(folder)
model = AutoModelForSequenceClassification.from_pretrained(folder)
{cosine}

def probability(a: str, b: str) -> float:
    with torch.no_grad():
        logits = model(**tokeniser({texts}, padding=True, truncation=True, return_tensors="pt")).logits
    by_order = {by_order}
    log_odds = by_order.{combine}(){plus_cosine}"""
_COSINE = """\
embedder_tokeniser = AutoTokenizer.from_pretrained({source})
embedder = AutoModel.from_pretrained({source})
{tuning}

def vector(text: str) -> torch.Tensor:
    with torch.no_grad():
        states = embedder(**embedder_tokeniser(text, truncation=True, return_tensors="pt")).last_hidden_state
    return {pooled}
"""
_TUNING = f"""\
embedder.load_state_dict(safetensors.torch.load_file(folder + "/{TUNED_FILE}"), strict=False)
"""
_EMBEDDER = """\
{cosine}

def probability(a: str, b: str) -> float:
    log_odds = torch.cosine_similarity(vector(a), vector(b)).logit({surest})"""
_POOLED = {"mean": "states.mean(dim=1)", "cls": "states[:, 0]"}


def export_model(model: Model, folder: Path) -> None:
    """The folder appears whole or not at all. It holds none of the labelled text."""
    record = model.verified().record
    if record.kind == "deep":
        raise InputError(f"{model.name} is one of paper 2's networks, which transformers cannot load.")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is already there. Name a new or empty folder.")
    network = load_network(record, model.adapter)
    if getattr(getattr(network.model, "classifier", None), "out_features", 0) > len(network.classes):
        config = network.model.config
        config.id2label = config.id2label | {len(network.classes): "same request"}
        config.label2id = {label: index for index, label in config.id2label.items()}

    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.absolute().parent) as scratch:
        draft = Path(scratch, "model")
        try:
            network.model.save_pretrained(draft)
        except SafetensorError as error:
            raise UnavailableError(f"{folder} could not be written. Check the free disk space.") from error
        for pattern in _TOKENISER_FILES + (_EMBEDDER_FILES if record.kind == "embedder" else ()):
            for file in network.folder.glob(pattern):
                (copy := draft / file.relative_to(network.folder)).parent.mkdir(exist_ok=True)
                shutil.copyfile(file, copy)
        if record.cosine_weight and (tuned := ENCODERS[record.embedder].tuned):
            shutil.copyfile(tuned, draft / TUNED_FILE)
        (draft / "README.md").write_text(_card(model, network), encoding="utf-8")
        enclose_terms(restricted_by(model), draft)
        if folder.exists():
            folder.rmdir()  # Windows does not rename over an empty folder
        draft.replace(folder)


def _card(model: Model, network: Network) -> str:
    record, report = model.record, model.report()
    after = report["after"] if report else None
    is_embedder, is_local = record.kind == "embedder", Path(str(record.base)).is_absolute()
    classes = ["AutoModel"] if is_embedder or record.cosine_weight else []
    return CARD.read_text(encoding="utf-8").format(
        **vars(record),
        name=model.name,
        pipeline="sentence-similarity" if is_embedder else "text-classification",
        base_model="" if is_local else f"base_model: {record.base}\n",
        base_name=Path(str(record.base)).name if is_local else record.base,
        asks=QUESTION_TITLES[record.question],
        merged=" with a LoRA adapter merged in" if record.digest else "",
        source="a project's labels" if record.project else f"its `{record.recipe or model.name}` recipe",
        day=record.created[:10],
        figures=f"Accuracy on {after['pairs']:,} held-out pairs: {after['accuracy']:.3f}." if after else "",
        licence=licence(model),
        classes=", ".join(classes if is_embedder else [*classes, "AutoModelForSequenceClassification"]),
        lines=_log_odds(record, network),
        elsewhere="`sentence_transformers.SentenceTransformer(folder)` gives the same cosine."
        if is_embedder
        else "`sentence_transformers.CrossEncoder(folder, activation_fn=torch.nn.Identity())` gives the same `logits`.",
    )


def _log_odds(record: ModelRecord, network: Network) -> str:
    """The card's lines that do what `Network.log_odds` and the scorer do."""
    if record.kind == "embedder":
        cosine = _COSINE.format(source="folder", tuning="", pooled=_POOLED[hub.pooling(network.folder)])
        return _EMBEDDER.format(cosine=cosine, surest=SUREST)
    if record.head == "request" or len(network.classes) == 1:
        by_order = "logits[:, -1]"
    else:
        match = hub.matching_class(str(record.base), network.classes)
        others = [index for index in range(len(network.classes)) if index != match]
        by_order = f"logits[:, {match}] - logits[:, {others}].logsumexp(dim=1)"
    encoder = ENCODERS[record.embedder]
    source = f'"{encoder.base.name}", revision="{encoder.base.revision}"'
    embedder = _COSINE.format(source=source, tuning=_TUNING if encoder.tuned else "", pooled=_POOLED["mean"])
    weighted = f" + {record.cosine_weight} * torch.cosine_similarity(vector(a), vector(b))"
    return _CROSS_ENCODER.format(
        cosine=embedder if record.cosine_weight else "",
        texts="[min(a, b)], [max(a, b)]" if record.orders == "one" else "[a, b], [b, a]",
        by_order=by_order,
        combine="min" if record.orders == "least" else "mean",
        plus_cosine=weighted if record.cosine_weight else "",
    )
