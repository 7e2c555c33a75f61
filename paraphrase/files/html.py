"""A web page as Markdown: its words, structure and links, without its styling."""

import hashlib
import re
import warnings

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from markdownify import MarkdownConverter

from paraphrase.errors import InputError

MAX_TAGS = 400_000
MOST_SPANNED = 100  # rows or columns

_STRUCK = re.compile(r"text-decoration[^;]*line-through", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*|]|~(?=~)|<(?=[\w/!])|\](?=[(:])|&(?=#?\w+;)|(?<!_)_{1,2}(?!_)|^\s*[#>]")
_BLOCKS = ["address", "aside", "center", "dd", "details", "dt", "fieldset", "figure", "footer", "form", "header"]
_BLOCKS += ["legend", "main", "nav", "option", "summary", "textarea", "title"]


def read_html(html: str) -> str:
    if html.count("<") > MAX_TAGS:
        raise InputError(f"it has more than {MAX_TAGS:,} tags, which is the limit. Compare it in parts.")
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "html5lib")  # which, like a browser, closes the tags that a page leaves open
    for tag in page.find_all(["style", "script", "template"]):
        tag.decompose()
    for tag in page.find_all(["del", "s", "strike"]) + page.find_all(style=_STRUCK):
        tag.clear()  # struck text is dropped text
    for tag in page.find_all(["b", "strong", "i", "em"]):
        tag.name = "span"
    for tag in page.find_all(_BLOCKS):
        tag.name = "div"
    try:
        # Wrapping at no width joins the lines of the page's source.
        converter = _Converter(heading_style="atx", bullets="-", wrap=True, wrap_width=None)
        return converter.convert_soup(page).strip() + "\n"
    except RecursionError:
        raise InputError("its tags are nested too deeply to be read. Save it as plain text.") from None


def picture_name(data: bytes) -> str:
    """Stands for a picture that is inside the file, so that another picture in its place is noticed."""
    return f"picture-{hashlib.blake2b(data, digest_size=4).hexdigest()}"


def escaped(text: str) -> str:
    """Only what could be taken for Markdown, so that the text stays easy to read."""
    return _MARKUP.sub(lambda marks: re.sub(r"\S", r"\\\g<0>", marks[0]), text).replace("\xa0", " ")


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escaped(text)

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """10⁶ is not 106."""
        return f"^{text.strip()}" if re.match(r"\s*[-−–+]?\d", text) else text

    def convert_input(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.get("type") in ("checkbox", "radio"):
            return "[x] " if el.has_attr("checked") else "[ ] "
        return "" if el.get("type") == "hidden" else f" {escaped(str(el.get('value', '')))} "

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not (text.strip() and el.get("href")) or "_noformat" in parent_tags:
            return text
        before, after = text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
        if "\n\n" in text.strip():  # a link around whole paragraphs, which Markdown cannot write
            return f"{text}[(link)]({_target(el['href'])})\n\n"
        return f"{before}[{text.strip()}]({_target(el['href'])}){after}"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        alt = escaped(" ".join(str(el.get("alt", "")).split()))
        return f"![{alt}]({_target(el.get('src', ''))})"

    def process_tag(self, node: Tag, parent_tags: set[str] | None = None) -> str:
        if node.name != "table" or _is_layout(node):
            return str(super().process_tag(node, parent_tags))  # type: ignore[misc]
        grid = _grid(node)
        width = max(max(row, default=0) for row in grid) + 1
        rows = [[self._one_line(row[column]) if column in row else "" for column in range(width)] for row in grid]
        rows.insert(1, ["---"] * width)
        outside_cells = (text for text in node.strings if not text.find_parent(["td", "th"]))  # such as a caption
        caption = escaped(" ".join("".join(outside_cells).split()))
        return f"\n\n{caption}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"

    def _one_line(self, cell: Tag) -> str:
        text = " ".join(self.process_tag(cell, {"_inline"}).split())
        return re.sub(r"(?<!\\)\|", r"\\|", text)  # in code, which is otherwise not escaped

    # What is left of these lays the page out.
    convert_table = convert_tr = convert_td = convert_th = MarkdownConverter.convert_div  # type: ignore[attr-defined]


def _target(address: object) -> str:
    text = str(address).strip()
    return (
        picture_name(text.encode())
        if text.startswith("data:")
        else re.sub(r"[\s()|<>]", lambda found: f"%{ord(found[0]):02X}", text)
    )


def _is_layout(table: Tag) -> bool:
    """Whether a table only arranges the page."""
    has_columns = any(len(row.find_all(["td", "th"], recursive=False)) > 1 for row in table.find_all("tr"))
    holds_sections = table.find(["table", "h1", "h2", "h3", "pre"]) is not None
    return table.get("role") == "presentation" or not has_columns or holds_sections


def _grid(table: Tag) -> list[dict[int, Tag]]:
    """Each row's cells by column. Markdown cannot merge cells, so a merged one stands in each place that it covers."""
    rows = table.find_all("tr")
    grid: list[dict[int, Tag]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.find_all(["td", "th"], recursive=False):
            while column in grid[number]:
                column += 1
            height, width = _spanned(cell, "rowspan"), _spanned(cell, "colspan")
            for covered in grid[number : number + height]:
                covered |= dict.fromkeys(range(column, column + width), cell)
    return grid


def _spanned(cell: Tag, attribute: str) -> int:
    count = str(cell.get(attribute, ""))
    return min(max(int(count), 1), MOST_SPANNED) if count.isdecimal() else 1
