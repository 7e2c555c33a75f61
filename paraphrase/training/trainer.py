"""Carry out a plan: train, calibrate, set the result against the model it would replace, and name it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from paraphrase.catalogue import NLI_BASE
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora.benchmarks import CORPORA, edits
from paraphrase.errors import InputError
from paraphrase.evaluation.predictions import Predictions
from paraphrase.evaluation.traits import by_trait
from paraphrase.resources import Resources
from paraphrase.scorers import Scorer, Scores
from paraphrase.scorers.deep import DeepScorer
from paraphrase.scorers.models import LABELS_FILE, REPORT_FILE, ModelRecord, Version
from paraphrase.scorers.registry import Scorers
from paraphrase.scorers.versions import Versions
from paraphrase.text import Analyser
from paraphrase.text.embeddings import Embedder
from paraphrase.training import adapter
from paraphrase.training.calibration import calibrate
from paraphrase.training.deep import DEEP_RECIPES, train_deep
from paraphrase.training.holdout import sentences
from paraphrase.training.plan import Plan
from paraphrase.training.recipes import RECIPES, as_examples, development_pairs
from paraphrase.training.replay import replay
from paraphrase.training.report import Scored, contrast
from paraphrase.training.runs import Reporter

GENERAL_CORPORA = ("msrpc", "pit", "paws", "sample")
GENERAL_PAIRS = 150  # of each corpus's development split: enough to show a real loss, in half a minute
CALIBRATION_PAIRS = 400  # of each corpus's, for a recipe


def recipe_summaries() -> dict[str, str]:
    return {name: RECIPES[name].summary for name in RECIPES} | {n: DEEP_RECIPES[n].summary for n in DEEP_RECIPES}


def plan_recipe(name: str, seed: int = 0, vectors: Path | None = None) -> Plan:
    if name not in recipe_summaries():
        raise InputError(f"There is no recipe named {name!r}. Choose from {', '.join(recipe_summaries())}.")
    if vectors and name not in DEEP_RECIPES:
        raise InputError(f"--vectors is for paper 2's recipes, and {name} is not one. Leave it out.")
    return Plan(recipe=name, seed=seed, vectors=str(vectors.absolute()) if vectors else None)


@dataclass(frozen=True)
class Trained:
    """A finished draft, with what it is to be measured against and on."""

    scorer: Scorer
    rival: Scorer
    holdout: list[LabelledPair]
    notes: list[str]


@dataclass(frozen=True)
class Trainer:
    versions: Versions
    scorers: Scorers
    predictions: Predictions
    resources: Resources
    analyser: Analyser
    embedder: Embedder

    def run(self, plan: Plan, reporter: Reporter) -> Version:
        """The new model. Nothing outside the run's own folder changes until it is whole, and it is not promoted."""
        draft = reporter.folder / hashlib.sha256(plan.to_text().encode()).hexdigest()[:16]
        draft.mkdir(exist_ok=True)
        report = self._report(plan, self.train(plan, draft, reporter), reporter)

        name = self.versions.next_name(plan.title)
        report["after"]["scorer"] = name
        (draft / REPORT_FILE).write_text(json.dumps({"model": name} | report), encoding="utf-8")
        lines = (json.dumps(row._asdict()) + "\n" for row in plan.rows)
        (draft / LABELS_FILE).write_text("".join(lines), encoding="utf-8")
        version = self.versions.add(draft, name)
        reporter.update(model=name)
        for leftover in reporter.folder.glob(f"{draft.name}*"):
            leftover.unlink()
        return version

    def train(self, plan: Plan, draft: Path, reporter: Reporter) -> Trained:
        """Leave calibrated weights in `draft`."""
        train = self._project if plan.project else self._recipe if plan.recipe in RECIPES else self._deep
        return train(plan, draft, reporter)

    def _project(self, plan: Plan, draft: Path, reporter: Reporter) -> Trained:
        parent = self.versions.get(plan.parent).verified() if plan.parent else None
        origin = self.versions.get(self.versions.lineage(parent.name)[-1]).record.recipe if parent else None
        record = replace(
            parent.record if parent else ModelRecord("transformer", "", 0, str(self.versions.active().record.base)),
            created=_now(),
            seed=plan.seed,
            parent=plan.parent,
            project=plan.project,
            recipe=None,
        )
        reporter(choosing := "Choosing pairs to rehearse")
        labelled = as_examples(plan.part("train"))
        own = {text for part in ("train", "holdout") for row in plan.part(part) for text in sentences(row.pair)}
        teacher = partial(self._scores, self.scorers.transformer(parent), reporter, choosing) if parent else None
        replayed, note = replay(self.resources, teacher, origin, len(labelled), own)
        start = parent.adapter if parent else None
        adapter.retrain(record, start, labelled + replayed, draft, _checkpoint(draft), reporter)
        scorer = self._calibrated(record, draft, plan.part("calibrate"), reporter)
        return Trained(scorer, self.scorers.get("neural"), plan.part("holdout"), [note])

    def _recipe(self, plan: Plan, draft: Path, reporter: Reporter) -> Trained:
        name = str(plan.recipe)
        adapter.train_recipe(name, plan.seed, self.resources, draft, _checkpoint(draft), reporter)
        record = ModelRecord("transformer", _now(), plan.seed, NLI_BASE.name, recipe=name, non_commercial=True)
        development = [development_pairs(self.resources, corpus) for corpus in RECIPES[name].corpora]
        calibration = [row for rows in development for row in rows[GENERAL_PAIRS:][:CALIBRATION_PAIRS]]
        scorer = self._calibrated(record, draft, calibration + edits("dev"), reporter)
        return Trained(
            scorer, self.scorers.get("neural"), [r for rows in development for r in rows[:GENERAL_PAIRS]], []
        )

    def _deep(self, plan: Plan, draft: Path, reporter: Reporter) -> Trained:
        name, vectors = str(plan.recipe), Path(plan.vectors) if plan.vectors else None
        corpora = DEEP_RECIPES[name].corpora
        train_deep(
            name,
            draft,
            self.resources,
            self.analyser,
            self.embedder,
            seed=plan.seed,
            vectors=vectors,
            progress=reporter,
        )
        ModelRecord("deep", _now(), plan.seed, recipe=name, non_commercial="msrpc" in corpora).write(draft)
        development = [row for corpus in corpora for row in development_pairs(self.resources, corpus)]
        note = "These are development pairs, on which the recipe's settings were chosen."
        scorer = DeepScorer(name, draft, self.analyser, self.embedder)
        return Trained(scorer, self.scorers.get(name.split("-")[0]), development, [note])

    def _calibrated(self, record: ModelRecord, draft: Path, rows: list[LabelledPair], reporter: Reporter) -> Scorer:
        """The offset moves the boundary between the verdicts, so the threshold itself stays at one half."""
        record.write(draft)
        scorer = self.scorers.transformer(Version.read(draft))
        log_odds = np.zeros(len(rows))
        for done, row in enumerate(rows):
            reporter("Calibrating", done, len(rows))
            log_odds[done] = scorer.log_odds([row.pair])[0]
        labels = np.array([row.label for row in rows], float)
        scale, offset = calibrate(log_odds, labels, record.scale, record.offset, firmly=record.parent is not None)
        replace(record, scale=scale, offset=offset).write(draft)
        return self.scorers.transformer(replace(Version.read(draft), name="the new model"))

    def _scores(self, scorer: Scorer, reporter: Reporter, stage: str, pairs: Sequence[Pair]) -> Scores:
        def progress(note: str, done: float = 0, total: float | None = None) -> None:
            reporter(stage, done, total)

        return self.predictions.complete(scorer, pairs, progress)

    def _report(self, plan: Plan, trained: Trained, reporter: Reporter) -> dict[str, Any]:
        def scored(rows: list[LabelledPair], what: str) -> tuple[Scored, Scored]:
            def scores(scorer: Scorer) -> Scored:
                stage = f"Testing {scorer.name} on {what}"
                return scorer, self._scores(scorer, reporter, stage, [row.pair for row in rows])

            return scores(trained.rival), scores(trained.scorer)

        slices = by_trait([row.pair for row in trained.holdout], self.analyser.wordnet)
        report = contrast(trained.holdout, *scored(trained.holdout, "the holdout"), slices)

        general, notes = [], list(trained.notes)
        taught = {text for row in plan.part("train") for text in sentences(row.pair)}
        for corpus in [CORPORA[name] for name in GENERAL_CORPORA if plan.project]:
            if not corpus.is_at_hand(self.resources):
                notes.append(f"{corpus.title} is not downloaded, so any loss on it was not measured.")
                continue
            rows = development_pairs(self.resources, corpus.name)[:GENERAL_PAIRS]
            if rows := [row for row in rows if not sentences(row.pair) & taught]:
                figures = contrast(rows, *scored(rows, corpus.title))
                general.append({"corpus": corpus.title} | {key: figures[key] for key in ("before", "after", "test")})
        counts = {part: len(plan.part(part)) for part in ("train", "calibrate", "holdout")}
        labels = counts | {"corrections": plan.corrections, "left_out": plan.left_out}
        return report | {"general": general, "labels": labels, "notes": notes}


def _checkpoint(draft: Path) -> Path:
    return draft.with_suffix(".checkpoint")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
