"""Gather every scorer's evidence about a pair, and carry on without a model that cannot be had."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TypeVar

from paraphrase.comparison.cautions import cautions
from paraphrase.comparison.result import Comparison, Conversion, Entities, Verdict, Weights, WordMatrix
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import UnavailableError
from paraphrase.lexicon import Entry, Matrix
from paraphrase.resources import Failures
from paraphrase.scorers import lexical
from paraphrase.scorers.deep import DeepScorer, SimilarityMatrix
from paraphrase.scorers.lexical import Evidence, Matching
from paraphrase.scorers.registry import Scorers
from paraphrase.scorers.transformer.scorer import NeuralScorer, Relation
from paraphrase.text import Analyser, Word
from paraphrase.text.embeddings import Embedder
from paraphrase.wikipedia import BY_NAME, Wikipedia

Result = TypeVar("Result")

CACHED_PAIRS = 512

_WARM_UP = Pair("Ada opened the shop.", "The shop was opened by Ada.")


@dataclass(frozen=True)
class _Signed:
    """A model as a cache key, equal to any other of the same signature."""

    signature: str
    model: NeuralScorer = field(compare=False)


class Comparer:
    """Models' answers are remembered by signature. The rest is quick, and follows the settings of the moment."""

    def __init__(self, scorers: Scorers, analyser: Analyser, embedder: Embedder, wikipedia: Wikipedia) -> None:
        self._scorers = scorers
        self._analyser = analyser
        self._embedder = embedder
        self._wikipedia = wikipedia
        self._neural_answer = lru_cache(CACHED_PAIRS)(_neural_answer)
        self._deep_answer = lru_cache(CACHED_PAIRS)(_deep_answer)
        self._failures = Failures()

    def load(self, progress: Progress = silent) -> None:
        """Load and run everything once, so that the next comparison is quick."""
        steps: dict[str, Callable[[], object]] = {
            "WordNet and CatVar": lambda: (self._analyser.nouns, self._analyser.analyse(_WARM_UP.a)),
            "the name tagger": lambda: self._has_names(_WARM_UP, {}),
            "the word vectors": lambda: self._augdeep(_WARM_UP, {}),
            "the neural model": lambda: self._verdict(_WARM_UP, "neural", {}),
        }
        for done, (what, step) in enumerate(steps.items()):
            progress(f"Loading {what}", done, len(steps))
            step()

    def retry(self) -> None:
        """Forget failed models and look-ups, so that the next comparison tries them again."""
        self._failures.forget()
        self._wikipedia.retry()

    def compare(self, pair: Pair, scorer: str = "neural", *, wait: bool = True) -> Comparison:
        """Without `wait`, Wikipedia counts are fetched in the background and `entities` is provisional meanwhile."""
        pair, unavailable = pair.checked(), dict[str, str]()
        verdict = self._verdict(pair, scorer, unavailable)
        evidence, entities = self._evidence(pair, wait, unavailable)
        scores = {scorer: verdict.probability} if verdict else {}
        scores |= {name: evidence.score(name) for name in lexical.NAMES if name not in unavailable}
        matrices = _word_matrices(evidence)
        notes = [*cautions(evidence.a, evidence.b, self._analyser.wordnet), *self._notes(evidence)]
        if cosines := self._attempt(lambda: self._cosines(evidence.nouns), ["embeddings"], unavailable):
            matrices["embeddings"] = cosines
        if deep := self._augdeep(pair, unavailable):
            scores["augdeep"], found = deep
            matrices["augdeep"] = WordMatrix(tuple(found.a), tuple(found.b), _rows(found.similarities.astype(float)))
            if found.truncated:
                notes.append(f"augdeep's matrix holds the first {found.width} words of each sentence.")
        return Comparison(
            pair,
            scores,
            {name: self._scorers.get(name).threshold for name in scores},
            matrices,
            self._conversions(evidence),
            entities,
            Weights(evidence.nouns.count, evidence.names.count),
            tuple(notes),
            unavailable,
            verdict,
        )

    def _evidence(self, pair: Pair, wait: bool, unavailable: dict[str, str]) -> tuple[Evidence, Entities]:
        a, b = map(self._analyser.analyse, pair)
        if not self._has_names(pair, unavailable):
            a, b = a.without_entities(), b.without_entities()
        try:
            evidence = Evidence(a, b, self._analyser.wu_palmer, partial(self._wikipedia.relate, wait=wait))
            source, relations = self._wikipedia.source_name, evidence.relations
        except UnavailableError as error:
            unavailable |= dict.fromkeys(["entities", "hybrid"], str(error))
            evidence = Evidence(a, b, self._analyser.wu_palmer, lexical.by_name)
            source, relations = BY_NAME, evidence.relations
        return evidence, Entities(source, tuple(evidence.names.a), tuple(evidence.names.b), tuple(relations))

    def _verdict(self, pair: Pair, scorer: str, unavailable: dict[str, str]) -> Verdict | None:
        def judge() -> Verdict:
            if scorer != "neural":
                chosen = self._scorers.get(scorer)
                score = float(chosen.score([pair])[0])
                return Verdict(chosen.name, score, score >= chosen.threshold, None)
            model = self._scorers.neural()
            probability, relation = self._neural_answer(_Signed(model.signature, model), pair)
            same = probability >= self._scorers.get("neural").threshold
            return Verdict(model.name, probability, same, relation)

        return self._attempt(judge, [scorer], unavailable)

    def _augdeep(self, pair: Pair, unavailable: dict[str, str]) -> tuple[float, SimilarityMatrix] | None:
        return self._attempt(lambda: self._deep_answer(self._scorers.deep("augdeep"), pair), ["augdeep"], unavailable)

    def _has_names(self, pair: Pair, unavailable: dict[str, str]) -> bool:
        needed_by = [name for name in lexical.NAMES if name != "tfidf"]
        return self._attempt(lambda: self._analyser.entity_tagger.of_all(pair), needed_by, unavailable) is not None

    def _attempt(self, work: Callable[[], Result], scorers: list[str], unavailable: dict[str, str]) -> Result | None:
        """The work's result, or None with the reason noted. A model that just failed is not sought again at once."""
        try:
            with self._failures.attempt(scorers[0]):
                return work()
        except UnavailableError as error:
            unavailable |= dict.fromkeys(scorers, str(error))
            return None

    def _cosines(self, words: Matching[Word]) -> WordMatrix:
        a, b = (tuple(word.text for word in side) for side in (words.a, words.b))
        vectors = self._embedder.words([word.lower() for word in a + b]).astype(float)
        return WordMatrix(a, b, _rows(vectors[: len(a)] @ vectors[len(a) :].T))

    def _conversions(self, evidence: Evidence) -> tuple[Conversion, ...]:
        nouns, found = self._analyser.nouns, dict[str, Conversion]()
        for word in (*evidence.nouns.a, *evidence.nouns.b):
            if nouns.converts(word.entry):
                conversion = Conversion(word.text, word.lemma, nouns.of(word.entry), nouns.source)
                found.setdefault(word.text.lower(), conversion)
        return tuple(found.values())

    def _notes(self, evidence: Evidence) -> Iterator[str]:
        if reason := self._analyser.nouns.fallback_reason:
            yield f"Nouns come from WordNet's derivation links until the next start. {reason}"
        if len(evidence.relations) > lexical.MAX_LOOK_UPS:
            yield f"The names make more than {lexical.MAX_LOOK_UPS} combinations, so they are matched by name alone."


def _neural_answer(signed: _Signed, pair: Pair) -> tuple[float, Relation | None]:
    return float(signed.model.score([pair])[0]), signed.model.relation(pair)


def _deep_answer(model: DeepScorer, pair: Pair) -> tuple[float, SimilarityMatrix]:
    return float(model.score([pair])[0]), model.matrix(pair)


def _word_matrices(evidence: Evidence) -> dict[str, WordMatrix]:
    return {
        "wordnet": _matrix(evidence.words, lambda word: word.entry),
        "catvar": _matrix(evidence.nouns, evidence.a.nominalised),
    }


def _matrix(words: Matching[Word], entry: Callable[[Word], Entry]) -> WordMatrix:
    a, b = (tuple(word.text for word in side) for side in (words.a, words.b))
    return WordMatrix(a, b, _rows(words.matrix), (tuple(map(entry, words.a)), tuple(map(entry, words.b))))


def _rows(matrix: Matrix) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, matrix.tolist()))
