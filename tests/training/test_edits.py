import re

from sklearn.feature_extraction.text import CountVectorizer

from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.meanings import edits, written
from recipes import topics


def words(rows):
    return {tuple(re.findall(r"\w+", text.lower())) for row in rows for text in row.pair}


def runs(sentences):
    return {sentence[start : start + 6] for sentence in sentences for start in range(len(sentence) - 5)}


def test_training_edits_share_no_sentence_or_template_with_the_suites(workspace):
    splits = [("everyday", "test"), ("sample", "dev"), ("sample", "test")]
    tested = words(row for name, split in splits for row in CORPORA[name].read(workspace.resources, split))
    trained = words([*edits("train"), *edits("dev"), *written("train"), *written("dev")])
    trained |= words(topics.related(topics.written("train") + topics.written("dev")))
    assert len(tested) > 1000 and len(trained) > 3000

    assert not runs(tested) & runs(trained)
    bags = CountVectorizer(analyzer=set).fit_transform([*tested, *trained])
    sizes, shared = bags.getnnz(axis=1), (bags[: len(tested)] @ bags[len(tested) :].T).tocoo()
    assert (3 * shared.data < sizes[shared.row] + sizes[len(tested) + shared.col]).all()  # Jaccard under a half


def test_development_edits_share_no_sentence_with_training_edits():
    assert not words(edits("train")) & words(edits("dev"))
    assert not words(written("train")) & words(written("dev"))
    assert not words(topics.related(topics.written("train"))) & words(topics.related(topics.written("dev")))
