from paraphrase.core.decision import Verdict


class SureOfItsScores:
    """Makes a judge of a fake that has a `threshold` and a `score` method."""

    question, unsure, checks, embedder = "point", None, (), None

    def judge(self, pairs, vectors=None):
        return self.verdicts(pairs, self.score(pairs)) if pairs else []

    def verdicts(self, pairs, scores):
        return [Verdict(score, score >= self.threshold, sure=True) for score in scores.tolist()]
