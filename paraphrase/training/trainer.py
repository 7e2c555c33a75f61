"""Carry out a plan: train, calibrate, set the result against the model it would replace, and name it."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from paraphrase.core.decision import Question
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.core.settings import app_root
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError, Remedy
from paraphrase.evaluation.predictions import Predictions
from paraphrase.evaluation.traits import by_trait
from paraphrase.resources import Resources
from paraphrase.scorers import Judge, Scores
from paraphrase.scorers.deep.scorer import DeepScorer
from paraphrase.scorers.models import LABELS_FILE, REPORT_FILE, Model, ModelRecord, Models
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.scorers.plain import PlainJudge
from paraphrase.scorers.registry import Scorers
from paraphrase.text.analyser import Analyser
from paraphrase.text.embeddings import Embedder
from paraphrase.training import adapter
from paraphrase.training.calibration import calibrated, with_record
from paraphrase.training.deep import DEEP_RECIPES, train_deep
from paraphrase.training.examples import as_examples, built_in, development_pairs
from paraphrase.training.holdout import sentences
from paraphrase.training.plan import Plan
from paraphrase.training.provenance import bars_commercial_use
from paraphrase.training.replay import replay
from paraphrase.training.report import Scored, contrast
from paraphrase.training.runs import Reporter
from paraphrase.training.terms import enclose_terms, restricted_by

GENERAL_CORPORA: dict[Question, tuple[str, ...]] = {
    "point": ("msrpc", "pit", "paws", "sample"),
    "facts": ("condaqa", "iterater", "paws"),
    "request": ("quora", "trec9"),
}
GENERAL_PAIRS = 150  # of each corpus's development split: enough to show a real loss, in half a minute


def plan_recipe(name: str, seed: int = 0, vectors: Path | None = None) -> Plan:
    if name in DEEP_RECIPES:
        return Plan(recipe=name, seed=seed, vectors=str(vectors.absolute()) if vectors else None)
    recipe = _transformer_recipe(name)
    if vectors:
        raise InputError(f"Only paper 2's recipes take vectors, and {name} is not one.", Remedy("leave them out"))
    return Plan(recipe=name, seed=seed, question=recipe.record.question)


def _transformer_recipe(name: str) -> Any:
    """These are in recipes/, beside the package, which an installed copy does not have."""
    if not (app_root() / "recipes").is_dir():
        raise InputError(
            f"This installed copy has only paper 2's recipes: {', '.join(DEEP_RECIPES)}. The recipes of the neural "
            f"models need a checkout of the project: there, run `python3 run.py train --recipe {name}`."
        )
    if str(app_root()) not in sys.path:
        sys.path.append(str(app_root()))
    recipes = import_module("recipes.models").RECIPES
    if name not in recipes:
        raise InputError(f"There is no recipe named {name!r}. Choose from {', '.join([*recipes, *DEEP_RECIPES])}.")
    return recipes[name]


@dataclass(frozen=True)
class Trained:
    """A finished draft, with what it is to be measured against and on."""

    scorer: Judge
    rival: Judge
    holdout: list[LabelledPair]
    notes: list[str]
    restricted_by: list[str]


@dataclass(frozen=True)
class Trainer:
    models: Models
    scorers: Scorers
    predictions: Predictions
    resources: Resources
    analyser: Analyser
    embedder: Embedder

    def run(self, plan: Plan, reporter: Reporter) -> Model:
        """The new model. Nothing outside the run's own folder changes until it is whole, and it is not promoted."""
        draft = reporter.run.folder / plan.digest
        draft.mkdir(exist_ok=True)
        trained = self.train(plan, draft, reporter)
        report = self._report(plan, trained, reporter)

        name = self.models.next_name(plan.title)
        report["after"]["scorer"] = name
        (draft / REPORT_FILE).write_text(json.dumps({"model": name} | report), encoding="utf-8")
        lines = (json.dumps(row._asdict()) + "\n" for row in plan.rows)
        (draft / LABELS_FILE).write_text("".join(lines), encoding="utf-8")
        enclose_terms(trained.restricted_by, draft)
        model = self.models.add(draft, name)
        reporter.run.result = name
        for leftover in draft.parent.glob(f"{draft.name}*"):
            leftover.unlink()
        return model

    def train(self, plan: Plan, draft: Path, reporter: Reporter) -> Trained:
        """Leave calibrated weights in `draft`."""
        if plan.project:
            return self._project(plan, draft, reporter)
        if plan.recipe in DEEP_RECIPES:
            return self._deep(plan, draft, reporter)
        return self._recipe(plan, draft, reporter)

    def _project(self, plan: Plan, draft: Path, reporter: Reporter) -> Trained:
        parent = self.scorers.model(plan.parent).verified() if plan.parent else None
        is_ours = plan.parent in self.models.names()
        if parent and not is_ours:  # a published model's score, such as a cosine, is not yet a probability
            rows = plan.part("train")[:GENERAL_PAIRS]
            parent = replace(parent, record=calibrated(self.scorers.transformer(parent), rows, reporter))
        inherited = restricted_by(parent) if parent else []
        start = parent.record if parent else _bare(self.models.active(plan.question).record)
        record = replace(
            start,
            created=_now(),
            seed=plan.seed,
            parent=plan.parent,
            project=plan.project,
            recipe=None,
            question=plan.question,
            non_commercial=start.non_commercial or bool(plan.restricted_by),
            weights_of=None,
            network_from=None,  # a label can teach nothing about a pair that the network never reads
        )

        reporter(choosing := "Choosing pairs to rehearse")
        labelled = as_examples(plan.part("train"))
        own = {text for row in plan.rows for text in sentences(Pair(row.a, row.b))}
        teacher = partial(self._scores, self.scorers.transformer(parent), reporter, choosing) if parent else None
        # Corpora are rehearsed only by a model that their terms bind already.
        origin = self.models.get(self.models.lineage(str(plan.parent))[-1]).record.recipe if inherited else None
        replayed, note = replay(self.resources, plan.question, teacher, origin, len(labelled), own)
        weights = parent.adapter if parent else None
        adapter.retrain(record, weights, labelled + replayed, draft, _checkpoint(draft), reporter)
        scorer = self._finished(record, draft, partial(calibrated, rows=plan.part("calibrate"), progress=reporter))
        restrictions = list(dict.fromkeys(inherited + plan.restricted_by))
        return Trained(scorer, self._active(plan), plan.part("holdout"), [note, *plan.notes], restrictions)

    def _recipe(self, plan: Plan, draft: Path, reporter: Reporter) -> Trained:
        name = str(plan.recipe)
        recipe = _transformer_recipe(name)
        recipe.train(plan.seed, self.resources, draft, _checkpoint(draft), reporter)
        record = replace(recipe.record, created=_now(), seed=plan.seed, recipe=name)
        development = recipe.development(self.resources)
        scorer = self._finished(record, draft, partial(recipe.calibrated, rows=development, progress=reporter))
        note = "These are development pairs, on which the model was calibrated."
        restrictions = list(filter(bars_commercial_use, recipe.corpora))
        return Trained(scorer, self._active(plan), development, [note], restrictions)

    def _deep(self, plan: Plan, draft: Path, reporter: Reporter) -> Trained:
        name, vectors = str(plan.recipe), Path(plan.vectors) if plan.vectors else None
        corpora = DEEP_RECIPES[name].corpora
        sources = self.resources, self.analyser, self.embedder
        model = train_deep(name, draft, *sources, seed=plan.seed, vectors=vectors, progress=reporter)
        development = [row for corpus in corpora for row in development_pairs(self.resources, corpus)]
        note = "These are development pairs, on which the recipe's settings were chosen."
        scorer = PlainJudge(DeepScorer(model, self.analyser, self.embedder), lambda: model.record.threshold)
        restrictions = list(filter(bars_commercial_use, corpora))
        return Trained(scorer, self.scorers.get(name.split("-")[0]), development, [note], restrictions)

    def _active(self, plan: Plan) -> Judge:
        """The model that the new one would replace, at the threshold that applies in the project."""
        try:
            return self.scorers.for_question(plan.question, plan.project)
        except InputError:  # the project was renamed or deleted during the run
            return self.scorers.for_question(plan.question)

    def _finished(
        self, record: ModelRecord, draft: Path, calibrate: Callable[[NeuralScorer], ModelRecord]
    ) -> NeuralScorer:
        record.write(draft)
        scorer = self.scorers.transformer(replace(Model.read(draft), name="the new model"))
        record = calibrate(scorer)
        record.write(draft)
        return with_record(scorer, record)

    def _scores(self, scorer: Judge, reporter: Reporter, stage: str, pairs: Sequence[Pair]) -> Scores:
        def progress(note: str, done: float = 0, total: float | None = None) -> None:
            reporter(stage, done, total)

        return self.predictions.complete(scorer, pairs, progress)

    def _report(self, plan: Plan, trained: Trained, reporter: Reporter) -> dict[str, Any]:
        def scored(rows: list[LabelledPair], what: str) -> tuple[Scored, Scored]:
            def scores(scorer: Judge) -> Scored:
                stage = f"Testing {scorer.name} on {what}"
                return scorer, self._scores(scorer, reporter, stage, [row.pair for row in rows])

            return scores(trained.rival), scores(trained.scorer)

        slices = by_trait([row.pair for row in trained.holdout], self.analyser.wordnet)
        report = contrast(trained.holdout, *scored(trained.holdout, "the holdout"), slices)

        general, notes = [], list(trained.notes)
        taught = {text for row in plan.part("train") for text in sentences(row.pair)}
        for title, development in self._benchmarks(plan.question).items() if plan.project else ():
            if development is None:
                notes.append(f"{title} is not downloaded, so any loss on it was not measured.")
            elif rows := [row for row in development[:GENERAL_PAIRS] if not sentences(row.pair) & taught]:
                figures = contrast(rows, *scored(rows, title))
                general.append({"corpus": title} | {key: figures[key] for key in ("before", "after", "test")})
        counts = {part: len(plan.part(part)) for part in ("train", "calibrate", "holdout")}
        labels = counts | {"corrections": plan.corrections, "left_out": plan.left_out}
        return report | {"general": general, "labels": labels, "notes": notes, "restricted_by": trained.restricted_by}

    def _benchmarks(self, question: Question) -> dict[str, list[LabelledPair] | None]:
        """Development pairs that ask this question, by title. None where they are not downloaded."""
        found = {
            corpus.title: development_pairs(self.resources, corpus.name) if corpus.is_at_hand(self.resources) else None
            for corpus in (CORPORA[name] for name in GENERAL_CORPORA[question])
        }
        if question != "point":
            found["Built-in pairs"] = built_in(question, "dev")
        return found


def _bare(record: ModelRecord) -> ModelRecord:
    """Its base model, read the same way, with nothing that training or calibration added."""
    reading: dict[str, Any] = {key: getattr(record, key) for key in ("base", "revision", "head", "orders")}
    return ModelRecord(record.kind, "", 0, **reading)


def _checkpoint(draft: Path) -> Path:
    return draft.with_suffix(".checkpoint")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
