import re

from paraphrase.corpora.benchmarks import CORPORA, edits
from paraphrase.corpora.meanings import written


def words(rows):
    return {tuple(re.findall(r"\w+", text.lower())) for row in rows for text in row.pair}


def runs(sentences):
    return {sentence[start : start + 6] for sentence in sentences for start in range(len(sentence) - 5)}


def test_training_edits_share_no_sentence_or_template_with_the_suites(workspace):
    splits = [("everyday", "test"), ("sample", "dev"), ("sample", "test")]
    tested = words(row for name, split in splits for row in CORPORA[name].read(workspace.resources, split))
    trained = words([*edits("train"), *edits("dev"), *written("train"), *written("dev")])
    assert len(tested) > 1000 and len(trained) > 3000

    assert not runs(tested) & runs(trained)
    bags = [set(sentence) for sentence in trained]
    for bag in map(set, tested):
        assert not [other for other in bags if 3 * len(bag & other) >= len(bag) + len(other)]  # Jaccard of a half


def test_development_edits_share_no_sentence_with_training_edits():
    assert not words(edits("train")) & words(edits("dev"))
    assert not words(written("train")) & words(written("dev"))
