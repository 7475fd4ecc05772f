"""Writing to a path that the user names. What is there stays, unless they say otherwise."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from scor_core.cli.output import say, write_csv
from scor_core.errors import ScorError

if TYPE_CHECKING:
    import pyarrow as pa


def write_table(rows: "pa.Table", to: Path, overwrite: bool) -> None:
    """Writes a CSV file that is safe in a spreadsheet, or a Parquet file."""
    import pyarrow.parquet as pq

    is_parquet = format_of(to, ".csv", ".parquet") == ".parquet"
    with drafting(to, overwrite) as draft:
        if is_parquet:
            pq.write_table(rows, draft)
        else:
            with draft.open("w", encoding="utf-8-sig", newline="") as file:
                write_csv(file, rows.column_names, rows.to_pylist())
    say(f"Wrote {len(rows):,} rows to {to}.", aside=True)


@contextmanager
def drafting(to: Path, overwrite: bool) -> Iterator[Path]:
    """A draft that takes the place of one of the user's files once it is whole."""
    from scor_core.stores import replacing

    if to.exists() and not overwrite:
        raise ScorError(f"{to} exists, and may hold your edits. Choose another path, or add --overwrite.")
    try:
        with replacing(to) as draft:
            yield draft
    except OSError as error:
        raise ScorError(f"{to} cannot be written: {error.strerror or error}.") from None


def format_of(to: Path, *suffixes: str) -> str:
    if to.suffix.lower() not in suffixes:
        raise ScorError(f"{to} names no format that scor writes. End it in {' or '.join(suffixes)}.")
    return to.suffix.lower()
