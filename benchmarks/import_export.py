"""Seconds and peak memory to import and export, as whole commands: python -m benchmarks.import_export [PAIRS...]"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.commands import measure
from paraphrase.files.writer import FORMATS, Columns, Rows

SIZES = (10_000, 100_000)


def pairs(count: int) -> tuple[Columns, Rows]:
    a = "The council said on Tuesday that {} homes near the river would be rebuilt before the end of next year."
    b = "By the end of next year, {} riverside houses will have been built again, according to the council."
    rows = ((f"row-{n}", a.format(n), b.format(n), n % 2) for n in range(count))
    return {"id": str, "sentence1": str, "sentence2": str, "label": int}, rows


def write(format: str, path: Path, count: int) -> None:
    FORMATS[format].to_file(path, *pairs(count))


def main() -> None:
    print("| Pairs | Format | File | import | export |\n|---|---|---|---|---|")
    for count in map(int, sys.argv[1:] or SIZES):
        for format in FORMATS:
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as writer:
                home, source = Path(folder), Path(folder) / f"pairs.{format}"
                writer.submit(write, format, source, count).result()  # a child inherits its parent's peak memory
                imported = measure(home, "import", source, "--project", "p")
                exported = measure(home, "export", "--project", "p", "--output", home / f"export.{format}")
                print(f"| {count:,} | {format} | {source.stat().st_size / 2**20:.1f} MB | {imported} | {exported} |")


if __name__ == "__main__":
    main()
