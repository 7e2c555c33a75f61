"""Our names against the tags that come with PIT's test tweets: `python -m benchmarks.entity_tagging`.

Those tags are another program's output, so this measures agreement. Kinds are ignored, as the scorers ignore them.
"""

from collections.abc import Iterator

from paraphrase.api.workspace import Workspace
from paraphrase.text.entities import join_names
from paraphrase.text.tokens import Token

Spans = set[tuple[int, int, int]]  # the tweet's number, start and end


def tagged_tweets(workspace: Workspace) -> dict[str, tuple[list[Token], list[str]]]:
    """Each distinct tweet with its tokens and their labels, from cells of word/entity/POS/chunk/event."""
    tweets = {}
    for line in workspace.resources.fetch("pit")["test.data"].read_text(encoding="utf-8").splitlines():
        for cell in line.split("\t")[5:7]:
            words, labels = zip(*(item.rsplit("/", 4)[:2] for item in cell.split()), strict=True)
            tweets[" ".join(words)] = list(_tokens(words)), list(labels)
    return tweets


def _tokens(words: tuple[str, ...]) -> Iterator[Token]:
    start = 0
    for word in words:
        yield Token(word, start, start + len(word))
        start += len(word) + 1


def report(title: str, ours: Spans, theirs: Spans) -> None:
    shared = len(ours & theirs)
    figures = shared / len(ours), shared / len(theirs), 2 * shared / (len(ours) + len(theirs))
    print("{:34} precision {:.3f}  recall {:.3f}  F1 {:.3f}".format(title, *figures), f"({len(theirs):,} in PIT)")


def main() -> None:
    workspace = Workspace()
    tweets = tagged_tweets(workspace)
    texts = list(tweets)
    found = workspace.analyser.entity_tagger.of_all(texts)
    ours = {(n, name.start, name.end) for n, names in enumerate(found) for name in names}
    theirs = {(n, name.start, name.end) for n, text in enumerate(texts) for name in join_names(text, *tweets[text])}

    def words(names: Spans) -> Spans:
        return {(n, t.start, t.end) for n, start, end in names for t in tweets[texts[n]][0] if start <= t.start < end}

    print(f"{len(texts):,} distinct tweets")
    report("Whole names", ours, theirs)
    report("Words inside names", words(ours), words(theirs))
    lower = {(n, start, end) for n, start, end in theirs if texts[n][start:end].islower()}
    print(f"Names in lower case: {len(lower & ours)} found of {len(lower)}")


if __name__ == "__main__":
    main()
