"""Word, HTML and PDF give the sentences that the same document has in Markdown."""

import textwrap

import pytest

from paraphrase.documents.sentences import split
from paraphrase.errors import InputError
from paraphrase.files.document import read_document
from paraphrase.files.table import Upload
from tests.documents.fakes import diff
from tests.documents.samples import deleted, inserted, paragraph, pdf_file, run, table, word_file

MARKDOWN = "# Fees\n\nThe fee is £80. It is due in May.\n\n| Plan | SSO |\n|-|-|\n| Free | |\n| Team | ✓ |\n"


def read(data, name="file"):
    return read_document(Upload(name, data.encode() if isinstance(data, str) else data))


def texts(data, name="file"):
    return [sentence.text for sentence in split(read(data, name))]


def is_identical(a, b):
    return all(piece.status == "identical" for piece in diff(a, b).pieces)


def test_a_word_file_is_read_with_its_changes_accepted():
    file = word_file(
        paragraph("Fees", style="Heading1"),
        paragraph("The fee is ", deleted("£60"), inserted("£80"), ". It is ", run("due ", "<w:b/>"), "in May."),
        table(["Plan", "SSO"], ["Free", ""], ["Team", "✓"]),
    )
    assert read(file).startswith("# Fees\n") and is_identical(read(file), MARKDOWN)


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (run("not ", "<w:strike/>"), "It is free."),
        (run("not ", "<w:dstrike/>"), "It is free."),
        (f'<w:fldSimple w:instr="DOCPROPERTY x">{run("never ")}</w:fldSimple>', "It is never free."),
        ("<m:oMath><m:r><m:t>x=2 </m:t></m:r></m:oMath>", "It is x=2 free."),
        (run("10") + run("6", '<w:vertAlign w:val="superscript"/>') + run(" "), "It is 10^6 free."),
        (run("*a* &lt;b&gt; [c](d) ~~e~~ | \\ _f_ "), "It is *a* <b> [c](d) ~~e~~ | \\ _f_ free."),
    ],
)
def test_no_part_of_a_word_paragraph_is_misread(part, expected):
    assert texts(word_file(paragraph("It is ", part, "free."))) == [expected]


def test_a_footer_is_read_without_its_page_number():
    footer = paragraph("Prices exclude VAT &amp; duty. ", f'<w:fldSimple w:instr="PAGE">{run("7")}</w:fldSimple>')
    assert texts(word_file(paragraph("It is free."), footer=footer)) == ["Prices exclude VAT & duty.", "It is free."]


@pytest.mark.parametrize(
    "html",
    [
        "<h1>Fees</h1><p>The fee is £80. It is due in May.<table><tr><th>Plan<th>SSO<tr><td>Free<td><tr><td>Team<td>✓",
        """<!DOCTYPE html><style>p { color: red }</style><script>track("fees")</script><!-- draft -->
        <table role="presentation"><tr><td></td><td><h2 class="big">Fees</h2>
        <div style="margin: 0">The <b>fee </b>is&nbsp;&pound;80.
          It is <span style="text-decoration: line-through">not</span> due in <i>May</i>.</div>
        <table><thead><tr><td>SSO</td><td>Plan</td></tr></thead>
        <tr><td><p>&#10003;</p></td><td>Team</td></tr><tr><td>&nbsp;</td><td>Free</td></tr></table></td></tr></table>""",
    ],
)
def test_a_pages_styling_is_no_change(html):
    assert is_identical(read(html, "page.html"), MARKDOWN)


def test_a_merged_cell_counts_in_each_row_that_it_covers():
    html = "<table><caption>Plans</caption><tr><th>Plan<th>SSO<tr><td>Free<td rowspan=2>No<tr><td>Team</table>"
    assert texts(html, "page.htm") == ["Plans", "Plan | SSO", "Free | No", "Team | No"]


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/terms (v{})">Terms</a>',
        '<a href="/v{}"><h2>Terms</h2><p>Read them.</p></a>',
        '<table><tr><th>Plan<th>SSO<tr><td>Free<td><img src="tick{}.png"></table>',
        '<img src="data:image/png;base64,AAA{}">',
        "<pre>chmod 60{} key</pre>",
        '<input value="{}0 copies">',
        "<title>Terms, version {}</title>",
    ],
)
def test_what_a_page_shows_or_links_to_is_compared(html):
    assert diff(*(read(f"<html>{html.format(digit)}<p>The end.") for digit in (1, 2))).outcome == "different"


PROSE = [
    "The Tenant shall pay the rent to Harlow Estates on the first day of each month.",
    "A deposit is held by The Deposit Service until the tenancy ends and the keys are returned.",
    "Pets need consent.",
]


@pytest.mark.parametrize("width", [40, 55, 70])
def test_a_pdfs_lines_and_pages_end_no_sentence(width):
    first, *rest = textwrap.wrap(" ".join(PROSE), width)
    pages = ["Lease of flat 4", "", "Rent", "", first, "", "Page 1 of 2"], ["Lease of flat 4", "", *rest, "", "2"]
    assert texts(pdf_file(*pages)) == ["Lease of flat 4", "Rent", *PROSE]


def test_a_pdfs_signs_are_not_markdown_and_a_number_within_a_sentence_opens_no_item():
    lines = ["Stay if \\(a\\) the rent is ~~not~~ paid in full, and", "\\(b\\) the rooms are *clean*."]
    assert texts(pdf_file(lines)) == ["Stay if (a) the rent is ~~not~~ paid in full, and (b) the rooms are *clean*."]


def test_page_numbers_may_follow_a_cover_and_a_figure_at_the_foot_of_one_page_stays():
    assert texts(pdf_file(["Lease."], ["Pay.", "", "1"], ["Stay.", "", "2"])) == ["Lease.", "Pay.", "Stay."]
    assert texts(pdf_file(["Lease."], ["The total is:", "", "2"])) == ["Lease.", "The total is:", "2"]


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("/FT /Tx /T (Rent) /V (850 pounds)", "Rent: 850 pounds"),
        ("/FT /Btn /T (Pets) /V /Off /AS /Off /AP << /N << /Yes 3 0 R >> >>", "[ ] Pets"),
        ("/FT /Btn /T (Pets) /V /Yes /AS /Yes /AP << /N << /Yes 3 0 R >> >>", "[x] Pets"),
    ],
)
def test_a_pdf_forms_fields_are_read_by_name(field, expected):
    assert expected in texts(pdf_file(["Lease."], field=field))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf_file([]), "this PDF has no text"),
        (b"%PDF-1.7", "damaged PDF"),
        (word_file(paragraph("Hello"))[:-40], "damaged Word file"),
        (word_file("<w:p>"), "damaged Word file"),
        (word_file(" " * 21 * 2**20), "unpacks to more"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (b"{\\rtf1 Hello}", "an RTF file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "not text"),
        ("<html>" + "<div>" * 2_000, "nested too deeply"),
        ("x" * 500_001, "500,001 characters and the limit is 500,000"),
    ],
    ids=lambda value: value if len(value) < 50 and isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_name_and_the_cause(data, cause):
    with pytest.raises(InputError, match=f"^bad: .*{cause}"):
        read(data, "bad")
