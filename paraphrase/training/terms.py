"""The terms under which a model may be used, which travel with its weights."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from paraphrase.catalogue import EMBEDDER, HUB_MODELS, MULTILINGUAL_BASE, RESOURCES
from paraphrase.scorers.models import SHIPPED, Model

MSRPC_TERMS = SHIPPED["general"] / "MSRPC-TERMS.md"
UNDER_MSRPC_TERMS = {"msrpc", "mrpc-r1"}


def restricted_by(model: Model) -> list[str]:
    """The corpora that it or an ancestor learnt from, and that bar commercial use."""
    record, report = model.record, model.report() or {}
    if "restricted_by" in report:
        return list(report["restricted_by"])
    if record.non_commercial and record.base != MULTILINGUAL_BASE.name:  # shipped, or of the first release
        return ["msrpc"]
    return ["pit"] if record.kind == "deep" else []


def licence(model: Model) -> str:
    """The terms of what we trained, and then those of each published model that it runs on."""
    record = model.record
    published = [name for name in (record.base, EMBEDDER.name if record.cosine_weight else None) if name]
    return " ".join([_own_terms(model), *map(_published_terms, published)])


def _own_terms(model: Model) -> str:
    if corpora := restricted_by(model):
        learnt = " and ".join(f"{RESOURCES[name].title} ({RESOURCES[name].licence})" for name in corpora)
        where = f" MSRPC's terms are in {MSRPC_TERMS.name}." if UNDER_MSRPC_TERMS & set(corpora) else ""
        return f"For non-commercial use only: it learnt from {learnt}.{where}"
    if not model.record.project:
        return "Its own training used no corpus that bars commercial use."
    if "restricted_by" not in (model.report() or {}):
        return "Unknown: its labels were not checked for pairs of non-commercial corpora. Train it again."
    return "Its own training used no corpus that bars commercial use: its labels were checked against those downloaded."


def _published_terms(name: str) -> str:
    if name in HUB_MODELS:
        return f"It runs on {name} ({HUB_MODELS[name].licence})."
    return "Its base model's own licence applies too, and has not been checked."


def enclose_terms(corpora: Iterable[str], folder: Path) -> None:
    if UNDER_MSRPC_TERMS.intersection(corpora):
        shutil.copyfile(MSRPC_TERMS, folder / MSRPC_TERMS.name)
