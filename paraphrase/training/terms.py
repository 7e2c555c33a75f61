"""The terms under which a model may be used, which travel with its weights."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from paraphrase.catalogue import HUB_MODELS, MULTILINGUAL_BASE, RESOURCES
from paraphrase.scorers.models import Model
from paraphrase.scorers.versions import SHIPPED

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
    """Whether it may be used commercially, and why."""
    base, corpora = model.record.base, restricted_by(model)
    if corpora:
        learnt = " and ".join(f"{RESOURCES[name].title} ({RESOURCES[name].licence})" for name in corpora)
        where = f" MSRPC's terms are in {MSRPC_TERMS.name}." if UNDER_MSRPC_TERMS & set(corpora) else ""
        return f"For non-commercial use only: it learnt from {learnt}.{where}"
    why = "neither it nor an ancestor learnt or rehearsed any corpus that bars commercial use"
    if model.record.project:
        if "restricted_by" not in (model.report() or {}):
            return "Unknown: its labels were not checked for pairs of non-commercial corpora. Train it again."
        why += " (its labels were checked against those that were downloaded)"
    if base not in HUB_MODELS:
        return f"Its base model's own licence applies, which has not been checked. Beyond that, {why}."
    if model.record.non_commercial or base == MULTILINGUAL_BASE.name:
        return f"Its base model's licence applies: {HUB_MODELS[base].licence}. Beyond that, {why}."
    return f"Free for commercial use: its base model is under {HUB_MODELS[base].licence}, and {why}."


def enclose_terms(corpora: Iterable[str], folder: Path) -> None:
    if UNDER_MSRPC_TERMS.intersection(corpora):
        shutil.copyfile(MSRPC_TERMS, folder / MSRPC_TERMS.name)
