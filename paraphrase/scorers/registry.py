"""Scorers by name, each at the threshold that applies."""

from cachetools import LRUCache

from paraphrase.core.decision import QUESTION_SCORERS, Question, Threshold, check_threshold
from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, Remedy, UnavailableError
from paraphrase.scorers import Judge, ScoreFunction, Scorer
from paraphrase.scorers.deep.model import PAPERS_RECIPES
from paraphrase.scorers.deep.scorer import DeepScorer
from paraphrase.scorers.kinds import KINDS, Shared
from paraphrase.scorers.lexical import lexical_scorers
from paraphrase.scorers.models import FIRST_ACTIVE, SHIPPED, TRANSFORMER_KINDS, Model, Models
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.scorers.plain import FunctionScorer, PlainJudge
from paraphrase.scorers.transformer import hub
from paraphrase.scorers.transformer.scorer import Memory
from paraphrase.store import Store
from paraphrase.text.analyser import Analyser
from paraphrase.text.embeddings import Embedder
from paraphrase.wikipedia.relating import Wikipedia

MODELS_KEPT = 32

_QUESTIONS = {name: question for question, name in QUESTION_SCORERS.items()}
_ADDED = "hub models"


class Scorers:
    def __init__(
        self,
        models: Models,
        store: Store,
        analyser: Analyser,
        embedder: Embedder,
        wikipedia: Wikipedia,
        precision: str | None = None,
    ) -> None:
        self._models = models
        self._store = store
        self._shared = Shared(analyser, embedder)
        self._precision = precision
        self._lexical = lexical_scorers(analyser, wikipedia)
        self._loaded: LRUCache[Model, Scorer] = LRUCache(MODELS_KEPT)

    def names(self) -> list[str]:
        """The first active models are listed under their own names too once there are others to tell them from."""
        trained = self._models.trained()
        shipped = [name for name in SHIPPED if name not in FIRST_ACTIVE.values()]
        models = [*FIRST_ACTIVE.values(), *trained] if trained else []
        added = self._store.preferences.get(_ADDED) or []
        return [*_QUESTIONS, *shipped, *self._lexical, *models, *added]

    def add(self, name: str) -> None:
        """Download and check a model named `hf:NAME_OR_FOLDER`, and list it among the names from now on."""
        self.transformer(hub.hub_model(name)).score([Pair("It runs.", "It works.")])
        self._store.preferences.update(_ADDED, lambda names: [*dict.fromkeys([*(names or []), name])])

    def get(
        self,
        name: str | ScoreFunction,
        project: str | None = None,
        threshold: float | None = None,
        *,
        saved: float | None = None,
        memory: Memory | None = None,
    ) -> Judge:
        """At the threshold that applies in `project`, or at one `saved` on another machine.

        A `threshold` given here decides alone, and leaves no score unsure.
        """
        check_threshold(threshold)
        if model := self._transformer_model(name):
            applied = self._threshold(self.transformer(model), project).value if saved is None else saved
            return NeuralScorer(model, self._precision, applied, threshold, memory)
        scorer = self._find(name)
        fixed = saved if threshold is None else threshold
        return PlainJudge(scorer, lambda: self._threshold(scorer, project).value if fixed is None else fixed)

    def of_facts(self, name: str, project: str | None = None, threshold: float | None = None) -> NeuralScorer:
        """As `get`, for comparing documents."""
        model = self._transformer_model(name)
        if not model or model.record.question != "facts":
            raise InputError(
                f"Documents are compared fact by fact, which is not what {name} asks.",
                Remedy("choose a scorer of facts", ("scorer",), "strict"),
            )
        check_threshold(threshold)
        return self._neural(model, project, threshold)

    def for_question(self, question: Question, project: str | None = None) -> NeuralScorer:
        """The active model as of now, so that a promotion needs no restart."""
        return self._neural(self._models.active(question), project, None)

    def threshold(self, name: str | ScoreFunction, project: str | None = None) -> Threshold:
        return self._threshold(self._find(name), project)

    def save_threshold(self, name: str, threshold: float | None, project: str | None = None) -> None:
        """None forgets it. One saved for `neural` stays with the model that was active."""
        check_threshold(threshold)
        self._store.preferences.set(self._threshold_key(self._find(name), project), threshold)

    def model(self, name: str) -> Model:
        """The model behind a scorer's name."""
        if name in _QUESTIONS:
            return self._models.active(_QUESTIONS[name])
        if name.startswith(hub.PREFIX):
            return hub.hub_model(name)
        if name in PAPERS_RECIPES:
            raise self._not_trained(name)
        if name not in self._models.names():
            raise InputError(f"There is no scorer named {name!r}. Choose from {', '.join(self.names())}.")
        return self._models.get(name)

    def transformer(self, model: Model) -> NeuralScorer:
        return NeuralScorer(model, self._precision)

    def deep(self, name: str) -> DeepScorer:
        scorer = self._find(name)
        assert isinstance(scorer, DeepScorer)
        return scorer

    def _not_trained(self, recipe: str) -> InputError:
        trained = [name for name in self._models.trained() if name.rpartition("-")[0] == recipe]
        remedies = [Remedy("train a model from it", command=f"train --recipe {recipe}")]
        if trained:
            remedies.insert(0, Remedy("use the model that it made", ("scorer",), trained[-1]))
        return InputError(f"{recipe} is a recipe, not a scorer.", *remedies)

    def _transformer_model(self, name: str | ScoreFunction) -> Model | None:
        if not isinstance(name, str) or name in self._lexical:
            return None
        model = self.model(name)
        return model if model.record.kind in TRANSFORMER_KINDS else None

    def _neural(self, model: Model, project: str | None, given: float | None) -> NeuralScorer:
        applied = self._threshold(self.transformer(model), project)
        return NeuralScorer(model, self._precision, saved_threshold=applied.value, given_threshold=given)

    def _find(self, name: str | ScoreFunction) -> Scorer:
        if not isinstance(name, str):
            if not callable(name):
                raise InputError("A scorer is a name, such as 'neural', or a function from pairs to scores.")
            return FunctionScorer(name)
        if scorer := self._lexical.get(name):
            return scorer
        model = self.model(name)
        if model.record.kind in TRANSFORMER_KINDS:
            return self.transformer(model)
        if model.record.kind not in KINDS:
            raise UnavailableError(f"The model {name} was made by a newer release. Upgrade to use it.")
        return self._loaded.get(model) or self._loaded.setdefault(model, KINDS[model.record.kind](model, self._shared))

    def _threshold(self, scorer: Scorer, project: str | None) -> Threshold:
        if isinstance(scorer, FunctionScorer):
            return Threshold(scorer.threshold, "model")
        saved = self._store.preferences.get
        if project and (value := saved(self._threshold_key(scorer, project))) is not None:
            return Threshold(value, "project")
        if (value := saved(self._threshold_key(scorer, None))) is not None:
            return Threshold(value, "saved")
        return Threshold(scorer.threshold, "model")

    def _threshold_key(self, scorer: Scorer, project: str | None) -> str:
        owner = f"project/{self._store.projects.get(project).id}/" if project else ""
        return f"{owner}threshold/{scorer.name}"
