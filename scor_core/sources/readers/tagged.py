"""Cutting files of tagged lines into records, so that a parser sees one at a time and stray lines harm none."""

import re
from collections.abc import Iterator

from scor_core.sources import limits
from scor_core.sources.source_file import SourceFile

_TAG = re.compile(r"[A-Z][A-Z0-9]{1,3}[ -]")


def blocks(file: SourceFile, first_tag: str, last_tag: str = "") -> Iterator[list[str]]:
    """The lines of each record, without the empty ones. They end with the last tag even where the file lacks it."""
    ending = [last_tag] if last_tag else []
    block: list[str] = []
    field = 0
    for line in file.lines():
        field = len(line) if _TAG.match(line) else field + len(line.strip())
        # The parsers take quadratic time to join a field's lines, and one this long is rejected whatever follows.
        if field - len(line) > 2 * limits.ABSTRACT_CHARACTERS and line.rstrip() not in ending:
            continue
        if block and (line.startswith(first_tag) or line.rstrip() in ending):
            yield block + ending
            block = []
        if (block or line.startswith(first_tag)) and not line.isspace():
            block.append(line)
    if block:
        yield block + ending
