"""Gather every scorer's evidence about a pair, and carry on without a model that cannot be had."""

import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from cachetools import LRUCache, cached

from paraphrase.comparison.cautions import cautions
from paraphrase.comparison.result import Comparison, Conversion, Entities, Verdict, Weights, WordMatrix
from paraphrase.core.decision import MULTILINGUAL, is_same
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.long_pairs import DILUTED, is_diluted
from paraphrase.errors import UnavailableError
from paraphrase.lexicon import Entry, Matrix
from paraphrase.resources import Failures
from paraphrase.scorers import Scorer, lexical
from paraphrase.scorers.deep import SimilarityMatrix
from paraphrase.scorers.lexical import Evidence, Matching
from paraphrase.scorers.registry import Scorers
from paraphrase.scorers.transformer.scorer import NeuralScorer, Relation, score_together, why_capped
from paraphrase.text import Analyser, Word
from paraphrase.text.differences import Difference, differences
from paraphrase.text.embeddings import Embedder, reusing
from paraphrase.text.language import ENGLISH, language
from paraphrase.text.values import conflicts
from paraphrase.wikipedia.relating import Wikipedia
from paraphrase.wikipedia.source import BY_NAME, by_name

Result = TypeVar("Result")

CACHED_PAIRS = 512

_WARM_UP = Pair("Ada opened the shop.", "The shop was opened by Ada.")
_WARM_UP_UNITS = Pair("It weighs 1 kg.", "It weighs 900 g.")


class Comparer:
    """Models' answers are remembered by signature. The rest is quick, and follows the settings of the moment."""

    def __init__(self, scorers: Scorers, analyser: Analyser, embedder: Embedder, wikipedia: Wikipedia) -> None:
        self._scorers = scorers
        self._analyser = analyser
        self._embedder = embedder
        self._wikipedia = wikipedia
        self._score = _remembered(lambda pair, scorer: float(scorer.score([pair])[0]))
        self._deep_matrix = _remembered(lambda pair, model: model.matrix(pair))
        self._vectors = _remembered(lambda pair: dict(zip(pair, embedder.sentences(pair), strict=True)))
        self._facts_and_request = _remembered(_facts_and_request)
        self._failures = Failures()

    def load(self, progress: Progress = silent) -> None:
        """Load and run everything once, so that the next comparison is quick."""
        steps: dict[str, Callable[[], object]] = {
            "WordNet and CatVar": lambda: (self._analyser.nouns, self._analyser.analyse(_WARM_UP.a)),
            "the name tagger": lambda: self._has_names(_WARM_UP, {}),
            "the word vectors": lambda: self._augdeep(_WARM_UP, {}),
            "the units": lambda: differences(_WARM_UP_UNITS),
            "the neural models": lambda: self._questions(_WARM_UP, {}),
        }
        for done, (what, step) in enumerate(steps.items()):
            progress(f"Loading {what}", done, len(steps))
            step()

    def retry(self) -> None:
        """Forget failed models and look-ups, so that the next comparison tries them again."""
        self._failures.forget()
        self._wikipedia.retry()

    def compare(
        self,
        pair: Pair,
        scorer: str = "neural",
        *,
        wait: bool = True,
        on_verdict: Callable[[str, Verdict], None] | None = None,
        on_matrices: Callable[[Mapping[str, WordMatrix]], None] | None = None,
    ) -> Comparison:
        """Without `wait`, Wikipedia counts are fetched in the background and `entities` is provisional meanwhile.

        `on_verdict` gets the scorer's name and its verdict before the other models run, and `on_matrices` the word
        matrices before the remaining questions are asked. `neural` gives way to `multilingual` where a text is not
        English, if that model can be had.
        """
        pair, unavailable = pair.checked(), dict[str, str]()
        if scorer == "neural" and not self._is_english(pair) and self._verdict(pair, MULTILINGUAL, unavailable):
            scorer = MULTILINGUAL
        verdict = self._verdict(pair, scorer, unavailable)
        if verdict and on_verdict:
            on_verdict(scorer, verdict)
        evidence, entities = self._evidence(pair, wait, unavailable)
        # Both augdeep and intent read the texts' vectors.
        with reusing(self._attempt(lambda: self._vectors(pair), ["embeddings"], unavailable) or {}):
            deep = self._augdeep(pair, unavailable)
            matrices = self._matrices(evidence, deep[1] if deep else None, unavailable)
            if on_matrices:
                on_matrices(matrices)
            scores, relation = self._questions(pair, unavailable)
        scores |= {scorer: verdict.probability} if verdict else {}
        scores |= {name: evidence.score(name) for name in lexical.NAMES if name not in unavailable}
        notes = [*cautions(evidence.a, evidence.b, self._analyser.wordnet), *self._notes(evidence)]
        if deep:
            scores["augdeep"], found = deep
            if found.truncated:
                notes.append(f"augdeep's matrix holds the first {found.width} words of each sentence.")
        thresholds = {name: self._scorers.threshold(name) for name in scores}
        facts = MULTILINGUAL if scorer == MULTILINGUAL else "strict"
        same_facts = is_same(scores[facts], thresholds[facts].value) if facts in scores else None
        found_differences = self._differences(pair, facts, same_facts)
        if "neural" in scores and is_diluted(pair):
            notes.append(DILUTED)
        capped = self._capped(pair, scores)
        if capped:
            held = ", ".join(f"{name} at {scores[name]:.0%}" for name in capped)
            notes.append(f"{next(iter(capped.values()))}, so these scores were capped: {held}.")
        notes += dict.fromkeys(difference.note for difference in found_differences if difference.note)
        return Comparison(
            pair=pair,
            scorer=scorer,
            scores=scores,
            thresholds={name: threshold.value for name, threshold in thresholds.items()},
            saved_thresholds=tuple(name for name, threshold in thresholds.items() if threshold.source != "model"),
            differences=found_differences,
            capped=tuple(capped),
            matrices=matrices,
            conversions=self._conversions(evidence),
            entities=entities,
            weights=Weights(evidence.nouns.count, evidence.names.count),
            notes=tuple(notes),
            unavailable=unavailable,
            _verdict=verdict and replace(verdict, relation=relation if facts == "strict" else None),
        )

    def _is_english(self, pair: Pair) -> bool:
        return all(language(text) == ENGLISH for text in pair)

    def _evidence(self, pair: Pair, wait: bool, unavailable: dict[str, str]) -> tuple[Evidence, Entities]:
        a, b = map(self._analyser.analyse, pair)
        if not self._has_names(pair, unavailable):
            a, b = a.without_entities(), b.without_entities()
        try:
            evidence = Evidence(a, b, self._analyser.wu_palmer, self._wikipedia.relater(wait=wait))
            source, relations = self._wikipedia.source_name, evidence.relations
        except UnavailableError as error:
            unavailable |= dict.fromkeys(["entities", "hybrid"], str(error))
            evidence = Evidence(a, b, self._analyser.wu_palmer, by_name)
            source, relations = BY_NAME, evidence.relations
        return evidence, Entities(source, tuple(evidence.names.a), tuple(evidence.names.b), tuple(relations))

    def _matrices(
        self, evidence: Evidence, deep: SimilarityMatrix | None, unavailable: dict[str, str]
    ) -> dict[str, WordMatrix]:
        matrices = {
            "wordnet": _matrix(evidence.words, lambda word: word.entry),
            "catvar": _matrix(evidence.nouns, evidence.a.nominalised),
        }
        if cosines := self._attempt(lambda: self._cosines(evidence.nouns), ["embeddings"], unavailable):
            matrices["embeddings"] = cosines
        if deep:
            matrices["augdeep"] = WordMatrix(tuple(deep.a), tuple(deep.b), _rows(deep.similarities.astype(float)))
        return matrices

    def _verdict(self, pair: Pair, name: str, unavailable: dict[str, str]) -> Verdict | None:
        def judge() -> Verdict:
            scorer = self._scorers.get(name)
            score = self._score(pair, scorer)
            return Verdict(scorer.name, score, is_same(score, scorer.threshold))

        return self._attempt(judge, [name], unavailable)

    def _questions(self, pair: Pair, unavailable: dict[str, str]) -> tuple[dict[str, float], Relation | None]:
        """The score for each of the three questions, and how the texts relate."""

        def ask() -> tuple[dict[str, float], Relation | None]:
            return self._facts_and_request(
                pair, self._scorers.for_question("facts"), self._scorers.for_question("request")
            )

        point = self._verdict(pair, "neural", unavailable)
        scores, relation = self._attempt(ask, ["strict", "intent"], unavailable) or ({}, None)
        return ({"neural": point.probability} if point else {}) | scores, relation

    def _differences(self, pair: Pair, facts: str, same_facts: bool | None) -> tuple[Difference, ...]:
        judge = None if same_facts is None else self._scorers.get(facts)
        if isinstance(judge, NeuralScorer) and judge.takes_apart(pair):
            return judge.diff(*pair).differences
        if facts == MULTILINGUAL and same_facts:  # values are read as English writes them
            return ()
        return differences(pair, same_facts=same_facts)

    def _capped(self, pair: Pair, scores: dict[str, float]) -> dict[str, str]:
        """The scorers that a conflict of values held down, each with that conflict."""
        names = [name for name in scores if name not in (*lexical.NAMES, "augdeep")] if conflicts(pair) else []
        return {name: why for name in names if (why := why_capped(self._scorers.get(name), pair, scores[name]))}

    def _augdeep(self, pair: Pair, unavailable: dict[str, str]) -> tuple[float, SimilarityMatrix] | None:
        def read() -> tuple[float, SimilarityMatrix]:
            model = self._scorers.deep("augdeep")
            return self._score(pair, model), self._deep_matrix(pair, model)

        return self._attempt(read, ["augdeep"], unavailable)

    def _has_names(self, pair: Pair, unavailable: dict[str, str]) -> bool:
        needed_by = [name for name in lexical.NAMES if name != "tfidf"]
        return self._attempt(lambda: self._analyser.entity_tagger.of_all(pair), needed_by, unavailable) is not None

    def _attempt(self, work: Callable[[], Result], scorers: list[str], unavailable: dict[str, str]) -> Result | None:
        """The work's result, or None with the reason noted. A model that just failed is not sought again at once."""
        try:
            with self._failures.attempt(" ".join(scorers)):
                return work()
        except UnavailableError as error:
            unavailable |= dict.fromkeys(scorers, str(error))
            return None

    def _cosines(self, words: Matching[Word]) -> WordMatrix:
        a, b = (tuple(word.text for word in side) for side in (words.a, words.b))
        vectors = self._embedder.words([word.lower() for word in a + b]).astype(float)
        return WordMatrix(a, b, _rows(vectors[: len(a)] @ vectors[len(a) :].T))

    def _conversions(self, evidence: Evidence) -> tuple[Conversion, ...]:
        found = dict[str, Conversion]()
        for word in (*evidence.nouns.a, *evidence.nouns.b):
            if noun := self._analyser.nouns.by_entry.get(word.entry):
                found.setdefault(word.text.lower(), Conversion(word.text, word.lemma, noun.lemma, noun.source))
        return tuple(found.values())

    def _notes(self, evidence: Evidence) -> Iterator[str]:
        if reason := self._analyser.nouns.fallback_reason:
            yield f"Nouns come from WordNet's derivation links until the next start. {reason}"
        if len(evidence.relations) > lexical.MAX_LOOK_UPS:
            yield f"The names make more than {lexical.MAX_LOOK_UPS} combinations, so they are matched by name alone."


def _remembered(ask: Callable[..., Result]) -> Callable[..., Result]:
    """A function of a pair and some scorers, cached by the pair and their signatures."""

    def key(pair: Pair, *scorers: Scorer) -> tuple[str, ...]:
        return *pair, *(scorer.signature for scorer in scorers)

    return cached(LRUCache(CACHED_PAIRS), key, threading.Lock())(ask)


def _facts_and_request(
    pair: Pair, facts: NeuralScorer, request: NeuralScorer
) -> tuple[dict[str, float], Relation | None]:
    (strict, logits), (intent, _) = score_together([facts, request], [pair])
    return {"strict": float(strict[0]), "intent": float(intent[0])}, facts.relation(pair, logits)


def _matrix(words: Matching[Word], entry: Callable[[Word], Entry]) -> WordMatrix:
    a, b = (tuple(word.text for word in side) for side in (words.a, words.b))
    return WordMatrix(a, b, _rows(words.matrix), (tuple(map(entry, words.a)), tuple(map(entry, words.b))))


def _rows(matrix: Matrix) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, matrix.tolist()))
