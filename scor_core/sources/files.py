"""From the paths and URLs that a user names to the files that are read."""

import errno
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyarrow.fs import FileType

from scor_core import stores
from scor_core.errors import ScorError

SUFFIXES = (
    *(".parquet", ".pq", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".tab", ".xlsx", ".xls"),
    *(".xml", ".nxml", ".atom", ".ris", ".bib", ".bibtex", ".nbib", ".medline", ".ciw", ".txt", ".gz"),
)
# Hidden files, Spark's markers, Office's lock files, and the notes that come with a data set.
_NOT_DATA = re.compile(r"[._]|~\$|(readme|licen[cs]e|manifest)(\.\w+)?$", re.IGNORECASE)


def source_files(sources: Sequence[str]) -> list[Path]:
    """Every file that the sources name or hold, once each and sorted. A Delta table counts as one file."""
    paths = sorted(path for source in sources for path in _files_of(source))
    return sorted({path.resolve(): path for path in paths}.values())


def is_delta_table(path: Path) -> bool:
    """Whether a path is the folder of a Delta table."""
    return stores.exists(path / "_delta_log")


def _files_of(source: str) -> list[Path]:
    if service := re.match(r"arxiv:|openalex:", source, re.IGNORECASE):
        raise ScorError(f"Only `scor run` downloads {service[0]} sources. Their pages then lie in DIR/harvest.")
    path = stores.path_of(source) if stores.is_url(source) else Path(source).expanduser().absolute()
    try:
        if not source or not stores.exists(path):
            raise ScorError(f"There is no file or folder {source!r}. Check the path.")
        files = [path] if stores.facts_of(path).is_file else list(_files_under(path))
    except OSError as error:
        raise ScorError(
            f"{source} cannot be read: {os.strerror(error.errno or errno.ENOTDIR)}. Name a regular file or a folder."
        ) from None
    if not files:
        raise ScorError(f"The folder {source} holds no file of records. Their names end in {', '.join(SUFFIXES)}.")
    return [stores.fetch(file) for file in files]


def _files_under(folder: Path) -> Iterator[Path]:
    if is_delta_table(folder):
        yield folder
        return
    for path, facts in stores.entries(folder).items():
        if _NOT_DATA.match(path.name):
            continue
        # A work folder may lie among its sources.
        if facts.type == FileType.Directory and not stores.exists(path / "scor.json"):
            yield from _files_under(path)
        elif facts.is_file and path.suffix.lower() in SUFFIXES:
            yield path
