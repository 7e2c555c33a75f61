"""Time reading a list and giving it back without a fifth of its rows, in each format. No model runs."""

import argparse
import datetime
import io
import time

import xlsxwriter

from paraphrase.files.columns import Choice
from paraphrase.files.output import Output, OutputRow
from paraphrase.files.reader import read_sentences
from paraphrase.files.table import Upload
from paraphrase.files.writer import FORMATS

COLUMNS: dict[str, type] = {"id": int, "question": str, "asked": object, "votes": int}


def with_formulas(rows: list[list[object]]) -> bytes:
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [*COLUMNS, "double"])
        for n, row in enumerate(rows, 1):
            sheet.write_row(n, 0, [*row, f"=D{n + 1}*2"])
    return buffer.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    day = datetime.date(2024, 3, 1)
    rows: list[list[object]] = [[n, f"Where is parcel {n}?", day, n % 50] for n in range(parser.parse_args().rows)]
    files = {name: format.to_bytes(COLUMNS, rows) for name, format in FORMATS.items()}
    print("| Format | Reading | Writing |\n|---|---|---|")
    for name, data in (files | {"xlsx, a formula in each row": with_formulas(rows)}).items():
        start = time.process_time()
        listed = read_sentences(Upload(f"list.{name}", data), Choice(columns=("question",)))
        read = time.process_time()
        kept = [OutputRow(line) for line in listed.sentences if line % 5]
        Output(listed.table, kept).to_bytes(FORMATS[listed.table.format])
        print(f"| {name} | {read - start:.1f} s | {time.process_time() - read:.1f} s |")


if __name__ == "__main__":
    main()
