"""Other tools' exports, in their own shapes: each is read rightly, or else a question is asked."""

import bz2
import json
import lzma

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from paraphrase.errors import InputError
from paraphrase.files.columns import Choice
from paraphrase.files.reader import read_pairs
from paraphrase.files.table import Upload
from tests.support import CASES

ONE = {"sentence1": "The shop is shut.", "sentence2": "The store is closed."}
TWO = {"sentence1": "It rains today.", "sentence2": "Prices have gone up."}
THREE = {"sentence1": "Where is my refund?", "sentence2": "When do I get my money?"}


def rows(**columns):
    """The three pairs, with a value for each in every column. A single value stands for three."""
    columns = {name: values if isinstance(values, tuple) else (values,) * 3 for name, values in columns.items()}
    return [pair | {name: values[n] for name, values in columns.items()} for n, pair in enumerate((ONE, TWO, THREE))]


def jsonl(items):
    return Upload("export.jsonl", "".join(json.dumps(item) + "\n" for item in items).encode())


def csv(items, name="export.csv", **renamed):
    return Upload(name, pd.DataFrame(items, dtype=object).rename(columns=renamed).to_csv(index=False).encode())


def labels(source, **choice):
    pairs, rejected = read_pairs(source, Choice(**choice)).labelled()
    assert not rejected
    return [pair.label for pair in pairs]


def label_studio(data, *answers, cancelled=()):
    annotations = [
        {
            "id": n,
            "completed_by": {"id": n, "email": f"{n}@example.org"},
            "was_cancelled": n in cancelled,
            "ground_truth": False,
            "result": [
                {"from_name": "sentiment", "type": "choices", "value": {"choices": [answer]}},
                {"from_name": "why", "type": "textarea", "value": {"text": ["no reason"]}},
            ],
        }
        for n, answer in enumerate(answers, 1)
    ]
    guess = [{"result": [{"from_name": "sentiment", "type": "choices", "value": {"choices": ["Yes"]}}]}]
    counts = {"total_annotations": min(len(answers), 1), "cancelled_annotations": 0, "project": 1, "updated_by": 1}
    return {"id": 1, "annotations": annotations, "predictions": guess, "drafts": [], "data": data, "meta": {}} | counts


def argilla(pair, *answers):
    responses = {"same": [{"value": answer, "user_id": f"u{n}"} for n, answer in enumerate(answers)]}
    suggestions = {"same": {"value": "yes", "score": 1, "agent": "a model"}}
    return {"id": "x", "fields": pair, "metadata": {}, "suggestions": suggestions, "responses": responses}


def hugging_face(names, numbers):
    table = pa.Table.from_pylist(rows(label=numbers, idx=(0, 1, 2)))
    features = {name: {"_type": "Value"} for name in table.column_names} | {"label": {"names": names}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(table.replace_schema_metadata(metadata), sink := pa.BufferOutputStream())
    return Upload("train.parquet", sink.getvalue().to_pybytes())


REPLIES = ("accept", "reject", "ignore")
TURK = {
    "HITId": "3X",
    "Title": "Compare two texts",
    "Keywords": "text, meaning",
    "Reward": "$0.05",
    "MaxAssignments": 1,
    "RequesterAnnotation": "BatchId:1;",
    "NumberOfSimilarHITs": "",
    "WorkerId": ("A1", "A2", "A3"),
    "LifetimeApprovalRate": "100% (5/5)",
    "Approve": "",
    "Reject": "",
}
INPUTS = {"sentence1": "Input.sentence1", "sentence2": "Input.sentence2"}


def turk(*answers, question="meaning"):
    cells = (*(json.dumps([{question: answer}]) for answer in answers), "[{}]")
    return csv(rows(**TURK, **{"Answer.taskAnswers": cells}), **INPUTS)


READ = {
    "Label Studio JSON": jsonl(
        [label_studio(ONE, "No", "Yes", "Yes"), label_studio(TWO, "Yes", "No", cancelled=[1]), label_studio(THREE)]
    ),
    "Label Studio's storage": jsonl(
        label_studio({}, answer)["annotations"][0] | {"task": {"data": pair, "overlap": 1, "is_labeled": True}}
        for pair, answer in ((ONE, "Yes"), (TWO, "No"), (THREE, "Not sure"))
    ),
    "Label Studio JSON-MIN": jsonl(rows(id=1, choice=("Yes", "No", None), annotator=1, lead_time=1.0)),
    "Label Studio CSV": csv(rows(annotator=1, choice=("Duplicate", "Not a duplicate", ""), annotation_id=1)),
    "Prodigy binary": jsonl(rows(label="DUPLICATE", answer=REPLIES, _annotator_id="ann", meta={"score": 1})),
    "Prodigy as CSV": csv(rows(label="DUPLICATE", answer=REPLIES), sentence1="a", sentence2="b"),
    "Prodigy asking with a 1": csv(rows(label=1, answer=REPLIES), sentence1="a", sentence2="b"),
    "Prodigy asking the opposite": jsonl(rows(label="DIFFERENT", answer=("reject", "accept", "ignore"))),
    "Prodigy without a label": jsonl(rows(answer=REPLIES, score=(0.1, 0.9, 0.5))),
    "Prodigy choice": jsonl(
        rows(
            options=[{"id": "SAME", "text": "The same"}, {"id": "DIFFERENT", "text": "Not so"}],
            accept=(["SAME"], ["DIFFERENT"], ["DIFFERENT"]),
            answer=("accept", "accept", "reject"),
        )
    ),
    "Prodigy choice, numbered from 0": jsonl(
        rows(
            options=[{"id": 0, "text": "Same"}, {"id": 1, "text": "Different"}], accept=([0], [1], []), answer="accept"
        )
    ),
    "doccano": jsonl(rows(id=1, label=(["Paraphrase"], ["Not paraphrase"], []), Comments=[])),
    "doccano through pandas": csv(rows(label=([1], [0], []))),
    "Argilla": jsonl([argilla(ONE, "no", "yes", "yes"), argilla(TWO, "no"), argilla(THREE)]),
    "Argilla flattened": jsonl(
        rows(
            **{
                "label.responses": (["no", "yes", "yes"], ["yes", "no"], None),
                "label.responses.users": (["u", "v", "w"], ["u", "v"], None),
                "label.responses.status": (["submitted"] * 3, ["discarded", "submitted"], None),
                "label.suggestion": "yes",
                "status": ("completed", "completed", "pending"),
            }
        )
    ),
    "Argilla 1": jsonl(
        rows(label=([{"user_id": "u", "value": "yes"}], [{"user_id": "u", "value": "no"}], []), external_id=None)
    ),
    "Mechanical Turk": csv(
        rows(**TURK, AssignmentStatus=("Approved", "Submitted", "Rejected"), **{"Answer.q": (1, 0, 1)}), **INPUTS
    ),
    "Mechanical Turk's radio buttons as JSON": turk({"yes": True, "no": False}, {"yes": False, "no": True}),
    "Mechanical Turk's classifier as JSON": turk({"label": "Same"}, {"label": "Different"}),
    "GLUE's QQP from Hugging Face": hugging_face(["not_duplicate", "duplicate"], (1, 0, -1)),
    "a data set whose 0 is the same": hugging_face(["same", "different"], (0, 1, -1)),
    "a label that was turned down": csv(rows(label=(1, 0, 1), review_status=("approved", "", "rejected"))),
    "a label that was declined": csv(rows(label=(1, 0, 1), state=("approved", "approved", "Declined"))),
    "a worker who is being rejected": csv(rows(**TURK | {"Reject": ("", "", "careless"), "Answer.q": (1, 0, 1)})),
    "an annotation that its reviewer rejected": jsonl(
        label_studio(pair, answer)
        | {"annotations": [label_studio(pair, answer)["annotations"][0] | {"last_action": to}]}
        for pair, answer, to in ((ONE, "Yes", "accepted"), (TWO, "No", "submitted"), (THREE, "Yes", "rejected"))
    ),
    "SageMaker, whose 0 is the first class": jsonl(
        rows(job=(0, 1, None), **{"job-metadata": ({"class-name": "Same"}, {"class-name": "Different"}, {})})
    ),
    "a second column that agrees": csv(rows(label=(1, 0, ""), is_duplicate=("yes", "no", ""))),
    "a flag beside a named label": csv(rows(label=(1, 0, ""), urgent=(0, 1, 1))),
    "a row marked as skipped": csv(rows(label=(1, 0, 1), skipped=(False, False, True))),
    "a list of raters": jsonl(rows(ratings=([{"rater": "u", "label": 1}], [{"rater": "u", "label": 0}], []))),
    "a nested label": jsonl(rows(review=({"label": True}, {"label": False}, {"label": None}))),
    "nested sentences": jsonl(
        [{"pair": pair, "y": y} for pair, y in zip((ONE, TWO, THREE), (1, 0, None), strict=True)]
    ),
}


@pytest.mark.parametrize("tool", READ)
def test_an_export_gives_what_its_people_answered(tool):
    assert labels(READ[tool]) == [1, 0, None]


ASKED = {
    "unfamiliar choices": (
        csv(rows(intent=("Same intent", "Other intent", "Not sure"), annotator=1)),
        "intent may hold labels",
        {"same": ("same intent",)},
    ),
    "numbers explained beside them": (
        jsonl(rows(label=(0, 1, -1), label_text=("equivalent", "not equivalent", ""))),
        r"\(label, label_text\)",
        {"label": "label_text"},
    ),
    "yes and no under another name": (csv(rows(same_topic=(1, 0, ""))), "same_topic may hold", {"label": "same_topic"}),
    "one known word and one unknown": (
        csv(rows(label=("Equivalent", "Distinct", ""))),
        "'Distinct' is not yes or no",
        {"same": ("Equivalent",)},
    ),
    "unfamiliar choices beside a flag": (
        csv(rows(urgent=(0, 1, 1), outcome=("merge", "keep", ""))),
        "urgent, outcome may hold labels",
        {"same": ("merge",)},
    ),
    "a label that was shown, and the answer": (
        jsonl([label_studio(ONE | {"label": 0}, "Yes"), label_studio(TWO | {"label": 1}, "No"), label_studio(THREE)]),
        r"could hold the labels \(label, answer.sentiment\)",
        {"label": "answer.sentiment"},
    ),
    "Prodigy with an unfamiliar question": (
        jsonl(rows(label="SAME_INTENT", answer=REPLIES)),
        "holds 'SAME_INTENT'",
        {"same": ("SAME_INTENT",)},
    ),
    "a box for each answer": (
        csv(rows(**TURK, **{"Answer.no.on": (False, True, ""), "Answer.yes.on": (True, False, "")}), **INPUTS),
        "two columns could hold the labels",
        {"label": "Answer.yes.on"},
    ),
    "SNLI": (
        jsonl(rows(annotator_labels=["neutral"] * 5, gold_label=("entailment", "neutral", "-"))),
        "'entailment', 'neutral'",
        {"same": ("entailment",)},
    ),
    "MNLI as numbers": (csv(rows(label=(0, 2, -1))), "0 is entailment", {"same": ("0",)}),
    "two-way NLI": (csv(rows(label=(0, 1, -1)), sentence1="premise"), "0 is entailment", {"same": ("0",)}),
    "RTE by its name": (csv(rows(label=(0, 1, -1)), "rte_train.csv"), "0 is entailment", {"same": ("0.0",)}),
    "RTE from Hugging Face": (
        hugging_face(["entailment", "not_entailment"], (0, 1, -1)),
        "'entailment', 'not_entailment'",
        {"same": ("entailment",)},
    ),
    "QNLI": (csv(rows(label=(0, 1, -1)), sentence1="question", sentence2="sentence"), "0 is entail", {"same": ("0",)}),
    "one label, and a reply": (csv(rows(label=1, ok=("y", "n", ""))), r"\(label, ok\)", {"label": "ok"}),
    "one label, and a decision": (
        csv(rows(label="PARAPHRASE", decision=("approved", "declined", ""))),
        r"\(label, decision\)",
        {"label": "decision", "same": ("approved",)},
    ),
    "a column for each person": (csv(rows(label=(0, 1, 1), label_2=(1, 0, ""))), "label_2", {"label": "label_2"}),
    "a label and its correction": (
        csv(rows(label=(1, 1, 0), final_label=(1, 0, ""))),
        r"\(label, final_label\)",
        {"label": "final_label"},
    ),
    "yes for unique": (csv(rows(label_unique=(0, 1, ""))), "yes may mean different", {"same": ("0",)}),
    "Label Studio's stars": (
        csv(rows(rating=('[{"rating":4}]', '[{"rating":2}]', ""))),
        "grades from 2 to 4",
        {"positive_from": 3},
    ),
    "yes for different": (
        csv(rows(is_different=("no", "yes", ""))),
        "is_different may hold",
        {"same": ("no",)},
    ),
    "same and similar": (csv(rows(label=("same", "similar", ""))), "more than one may mean", {"same": ("same",)}),
}


@pytest.mark.parametrize("kind", ASKED)
def test_what_would_be_a_guess_is_asked_and_one_answer_settles_it(kind):
    source, question, answer = ASKED[kind]
    with pytest.raises(InputError, match=question):
        read_pairs(source)
    assert labels(source, **answer) == [1, 0, None]


@pytest.mark.parametrize("name", ["gold_label", "label_ben", "verdict", "accepted", "label_correct"])
def test_a_label_is_not_taken_over_a_column_that_disputes_it(name):
    with pytest.raises(InputError, match=rf"\(label, {name}\)"):
        read_pairs(csv(rows(label=(1, 1, 0), **{name: ("yes", "no", "")})))


def test_a_wrapped_yes_to_the_opposite_question_is_not_read_as_the_same():
    with pytest.raises(InputError, match="not yes or no"):
        read_pairs(turk("no", "yes", question="different"))


def test_zeros_and_ones_in_the_shape_of_rte_are_never_read_without_a_word():
    long_first = [row | {"sentence1": row["sentence1"] * 3} for row in rows(label=(0, 1, 1))]
    for source in (csv(rows(label=(0, 1, 1), idx=(0, 1, 2))), csv(long_first)):
        assert read_pairs(source).notes == [
            '0 in "label" was read as different. If it is entailment, as in RTE, name 0 as the same.'
        ]
        assert labels(source, same=("0",)) == [1, 0, 0]
    assert read_pairs(csv(rows(label=(0, 1, 1)))).notes == []


def test_a_named_value_that_never_occurs_is_refused():
    with pytest.raises(InputError, match="holds 'Same intent', 'Other intent', and never 'Same'"):
        read_pairs(CASES / "annotator-is-a-number.csv", Choice(same=("Same",)))


def test_a_spreadsheets_error_is_never_a_label():
    file = read_pairs(CASES / "label-with-an-error.csv", Choice(same=("1",)))
    assert [row.cause for row in file] == [None, None, "the label '#DIV/0!' is neither yes nor no"]


def test_a_column_that_might_be_the_label_is_never_passed_over_in_silence():
    assert read_pairs(csv(rows(outcome=("merge", "keep", "keep")))).notes == [
        "Not read as labels, though they might be: outcome."
    ]
    assert "human_label" in read_pairs(csv(rows(label=1, human_label=1))).notes[0]
    assert "accepted" in read_pairs(csv(rows(label=(1, 0, 1), accepted=0), sentence1="a", sentence2="b")).notes[0]
    assert "similarity" in read_pairs(csv(rows(label=1, similarity=4.5))).notes[0]


@pytest.mark.parametrize(
    "name",
    ["annotator", "multi_label", "reviewed", "is_labeled", "total_annotations", "predicted_label", "done", "batch"],
)
def test_a_tools_own_ones_and_zeros_are_no_labels(name):
    assert labels(csv(rows(**{name: (1, 0, 1)}))) == [None] * 3


def test_a_user_is_an_annotator_only_where_several_answered_one_pair():
    assert read_pairs(csv(rows(label=1, user=("u", "v", "w")))).annotator is None
    assert labels(csv([ONE | {"label": y, "user": who} for y, who in ((0, "u"), (1, "v"), (1, "w"))])) == [1]


@pytest.mark.parametrize(
    "column", ["labeled_by", "annotator_email", "contributor", "evaluator", "Name", "ASSIGNMENT:worker_id"]
)
def test_people_are_found_under_their_usual_titles(column):
    assert labels(csv([ONE | {"label": y, column: who} for y, who in ((0, "u"), (1, "v"), (1, "w"))])) == [1]


def test_a_flag_is_not_the_label_beside_many_different_grades():
    with pytest.raises(InputError, match="urgent, mean may hold labels"):
        read_pairs(csv([ONE | {"urgent": n % 2, "mean": n / 4} for n in range(20)]))


def test_without_its_labels_a_nested_task_is_one_row_and_other_objects_stay_whole():
    assert [row.line for row in read_pairs(READ["Label Studio JSON"], Choice(label="none"))] == [1, 2, 3]
    assert next(iter(read_pairs(jsonl(rows(meta={"source": "mail"}))))).extra == {"meta": '{"source": "mail"}'}


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress, lambda data: pa.compress(data, "zstd", asbytes=True)])
def test_a_compressed_file_is_called_one(pack):
    with pytest.raises(InputError, match="compressed"):
        read_pairs(Upload("pairs", pack((CASES / "clean.csv").read_bytes())))
