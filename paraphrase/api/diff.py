"""Check a rewrite: whether two documents state the same facts, and what was changed, added and dropped."""

import os
from dataclasses import replace

from paraphrase.api.workspace import current_workspace
from paraphrase.comparison.languages import switch_note
from paraphrase.core import pair
from paraphrase.core.decision import MULTILINGUAL, QUESTION_TITLES
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.compare import compare_documents, sentences_of
from paraphrase.documents.report import Diff, Piece
from paraphrase.documents.sentences import joined
from paraphrase.errors import InputError, Remedy, UnavailableError
from paraphrase.files.document import MAX_CHARACTERS, as_markdown, read_document
from paraphrase.files.table import about_file
from paraphrase.scorers.checks import other_languages
from paraphrase.scorers.transformer.scorer import Memory
from paraphrase.store.records import Event, Project, answer_for

MAX_SENTENCES = 25_000
SAMPLED_SENTENCES = 30  # to tell a document's language
SHORTEST_SAMPLE = 30  # characters
REMEMBERED_ANSWERS = 20_000
DEFAULT_PROJECT = "rewrites"

_answers: Memory = {}  # the network's, so that checking a document again costs only its new edits


def diff(
    a: str | os.PathLike[str],
    b: str | os.PathLike[str],
    scorer: str | None = None,
    *,
    threshold: float | None = None,
    project: str | None = None,
    progress: Progress = silent,
) -> Diff:
    """Whether two documents state the same facts: the `outcome`, with its `differences` and `pieces`.

    A string is a document's text, of up to 500,000 characters. A Path is a Word, PDF, HTML, Markdown or text file.

    Args:
        scorer: strict, strict-fast, multilingual, or a trained model of facts. By default strict, or multilingual
            for other languages.
        threshold: From 0 to 1; higher reports more. The score alone then decides, with no unsure range.
        project: Obey this project's labels, so that what a person has passed is not raised again.
    """
    documents = checked(a, b)
    labelled_in = None if project is None else _project_of_facts(project)
    if len(_answers) > REMEMBERED_ANSWERS:
        _answers.clear()

    def judged_by(name: str, *remarks: str) -> Diff:
        judge = current_workspace().scorers.of_facts(name, project, threshold).remembering(_answers)
        result = replace(compare_documents(*documents, judge, progress=progress), remarks=remarks)
        return result if labelled_in is None else with_labels(result, labelled_in)

    if scorer or not (languages := _other_languages(documents)):
        return judged_by(scorer or "strict")
    try:
        return judged_by(MULTILINGUAL, switch_note(languages))
    except UnavailableError as error:
        return judged_by("strict", f"This looks like {languages}, but {MULTILINGUAL} could not be loaded. {error}")


def checked(a: str | os.PathLike[str], b: str | os.PathLike[str]) -> Pair:
    """The two texts as they will be compared, or what is wrong with them. No model is needed."""
    documents = Pair(_text(a, "first"), _text(b, "second"))
    if not any(map(sentences_of, documents)):
        raise InputError("Neither document has any words that are not struck through. Give two texts.")
    return documents


def is_long(a: str, b: str) -> bool:
    """Whether two texts are better shown as documents than as a pair: both have several sentences, or one is long."""
    return max(len(a), len(b)) > pair.MAX_CHARACTERS or min(len(sentences_of(a)), len(sentences_of(b))) > 1


def projects_of_facts() -> list[Project]:
    """Those whose labels can settle a piece."""
    return [project for project in current_workspace().store.projects.all() if project.question == "facts"]


def with_labels(result: Diff, project: Project) -> Diff:
    """The result as the project's labels settle it now."""
    keys = [piece.pair.key() for piece in result.pieces if piece.pair]
    items = current_workspace().store.labels.items(project, keys)
    return result.settled({item.key: item.label for item in items if item.votes or item.ruling})


def settle(piece: Piece, label: int | None, annotator: str, project: Project | None, model: str) -> Project:
    """Record a person's label on a piece as `model` judged it, or with None withdraw it. Returns where it was kept.

    With no project, that is the default one, which is made on first use.
    """
    if piece.pair is None:
        raise InputError("These sentences are identical, so there is nothing to settle.")
    if fault := piece.pair.fault():
        raise InputError(f"This row cannot be stored as a label: {fault}.")
    project = _project_of_facts(project) if project else _default_project()
    answer = "undo" if label is None else answer_for(label)
    event = Event(piece.pair.key(), annotator, answer, model=model, probability=piece.score, chosen_by_model=True)
    current_workspace().store.labels.record(project, [event], adding=None if label is None else piece.pair)
    return project


def _default_project() -> Project:
    projects = current_workspace().store.projects
    if all(project.name != DEFAULT_PROJECT for project in projects.all()):
        projects.change(projects.create(DEFAULT_PROJECT), question="facts", blind=False)
    return _project_of_facts(DEFAULT_PROJECT)


def _project_of_facts(name: str | Project) -> Project:
    project = current_workspace().store.projects.get(name)
    if project.question != "facts":
        raise InputError(
            f"The project {project.name!r} asks “{QUESTION_TITLES[project.question]}”, so its labels do not say"
            " whether facts changed.",
            Remedy(f"choose a project that asks “{QUESTION_TITLES['facts']}”"),
        )
    return project


def _text(document: object, which: str) -> str:
    text = read_document(document) if isinstance(document, os.PathLike) else document
    if not isinstance(text, str):
        raise InputError(f"The {which} document is not a string or a Path. Give its text, or Path(its name).")
    if "\0" in text or text != text.encode(errors="replace").decode():
        raise InputError(f"The {which} document holds bytes that are not text. Save it as plain text, in UTF-8.")
    with about_file(f"The {which} document"):
        text = as_markdown(text)
    if len(text) > MAX_CHARACTERS:
        raise _too_long(which, f"{len(text):,} characters", MAX_CHARACTERS)
    count = len(sentences_of(text))
    if not count and not any(map(str.isalnum, text)):
        raise InputError(f"The {which} document is empty. Give two texts of 1 to {MAX_CHARACTERS:,} characters each.")
    if count > MAX_SENTENCES:
        raise _too_long(which, f"{count:,} sentences or lines", MAX_SENTENCES)
    return text


def _too_long(which: str, amount: str, limit: int) -> InputError:
    return InputError(f"The {which} document has {amount} and the limit is {limit:,}. Compare it in parts.")


def _other_languages(documents: Pair) -> str:
    """Those of the prose that differs or, since that may be too short to tell, of the documents' openings."""
    a, b = ([each for each in sentences_of(text) if each.kind != "code"] for text in documents)
    shared = {each.wording for each in a} & {each.wording for each in b}
    own_a, own_b = ([each for each in side if each.wording not in shared] for side in (a, b))
    if not (own_a and own_b):
        return ""  # no model will be asked
    own, openings = (
        Pair(*(joined(side[:SAMPLED_SENTENCES]).text for side in both)) for both in ((own_a, own_b), (a, b))
    )
    can_tell = max(map(len, own)) >= SHORTEST_SAMPLE
    return (can_tell and other_languages(own)) or other_languages(openings)
