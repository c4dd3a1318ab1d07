"""Markdown tables. In a page, the table called `name` follows the line `<!-- name -->`."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PERFORMANCE = ROOT / "docs/performance.md"

# A row's cells, by the titles of their columns.
Record = dict[str, str]


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def header(*titles: str) -> str:
    return row(*titles) + "\n|" + "---|" * len(titles)


def table_called(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=<!-- {name} -->\n)(?:\|.*\n)*")


def read_table(page: Path, name: str) -> list[Record]:
    [table] = table_called(name).findall(page.read_text())
    titles, _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
    return [dict(zip(titles, cells, strict=True)) for cells in rows]


def write_table(page: Path, name: str, table: str) -> None:
    page.write_text(table_called(name).sub(f"{table}\n", page.read_text(), count=1))
