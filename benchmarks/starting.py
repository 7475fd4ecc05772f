"""A newcomer's first two commands."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, warm_seconds, within
from benchmarks.programs import output_of, timed


def figures(folder: Path) -> Iterator[Figure]:
    yield within(0.3, "scor --help", warm_seconds(lambda: output_of("scor", "--help")))
    yield within(180, "scor demo", timed("scor", "demo", "--work", folder / "demo"))
