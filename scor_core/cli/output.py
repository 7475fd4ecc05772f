"""Writing results for a terminal, a program or a spreadsheet. In each, text from papers stays text."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

from scor_core.query.wording import printable

_FORMULA = re.compile(r"\s*[=+\-@]")


def say(text: str = "", *, style: str = "", aside: bool = False) -> None:
    """Prints a line of prose; with `aside`, on standard error."""
    from rich.console import Console
    from rich.text import Text

    Console(stderr=aside).print(Text(printable(text), style), soft_wrap=True)


def print_json(rows: Iterable[Mapping[str, Any]]) -> None:
    """Prints JSON Lines, with dates as YYYY-MM-DD."""
    for row in rows:
        print(json.dumps(row, default=str))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """Prints a table whose first `left` columns are text, and the others numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table, console = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False), Console()
    for at, heading in enumerate(headings):
        table.add_column(heading, justify="left" if at < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    if not console.is_terminal:
        console.width = 10_000  # a file or a pipe gets whole rows
    console.print(table)


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Writes CSV in which no text can be taken for a formula: such a cell gets an apostrophe in front."""
    writer = csv.DictWriter(file, columns)
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _inert(value) for name, value in row.items()})


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
