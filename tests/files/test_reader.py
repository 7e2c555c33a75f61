import datetime
import io
import json

import pandas as pd
import pytest
import xlsxwriter

from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError
from paraphrase.files.columns import Choice
from paraphrase.files.reader import read_pairs, read_sentences
from paraphrase.files.table import Upload
from tests.support import CASES

A, B, C, D = "The shop is shut.", "The store is closed.", "It rains today.", "Prices have gone up."
LABELLED = [(A, B, 1), (C, D, 0)]
UNLABELLED = [(A, B, None), (C, D, None)]


def opened(content, name="pairs.csv", **choice):
    return read_pairs(Upload(name, content.encode() if isinstance(content, str) else content), Choice(**choice))


def read(content, name="pairs.csv", **choice):
    """Each row as (a, b, label), or as (line, cause) if it is rejected."""
    return [(row.line, row.cause) if row.cause else (*row.pair, row.label) for row in opened(content, name, **choice)]


def with_labels(*labels, name="label"):
    return f"a;b;{name}\n" + "".join(f"{A};{B};{label}\n" for label in labels)


def workbook(**sheets):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
    return buffer.getvalue()


LAYOUTS = {
    "quora": f"id,qid1,qid2,question1,question2,is_duplicate\n0,1,2,{A},{B},1\n1,3,4,{C},{D},0\n",
    "msrpc": f"\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n1\t7\t8\t{A}\t{B}\n0\t9\t10\t{C}\t{D}\n",
    "pit votes": f"17\tA shop\t{A}\t{B}\t(4, 1)\tx/O\ty/O\n17\tA shop\t{C}\t{D}\t(1, 4)\tx/O\ty/O\n",
    "pit grades": f"17\tA shop\t{A}\t{B}\t4\tx/O\ty/O\n17\tA shop\t{C}\t{D}\t1\tx/O\ty/O\n",
    "pandas index": f",sentence1,sentence2,label\n0,{A},{B},1\n1,{C},{D},0\n",
    "pandas without names": f"0,1,2\n{A},{B},1\n{C},{D},0\n",
    "r row names": f'"text_a"\t"text_b"\t"label"\n"1"\t"{A}"\t"{B}"\tTRUE\n"2"\t"{C}"\t"{D}"\tFALSE\n',
    "sep line": f"sep=;\r\na;b;label\r\n{A};{B};1\r\n{C};{D};0\r\n",
    "decimal commas": f"a;b;label\n{A};{B};1,0\n{C};{D};0,00\n",
    "pipes": f"a|b|label\n{A}|{B}|1\n{C}|{D}|0\n",
    "spaces after commas": f'a, b, label\n"{A}", "{B}", 1\n{C}, {D}, 0\n',
    "spaces after commas, but not before quotes": f'a, b, label\n{A},"{B}", 1\n{C}, {D}, 0\n',
    "semicolons, a title and lists": f"March\na;b;tags;label\n{A};{B};x,y,z,w,v,u;1\n{C};{D};x,y,z,w,v,u;0\n",
    "details above unfamiliar names": f"Exported by,Ann\nOld wording,New wording,verdict\n{A},{B},1\n{C},{D},0\n",
    "old mac": f"a,b,label\r{A},{B},1\r{C},{D},0\r",
    "two files joined": f"\ufeffa,b,label\n{A},{B},1\n\ufeffa,b,label\n{C},{D},0\n",
    "trailing separators": f"a,b,label\n{A},{B},1,,\n{C},{D},0,\n",
    "unfamiliar names": f"old,new,verdict\n{A},{B},Same meaning\n{C},{D},NOT DUPLICATE\n",
    "no header, label first": f"1\t{A}\t{B}\n0\t{C}\t{D}\n",
    "no header, with ids": f"11,{A},{B},yes\n12,{C},{D},no\n",
    "one and minus one": f"a,b,label\n{A},{B},+1\n{C},{D},-1\n",
    "a text column beside usual names": f"note,s1,s2,label\nlook at this,{A},{B},1\nand at this,{C},{D},0\n",
    "languages named source and target": f"source,target,x,y,label\nen,en,{A},{B},1\nen,en,{C},{D},0\n",
    "similar": f"question_1,question_2,similar\n{A},{B},1\n{C},{D},0\n",
    "original and paraphrase": f"original,paraphrase,same\n{A},{B},y\n{C},{D},n\n",
    "json lists": json.dumps(LABELLED),
    "json under a key": json.dumps({"version": 2, "data": [{"a": a, "b": b, "label": y} for a, b, y in LABELLED]}),
    "json with a row a line": "[\n" + ",\n".join(json.dumps({"a": a, "b": b, "y": y}) for a, b, y in LABELLED) + "\n]",
    "json lines with commas": "".join(json.dumps({"a": a, "b": b, "label": y}) + ",\n" for a, b, y in LABELLED),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_usual_layouts_give_the_same_pairs(layout):
    assert read(LAYOUTS[layout]) == LABELLED


@pytest.mark.parametrize("indent", [0, 2])
@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "values"])
def test_json_is_read_as_pandas_writes_it(orient, indent):
    frame = pd.DataFrame(LABELLED, columns=["q1", "q2", "label"])
    assert read(frame.to_json(orient=orient, indent=indent), "pairs.json") == LABELLED


def test_parquet_keeps_typed_columns_as_text():
    frame = pd.DataFrame({"sentence1": [A, C], "sentence2": [B, D], "label": [1, None], "idx": [7, 8]})
    file = opened(frame.to_parquet(), "pairs.parquet")
    assert [(row.label, row.extra) for row in file] == [(1, {"idx": "7"}), (None, {"idx": "8"})]
    assert [pair.id for pair in file.labelled()[0]] == ["7", "8"]


@pytest.mark.parametrize("name", ["msrpc", "pit"])
def test_the_benchmarks_own_files_read_as_the_benchmarks_do(name, mirror, workspace):
    path = mirror / {"msrpc": "msrpc/msr_paraphrase_test.txt", "pit": "pit2015/test.data"}[name]
    expected = [(item.pair, item.label) for item in CORPORA[name].read(workspace.resources)]
    assert [(row.pair, row.label) for row in read_pairs(path)] == expected


def test_a_bad_row_costs_only_itself_and_names_its_line():
    text = f'a,b,label\n"Two\nlines",{B},1\n"Not closed,{B},1\n{A},{B},1\nOne, comma,{B},1\n{C},{D}\n{A},{B},#REF!\n'
    assert read(text) == [
        ("Two\nlines", B, 1),
        (4, "a quotation mark is not closed where its cell ends"),
        (A, B, 1),
        (6, "the row has 4 cells where 3 are expected; a separator may need quotes"),
        (C, D, None),
        (8, "the label '#REF!' is neither yes nor no"),
    ]


def test_utf8_full_of_symbols_is_not_taken_for_another_encoding():
    assert read("a,b\n\ufeff🎉,中é\ufeff\n") == [("\ufeff🎉", "中é\ufeff", None)]


def test_a_text_that_names_an_encoding_does_not_choose_it():
    assert read("a,b\n<meta charset=windows-1252>,café\n") == [("<meta charset=windows-1252>", "café", None)]


def test_bad_json_lines_are_rejected_one_by_one():
    text = f'{{"a": "cut sh\n{{"a": "{A}", "b": "{B}"}}\n\n{{"a": ["x"], "b": "y"}}\n{{"a": "\\ud800", "b": "y"}}\n'
    assert read(text, "pairs.jsonl") == [
        (1, "the row is not a valid JSON object"),
        (A, B, None),
        (4, "a sentence is a list, an object or a formula with no stored value, not text"),
        (5, "the first sentence holds bytes that are not text"),
    ]


@pytest.mark.parametrize("delimiter", ",;|\t")
def test_cells_of_many_lines_full_of_commas_do_not_hide_the_delimiter(delimiter):
    mail = "Hallo,\n" + "erstens, zweitens, drittens\nund so weiter\n" * 25
    text = f'Betreff~Inhalt\nWo ist mein Paket~"{mail}"\nWie kann ich zahlen~"{mail}"\n'.replace("~", delimiter)
    assert read(text) == [("Wo ist mein Paket", mail, None), ("Wie kann ich zahlen", mail, None)]


def test_two_stray_quotes_in_a_tsv_file_merge_no_rows():
    assert read(f'a\tb\n"Go on\t{B}\nHe is 6 ft 2"\t{D}\n') == [('"Go on', B, None), ('He is 6 ft 2"', D, None)]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["ＹＥＳ", " no ", "True", "Different meaning", "not_paraphrase"], [1, 0, 1, 0, 0]),
        (["1", "", "?", "N/A", "unsure", "0"], [1, None, None, None, None, 0]),
        (["1", "0", "-1"], [1, 0, None]),
        (["-1", "-1"], [None, None]),
    ],
)
def test_labels_are_read_in_their_usual_spellings(cells, labels):
    assert [label for _, _, label in read(with_labels(*cells))] == labels


def test_a_slip_among_binary_labels_is_one_rejected_row_and_a_total_is_no_grade():
    assert read(with_labels(*"01" * 10, "11"))[-1] == (22, "the label '11' is neither yes nor no")
    assert read(with_labels(1, 1) + "Total;;2\n")[-1] == (4, "the second sentence is empty")


def test_grades_are_cut_where_the_user_says_and_are_kept():
    rows = list(opened(with_labels("4,2", "2.99", "3", name="score"), positive_from=3))
    assert [(row.label, row.extra["score"]) for row in rows] == [(1, "4,2"), (0, "2.99"), (1, "3")]
    assert [row.label for row in read_pairs(CASES / "graded-labels.csv", Choice(label="none"))] == [None] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_labels(*"0" * 600, *"3" * 600), "grades from 0 to 3.*positive_from="),
        (f"{A}\t{B}\t4.2\n{C}\t{D}\t0.5\n", "grades from 0.5 to 4.2"),
        (with_labels("1", "2", "2"), "grades from 1 to 2"),
        (with_labels("entailment", "neutral"), "'entailment', 'neutral', which are not yes or no"),
        (f"a,b,first pass,second pass\n{A},{B},1,0\n", "first pass, second pass may hold labels.*label="),
        (f"text1,text2,text3\n{A},{B},{C}\n", "three columns could hold the sentences"),
        (f"text\n{A}\n", "one column"),
        (f"text,annotator,label\n{A},w1,yes\n", "two columns of sentences were not found"),
        ("a,b\n", "a header but no rows"),
        (" \n\n", "empty"),
        ('[\n{"a": "x", "b": "y"}\n{"a"', "line 3 is not valid JSON"),
    ],
)
def test_what_is_unclear_is_refused_with_its_reason(text, message):
    with pytest.raises(InputError, match=f"^pairs.csv: .*{message}"):
        opened(text)


def test_columns_are_chosen_by_name_or_number():
    text = f"source,Draft text,final\n{C},{A},{B}\n"
    assert read(text, a="draft_text", b="3") == [(A, B, None)]
    assert read(f"x,y\n{A},{B}\n", a="y") == [(B, A, None)]
    with pytest.raises(InputError, match=r'no column "4".*source, Draft text, final'):
        opened(text, a="1", b="4")


def test_short_sentences_in_the_first_row_are_not_taken_for_a_header():
    assert len(read("reset my password\tforgot my password\nwhere is my order now\ttrack my parcel please\n")) == 2
    assert len(read("car,automobile\nshop,store\n")) == 2
    assert read("mine,theirs\nshop,store\n", header=True) == [("shop", "store", None)]


@pytest.mark.parametrize("header", ["answer,ground_truth", "Prediction,Gold", "left_word,right_word", "word,synonym"])
def test_a_header_above_single_words_is_no_pair(header):
    assert read(f"{header}\nParis,Paris\ncar,automobile\n") == [("Paris", "Paris", None), ("car", "automobile", None)]


@pytest.mark.parametrize("groups", ["Ticket,,Customer", "Ticket,Ticket,Customer", ",Details,"])
def test_a_row_of_group_names_above_the_header_is_a_title(groups):
    listed = read_sentences(Upload("list.csv", f"{groups}\nNumber,Subject,Town\n1,{A},Oslo\n2,{C},Rome\n".encode()))
    assert (listed.columns, listed.sentences) == (["Subject"], {3: A, 4: C})


def test_a_title_is_not_taken_for_the_header_of_a_table_that_has_none():
    assert read(f"Sentences,,\n{A},{B},1\n{C},{D},0\n") == [(1, "the second sentence is empty"), *LABELLED]


def test_a_second_row_of_the_header_is_named():
    file = opened(f"a,b,label\nold text,new text,yes or no\n{A},{B},1\n{C},{D},0\n", label="none")
    assert file.notes == ["Line 2 was read as data. If it is a second row of the header, remove it."]


def test_a_short_first_row_under_a_header_with_an_index_is_data():
    assert read(f",old,new\nx,Shut,Closed\ny,{A},{B}\nz,{C},{D}\n") == [("Shut", "Closed", None), *UNLABELLED]


def test_a_first_row_that_may_be_a_header_is_never_read_without_a_word():
    assert "If it names the columns" in opened("mine,theirs\ncar,automobile\n").notes[0]
    assert "If it names the columns" in opened("Old wording,New wording\n").notes[0]
    assert opened("mine,theirs\ncar,automobile\n", header=False).notes == []


@pytest.mark.parametrize("labels", [("Equivalent", "Distinct"), ("No", "Repeat"), (*["same"] * 30, "other")])
def test_an_unknown_label_beside_a_single_known_one_is_asked_about(labels):
    with pytest.raises(InputError, match=f"'{labels[-1]}' is not yes or no.*same="):
        opened(with_labels(*labels))


def test_an_index_or_a_models_verdict_is_not_a_label():
    assert read(f",a,b\n0,{A},{B}\n1,{C},{D}\n") == UNLABELLED
    assert read(f"a,b,score,paraphrase\n{A},{B},0.9,1\n{C},{D},0.1,0\n") == UNLABELLED


def test_workbook_cells_read_as_they_are_shown_with_the_sheets_row_numbers():
    rows = [[], [None, "Review"], [None, "a", "b", "label"], [None, 2024, datetime.date(2024, 3, 1), True]]
    file = opened(workbook(Pairs=[*rows, [None, 2.5, "00123", 0]]))
    assert [(row.line, *row.pair, row.label) for row in file] == [(4, "2024", "2024-03-01", 1), (5, "2.5", "00123", 0)]


def test_a_short_page_of_remarks_is_not_taken_for_the_list():
    data = workbook(About=[["Exported in March."]], Tickets=[["id", "question"], [1, A], [2, B]])
    listed = read_sentences(Upload("list.xlsx", data))
    assert (listed.sentences, listed.notes) == ({2: A, 3: B}, ['The sheet "Tickets" was read.'])


def test_the_only_sheet_with_pairs_is_read_and_two_are_not_guessed_between():
    pairs = [["a", "b", "label"], *LABELLED]
    assert read(workbook(Notes=[["Read this first."]], Empty=[], Pairs=pairs)) == LABELLED
    both = workbook(May=pairs[:2], June=pairs)
    assert read(both, sheet="june") == LABELLED
    with pytest.raises(InputError, match=r"\(May, June\). Choose one with sheet="):
        opened(both)


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("list.txt", 'Yes, please\n\n"No," he said\n', {1: "Yes, please", 3: '"No," he said'}),
        ("list.txt", "Refund\nWhere is my order now\n", {1: "Refund", 2: "Where is my order now"}),
        ("list.csv", 'question\nYes, please\n"No, thanks"\n', {2: "Yes, please", 3: "No, thanks"}),
        ("list.csv", "Yes, please\nNo, thanks\nWell, fine\n", {1: "Yes, please", 2: "No, thanks", 3: "Well, fine"}),
        ("list.csv", f"id,status,subject\n1,open,{A}\n2,closed,{B}\n", {2: A, 3: B}),
        ("list.csv", f'Nr, Subject, Town\n1, "Yes, please", Oslo\n2, {A}, Rome\n', {2: "Yes, please", 3: A}),
        ("list.csv", f",question\n0,{A}\n1,{B}\n", {2: A, 3: B}),
        ("list.csv", f"Nr,Subject,Kind,Via\n1,{A},bug,phone\n2,{B},question,message\n", {2: A, 3: B}),
        ("list.json", json.dumps([A, B]), {1: A, 2: B}),
    ],
)
def test_a_list_is_a_sentence_a_line_or_a_tables_one_text_column(name, text, lines):
    assert read_sentences(Upload(name, text.encode())).sentences == lines


def test_several_columns_make_one_text():
    listed = read_sentences(
        Upload("list.csv", b"title,body\nRefund,Where is it?\nParcel,\n,\n"), Choice(columns=("1", "body"))
    )
    assert listed.sentences == {2: "Refund\nWhere is it?", 3: "Parcel"}
    assert (listed.columns, listed.parts[3]) == (["title", "body"], ("Parcel", ""))


@pytest.mark.parametrize("missing", [pd.NA, pd.NaT, None, float("nan")])
@pytest.mark.parametrize("shape", [list, pd.Series, lambda texts: [{"text": text} for text in texts], pd.DataFrame])
def test_a_missing_value_is_empty(shape, missing):
    listed = read_sentences(shape([A, missing]))
    assert (listed.sentences, listed.rejected) == ({1: A}, [(2, "the row is empty")])


def test_a_series_keeps_its_name_and_whole_numbers_stay_exact():
    assert read_sentences(pd.Series([A], name="subject")).columns == ["subject"]
    frame = pd.DataFrame({"text": [A, B], "id": pd.array([2**53 + 1, None], "Int64")})
    assert [row.cells for row in read_sentences(frame).table.whole_rows()] == [[A, 2**53 + 1], [B, None]]


def test_a_frames_repeated_name_or_a_column_given_as_a_number_is_an_input_error():
    with pytest.raises(InputError, match='more than one of its columns is named "text"'):
        read_pairs(pd.DataFrame([[A, B]], columns=["text", "text"]))
    with pytest.raises(InputError, match="by its name"):
        Choice(columns=(0,))
