"""A workbook that loses rows or gains columns is otherwise what it was. XlsxWriter saves as Excel does."""

import datetime
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter
from PIL import Image

from paraphrase.files.columns import Choice
from paraphrase.files.formulas import RowMoves
from paraphrase.files.output import Output, OutputRow
from paraphrase.files.reader import read_sentences
from paraphrase.files.table import Upload
from paraphrase.files.writer import FORMATS
from tests.support import CASES

QUESTIONS = ["Where is my parcel?", "where is my parcel?", "How do I pay?", "Do you ship to Norway?"]  # rows 4 to 7
HEADER = ["question", "votes", "double", "ticket", "asked", "team"]


def tickets(decorate=lambda book, sheet: None):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet("Open tickets")
        bold, code, day = map(book.add_format, ({"bold": True}, {"num_format": "000000"}, {"num_format": "dd/mm/yy"}))
        sheet.merge_range("A1:F1", "Tickets of March", bold)
        sheet.write_row("A3", HEADER, bold)
        for n, question in enumerate(QUESTIONS, 1):
            sheet.write(f"A{n + 3}", question)
            sheet.write(f"B{n + 3}", n, code)
            sheet.write_formula(f"C{n + 3}", f"=B{n + 3}*2", None, 2 * n)
            sheet.write_url(f"D{n + 3}", f"https://example.com/t/{n}", None, f"T-{n}")
            sheet.write_datetime(f"E{n + 3}", datetime.datetime(2024, 3, n), day)
        decorate(book, sheet)
    return buffer.getvalue()


def table(data):
    return read_sentences(Upload("tickets.xlsx", data), Choice(columns=("question",))).table


def written(output, **options):
    data, notes = output.to_bytes(FORMATS["xlsx"])
    return openpyxl.load_workbook(io.BytesIO(data), **options), notes


def without(data, *removed, **options):
    source = table(data)
    return written(Output(source, [OutputRow(line) for line, _, _ in source.rows() if line not in removed]), **options)


def marked(data, name="keep"):
    source = table(data)
    return written(Output(source, [OutputRow(line, ["=yes"]) for line, _, _ in source.rows()], {name: str}))[0].active


def described(row):
    return [(c.value, c.data_type, c.number_format, c.font.b, c.hyperlink and c.hyperlink.target) for c in row]


@pytest.mark.parametrize("name", ["keep-formula.xlsx", "keep-types.xlsx", "keep-zeros.xlsx"])
def test_each_case_loses_its_repeated_row_and_nothing_else(name):
    before = [described(row) for row in openpyxl.load_workbook(CASES / name)["Data"]]
    book, notes = without((CASES / name).read_bytes(), 4)
    assert ([described(row) for row in book["Data"]], notes) == (before[:3] + before[4:], [])


def test_a_kept_row_moves_up_with_its_formats_link_comment_height_and_formula():
    def decorate(book, sheet):
        sheet.write_comment("A5", "Goes with its row")
        sheet.write_comment("A6", "Ask the bank")
        sheet.set_row(5, 45)
        sheet.set_column("A:A", 50)
        sheet.freeze_panes(3, 1)
        sheet.write_rich_string("F6", "Ask ", book.add_format({"bold": True}), "billing")

    book, notes = without(data := tickets(decorate), 5, rich_text=True)
    sheet, before = book["Open tickets"], openpyxl.load_workbook(io.BytesIO(data), rich_text=True).active
    before["C6"] = "=B5*2"
    assert [described(sheet[n]) for n in (1, 3, 4, 5)] == [described(before[n]) for n in (1, 3, 4, 6)]
    assert [(c.coordinate, c.comment.text) for c in sheet["A"] if c.comment] == [("A5", "Ask the bank")]
    assert (sheet.max_row, sheet.row_dimensions[5].height, sheet.freeze_panes, notes) == (6, 45, "B4", [])
    assert (str(sheet.merged_cells), int(sheet.column_dimensions["A"].width)) == ("A1:F1", 50)


def summarised(book, sheet):
    sheet.write_row("A8", ["Total"])
    sheet.write_formula("B8", "=SUM(B4:B7)", None, 10)
    sheet.write_formula("F6", "=B6-B5", None, 1)
    book.define_name("Votes", "='Open tickets'!$B$4:$B$7")
    book.define_name("Second", "='Open tickets'!$B$5")
    summary = book.add_worksheet("Summary")
    for cell, formula, value in [
        ("A1", "=SUM('Open tickets'!$B$4:$B$7)", 10),
        ("A2", "='Open tickets'!A7&\" in A7\"", "Do you ship to Norway? in A7"),
        ("A3", "='Open tickets'!A5", "where is my parcel?"),
        ("A4", "=Second+1", 3),
        ("A5", "=A7+SUM(Votes)", 10),
    ]:
        summary.write_formula(cell, formula, None, value)
    summary.write_array_formula("A6", "{=SUM('Open tickets'!B4:B7*2)}", None, 20)
    summary.write_url("B1", "internal:'Open tickets'!A7")
    book.add_worksheet("Rates").write_formula("A1", "=B1+1", None, 1)


def test_formulas_follow_their_rows_and_one_that_cannot_gives_its_value():
    book, notes = without(tickets(summarised), 5)
    sheet, summary = book["Open tickets"], book["Summary"]
    assert [sheet[cell].value for cell in ("B7", "C6", "F5")] == ["=SUM(B4:B6)", "=B6*2", 1]
    assert [cell.value for cell in summary["A"][:5]] == [
        "=SUM('Open tickets'!$B$4:$B$6)",
        "='Open tickets'!A6&\" in A7\"",
        "where is my parcel?",
        3,
        "=A7+SUM(Votes)",
    ]
    assert summary["A6"].value.text == "=SUM('Open tickets'!B4:B6*2)"
    assert summary["B1"].hyperlink.location == "'Open tickets'!A6"
    assert book.defined_names["Votes"].attr_text == "'Open tickets'!$B$4:$B$6"
    [note] = notes
    assert note.endswith("replaced by their values: Open tickets!F5, Summary!A3, Summary!A4.")


def test_a_formulas_stored_value_is_kept_unless_it_may_be_out_of_date():
    book, _ = without(tickets(summarised), 5, data_only=True)
    assert [cell.value for cell in book["Open tickets"]["C"][3:6]] == [2, 6, 8]
    assert [book["Open tickets"]["B7"].value, book["Summary"]["A1"].value, book["Rates"]["A1"].value] == [None, None, 1]
    assert without(tickets(summarised), data_only=True)[0]["Summary"]["A1"].value == 10


def test_a_broken_formula_with_no_stored_value_is_named():
    book = openpyxl.load_workbook(io.BytesIO(tickets(summarised)))
    book.save(saved := io.BytesIO())
    book, [note] = without(saved.getvalue(), 5)
    assert book["Open tickets"]["F5"].value == "=B5-#REF!" and "no stored value: Open tickets!F5" in note


@pytest.mark.parametrize(
    ("formula", "adjusted"),
    [
        ("=SUM(B3:B9)", "=SUM(B3:B7)"),
        ("=SUM($B$2:B4)", "=SUM($B$2:B2)"),
        ("=SUM(B:B)+SUM(5:6)", "=SUM(B:B)+SUM(3:4)"),
        ("=COUNTA(A2:A1048576)", "=COUNTA(A2:A1048576)"),
        ('=LOG10(B9) & "B9"', '=LOG10(B7) & "B9"'),
        ("=data!B9+Other!B9+[1]Data!B9", "=data!B7+Other!B9+[1]Data!B9"),
        ("=Table1[[#This Row],[Q3]]*Rate2024", "=Table1[[#This Row],[Q3]]*Rate2024"),
        ("=SUM(Other:Last!B9)", "=SUM(Other:Last!B9)"),
        ("=B3", None),
        ("=SUM(B3:B4)", None),
        ('=INDIRECT("B"&9)', None),
        ("=OFFSET(B2,7,0)", None),
        ("=SUM(First:Other!B9)", None),
    ],
)
def test_references_change_as_when_a_spreadsheet_deletes_rows_3_and_4(formula, adjusted):
    result = RowMoves("Data", ["First", "Data", "Other", "Last"], {3: 0, 4: 0}, None).adjust(formula, "Data")
    assert (None if result.is_broken else result.formula) == adjusted


def test_filters_rules_merges_charts_and_pictures_follow_their_rows():
    def decorate(book, sheet):
        sheet.autofilter("A3:F7")
        sheet.print_area("A1:F7")
        sheet.merge_range("F4:F6", "Shipping")
        red = book.add_format({"font_color": "red"})
        sheet.conditional_format("A4:A7", {"type": "formula", "criteria": "=$B4>$B$7", "format": red})
        sheet.data_validation("B4:B7", {"validate": "list", "source": "=$B$6:$B$7"})
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "='Open tickets'!$B$4:$B$7"})
        sheet.insert_chart("A10", chart)
        Image.new("RGB", (4, 4)).save(picture := io.BytesIO(), "png")
        sheet.insert_image("A30", "logo.png", {"image_data": picture})

    sheet = without(tickets(decorate), 4)[0].active
    [format], [check], [chart] = sheet.conditional_formatting, sheet.data_validations.dataValidation, sheet._charts
    assert (sheet.auto_filter.ref, sheet.print_area) == ("A3:F6", "'Open tickets'!$A$1:$F$6")
    assert (str(sheet.merged_cells), sheet["F4"].value) == ("A1:F1 F4:F5", "Shipping")
    assert (str(format.sqref), format.rules[0].formula) == ("A4:A6", ["$B4>$B$6"])
    assert format.rules[0].dxf.font.color.rgb == "FFFF0000"
    assert (str(check.sqref), check.formula1) == ("B4:B6", "$B$5:$B$6")
    assert (chart.series[0].val.numRef.f, chart.anchor._from.row) == ("'Open tickets'!$B$4:$B$6", 8)
    assert sheet._images[0].anchor._from.row == 28


DROP_DOWN = b"""<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"
 xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main"><x14:dataValidations count="1"
 xmlns:xm="http://schemas.microsoft.com/office/excel/2006/main"><x14:dataValidation type="list" allowBlank="1">
<x14:formula1><xm:f>Teams!$A$1:$A$9</xm:f></x14:formula1><xm:sqref>F4:F7</xm:sqref></x14:dataValidation>
</x14:dataValidations></ext></extLst></worksheet>"""


def test_a_drop_down_from_another_sheet_is_named_as_lost():
    source = zipfile.ZipFile(io.BytesIO(tickets(lambda book, sheet: book.add_worksheet("Teams"))))
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            part = source.read(name)
            archive.writestr(name, part.replace(b"</worksheet>", DROP_DOWN) if name.endswith("sheet1.xml") else part)
    assert "drop-downs" in without(saved.getvalue(), 5)[1][0]


def test_an_excel_table_shrinks_and_takes_in_the_added_columns():
    def decorate(book, sheet):
        columns = [{"header": name} for name in HEADER]
        columns[1]["total_function"] = "sum"
        sheet.add_table("A3:F8", {"name": "Tickets", "columns": columns, "total_row": True})

    shrunk = without(tickets(decorate), 5)[0].active
    assert (shrunk.tables["Tickets"].ref, shrunk.tables["Tickets"].autoFilter.ref) == ("A3:F7", "A3:F6")
    assert shrunk["B7"].value == "=SUBTOTAL(109,[votes])"
    sheet = marked(tickets(decorate), "votes")
    assert (sheet.tables["Tickets"].ref, sheet.tables["Tickets"].autoFilter.ref) == ("A3:G8", "A3:G7")
    assert sheet.tables["Tickets"].column_names == [cell.value for cell in sheet[3]] == [*HEADER, "votes (2)"]


def test_added_columns_stand_beside_the_table_inside_its_filter_and_are_text():
    sheet = marked(tickets(lambda book, sheet: sheet.autofilter("A3:F7")), "team")
    assert [cell.value for cell in sheet[3]][-2:] == ["team (2)", "team"] and sheet["G3"].font.b
    assert (sheet["G4"].value, sheet["G4"].data_type, sheet.auto_filter.ref) == ("=yes", "s", "A3:G7")


def test_a_sheet_without_a_header_gets_one_above_the_added_columns():
    book = openpyxl.Workbook()
    for n, question in enumerate(QUESTIONS[:2], 1):
        book.active.append([question, f"=LEN(A{n})"])
    book.save(saved := io.BytesIO())
    source = read_sentences(Upload("list.xlsx", saved.getvalue())).table
    sheet = written(Output(source, [OutputRow(1, [True]), OutputRow(2, [False])], {"keep": bool}))[0].active
    assert list(sheet.values) == [
        ("column 1", "column 2", "keep"),
        (QUESTIONS[0], "=LEN(A2)", True),
        (QUESTIONS[1], "=LEN(A3)", False),
    ]


def test_a_row_is_repeated_for_each_match_and_the_match_keeps_its_formats_and_links():
    source = table(tickets())
    rows = [OutputRow(4, [1], 6), OutputRow(4, [2], 7), OutputRow(5, [1]), OutputRow(6, [1], 4), OutputRow(7, [1], 4)]
    sheet = written(Output(source, rows, {"rank": int}, other=source))[0].active
    assert [cell.value for cell in sheet["C"][3:]] == [f"=B{row}*2" for row in range(4, 9)]
    assert [cell.hyperlink.target[-1] for cell in sheet["D"][3:]] == list("11234")
    assert [cell.value for cell in sheet[5]][6:] == [2, QUESTIONS[3], 4, 8, "T-4", datetime.datetime(2024, 3, 4), None]
    assert (sheet["I5"].number_format, sheet["K5"].hyperlink.target) == ("000000", "https://example.com/t/4")
    assert [cell.value for cell in sheet[6]][7:] == [None] * 6


def test_what_the_copy_cannot_hold_is_named():
    def decorate(book, sheet):
        sheet.add_sparkline("F4", {"range": "B4:C4"})
        sheet.insert_textbox("H2", "A note")

    [note] = without(tickets(decorate), 5)[1]
    assert "sparkline" in note and "text boxes" in note


def test_in_another_format_a_code_keeps_its_zeros_and_a_formula_without_a_value_its_text():
    def lines(name):
        source = table((CASES / name).read_bytes())
        return Output(source, [OutputRow(2)]).to_bytes(FORMATS["csv"])[0].decode().splitlines()

    assert lines("keep-zeros.xlsx")[1].endswith(",000041")
    assert "'=HYPERLINK(" in lines("keep-formula.xlsx")[1]
