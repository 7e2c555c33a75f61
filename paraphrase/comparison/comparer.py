"""Gather every scorer's evidence about a pair, and carry on without a model that cannot be had."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from paraphrase.cache import Recent
from paraphrase.comparison.languages import switch_note
from paraphrase.comparison.notes import cautions, score_notes
from paraphrase.comparison.result import Comparison, Conversion, Entities, Verdict, Weights, WordMatrix
from paraphrase.core import decision
from paraphrase.core.decision import MULTILINGUAL, QUESTION_SCORERS
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.long_pairs import diff_of, judge_pairs
from paraphrase.errors import UnavailableError
from paraphrase.lexicon.wordnet import Entry
from paraphrase.lexicon.wu_palmer import Matrix
from paraphrase.resources import Failures
from paraphrase.scorers import lexical
from paraphrase.scorers.checks import other_languages
from paraphrase.scorers.deep.inputs import SimilarityMatrix
from paraphrase.scorers.lexical import Evidence, Matching
from paraphrase.scorers.registry import Scorers
from paraphrase.scorers.transformer.scorer import Memory, Relation
from paraphrase.text.analyser import Analyser
from paraphrase.text.differences import Difference, differences
from paraphrase.text.embeddings import Embedder
from paraphrase.text.sentence import Word
from paraphrase.wikipedia.relating import Wikipedia
from paraphrase.wikipedia.source import BY_NAME, by_name

Result = TypeVar("Result")

CACHED_ANSWERS = 2_048


_WARM_UP = Pair("Ada opened the shop.", "The shop was opened by Ada.")
_WARM_UP_UNITS = Pair("It weighs 1 kg.", "It weighs 900 g.")


class Comparer:
    """Models' answers are remembered by signature. The rest is quick, and follows the settings of the moment."""

    def __init__(self, scorers: Scorers, analyser: Analyser, embedder: Embedder, wikipedia: Wikipedia) -> None:
        self._scorers = scorers
        self._analyser = analyser
        self._embedder = embedder
        self._wikipedia = wikipedia
        self._answers: Recent[Hashable, Any] = Recent(CACHED_ANSWERS)
        self._failures = Failures()

    def load(self, progress: Progress = silent) -> None:
        """Load and run everything once, so that the next comparison is quick."""
        steps: dict[str, Callable[[], object]] = {
            "WordNet and CatVar": lambda: (self._analyser.nouns, self._analyser.analyse(_WARM_UP.a)),
            "the name tagger": lambda: self._has_names(_WARM_UP, {}),
            "the word vectors": lambda: self._augdeep(_WARM_UP, {}),
            "the units": lambda: differences(_WARM_UP_UNITS),
            "the neural models": lambda: self._verdicts(_WARM_UP, list(QUESTION_SCORERS.values()), {}, {}),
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
        scorer: str | None = None,
        *,
        wait: bool = True,
        on_verdict: Callable[[str, Verdict], None] | None = None,
        on_matrices: Callable[[Mapping[str, WordMatrix]], None] | None = None,
    ) -> Comparison:
        """Without `wait`, Wikipedia counts are fetched in the background and `entities` is provisional meanwhile.

        `on_verdict` gets the scorer's name and its verdict before the other models run, and `on_matrices` the word
        matrices before the remaining questions are asked.
        """
        pair, unavailable = pair.checked(), dict[str, str]()
        memory: Memory = {}  # so that models with the same weights read the pair once
        scorer, verdict = self._first_verdict(pair, scorer, memory, unavailable)
        if verdict and on_verdict:
            on_verdict(scorer, verdict)

        evidence, entities = self._evidence(pair, wait, unavailable)
        deep_score, deep_matrix = self._augdeep(pair, unavailable) or (None, None)
        matrices = self._matrices(evidence, deep_matrix, unavailable)
        if on_matrices:
            on_matrices(matrices)

        verdicts = self._verdicts(pair, [scorer, *QUESTION_SCORERS.values()], memory, unavailable)
        scores = {name: each.score for name, each in verdicts.items()}
        scores |= {name: evidence.score(name) for name in lexical.NAMES if name not in unavailable}
        if deep_score is not None:
            scores["augdeep"] = deep_score
        thresholds = {name: self._scorers.threshold(name) for name in scores}
        facts = MULTILINGUAL if scorer == MULTILINGUAL else "strict"
        found, relation = self._explained(pair, facts, verdicts.get(facts), memory)
        notes = [*cautions(evidence.a, evidence.b), *self._notes(evidence), *score_notes(pair, verdicts, deep_matrix)]
        return Comparison(
            pair=pair,
            scorer=scorer,
            scores=scores,
            thresholds={name: threshold.value for name, threshold in thresholds.items()},
            saved_thresholds=tuple(name for name, threshold in thresholds.items() if threshold.source != "model"),
            unsure={name: each.reasons for name, each in verdicts.items() if not each.sure},
            differences=found,
            capped=tuple(name for name, each in verdicts.items() if each.capped),
            matrices=matrices,
            conversions=self._conversions(evidence),
            entities=entities,
            weights=Weights(evidence.nouns.count, evidence.names.count),
            notes=tuple(dict.fromkeys([*notes, *(difference.note for difference in found if difference.note)])),
            unavailable=unavailable,
            _verdict=verdict and replace(verdict, relation=relation),
        )

    def _first_verdict(
        self, pair: Pair, scorer: str | None, memory: Memory, unavailable: dict[str, str]
    ) -> tuple[str, Verdict | None]:
        """With no scorer named it is `neural`'s, or `multilingual`'s if a text is not English and that can be had."""
        languages = "" if scorer else other_languages(pair)
        for name in [MULTILINGUAL, "neural"] if languages else [scorer or "neural"]:
            if found := self._verdicts(pair, [name], memory, unavailable).get(name):
                said = [switch_note(languages)] if languages and name == MULTILINGUAL else []
                model = self._scorers.get(name).name
                return name, Verdict(model, found.score, found.same, found.sure, (*found.reasons, *said))
        return name, None

    def _verdicts(
        self, pair: Pair, names: list[str], memory: Memory, unavailable: dict[str, str]
    ) -> dict[str, decision.Verdict]:
        """Of those scorers that can be had."""

        def judge(name: str) -> decision.Verdict:
            scorer = self._scorers.get(name, memory=memory)
            key = "verdict", pair, scorer.signature, scorer.threshold
            return self._remembered(key, lambda: judge_pairs(scorer, [pair])[0])

        found = {name: self._attempt(partial(judge, name), [name], unavailable) for name in dict.fromkeys(names)}
        return {name: verdict for name, verdict in found.items() if verdict}

    def _explained(
        self, pair: Pair, facts: str, verdict: decision.Verdict | None, memory: Memory
    ) -> tuple[tuple[Difference, ...], Relation | None]:
        """What differs and how the texts relate, given the verdict of the scorer of facts."""
        if verdict is None:
            return differences(pair), None
        scorer = self._scorers.of_facts(facts).remembering(memory)

        def explain() -> tuple[tuple[Difference, ...], Relation | None]:
            if diff := diff_of(scorer, pair):
                return diff.differences, None
            if facts == MULTILINGUAL:  # words are told apart as English words
                return () if verdict.same else differences(pair, same_facts=False), None
            return differences(pair, same_facts=verdict.outcome == "same"), scorer.relation(pair)

        return self._remembered(("explanation", pair, scorer.signature, scorer.threshold), explain)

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

    def _augdeep(self, pair: Pair, unavailable: dict[str, str]) -> tuple[float, SimilarityMatrix] | None:
        def read() -> tuple[float, SimilarityMatrix]:
            model = self._scorers.deep("augdeep")
            key = "matrix", pair, model.signature
            return self._remembered(key, lambda: (float(model.score([pair])[0]), model.matrix(pair)))

        return self._attempt(read, ["augdeep"], unavailable)

    def _remembered(self, key: Hashable, work: Callable[[], Result]) -> Result:
        answer: Result = self._answers.answers([key], lambda _: [work()])[0]
        return answer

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


def _matrix(words: Matching[Word], entry: Callable[[Word], Entry]) -> WordMatrix:
    a, b = (tuple(word.text for word in side) for side in (words.a, words.b))
    return WordMatrix(a, b, _rows(words.matrix), (tuple(map(entry, words.a)), tuple(map(entry, words.b))))


def _rows(matrix: Matrix) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, matrix.tolist()))
