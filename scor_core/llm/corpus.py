"""The LLM stages' tables, without Spark."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from scor_core.concepts.reading import Definition, Mention, Reading
from scor_core.relations.evidence import Paper
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.tables import Tables

_TEXT = pa.string()
_SCHEMAS = {
    "llm_phrases": pa.schema({"paper_id": _TEXT, "phrases": pa.list_(_TEXT)}),
    "llm_verdicts": pa.schema(
        dict.fromkeys(("paper_id", "reason", "head", "tail", "type", "evidence_span", "provenance"), _TEXT)
        | {"confidence": pa.float64(), "trusted": pa.bool_()}
    ),
}


def read_papers(work: WorkFolder, ids: Sequence[str]) -> Iterator[tuple[str, date, Paper]]:
    """The id, the day, and what relations are read from, for each of these papers."""
    abstracts = {row["paper_id"]: row["abstract"] for row in _rows(work, "papers", ids)}
    full_texts = {row["paper_id"]: row["full_text"] for row in _rows(work, "full_texts", ids)}
    for row in _rows(work, "readings", ids):
        paper_id = row["paper_id"]
        reading = Reading(
            [Mention(**one) for one in row["mentions"]], [Definition(**one) for one in row["definitions"]]
        )
        yield paper_id, row["known_from"], Paper(abstracts[paper_id], reading, full_texts.get(paper_id))


def write_rows(work: WorkFolder, name: str, rows: list[dict[str, Any]]) -> None:
    """Replaces the rows of one of the LLM stages' tables."""
    Tables(work).write(name, pa.Table.from_pylist(rows, _SCHEMAS[name]))


def _rows(work: WorkFolder, name: str, ids: Sequence[str]) -> Iterator[dict[str, Any]]:
    wanted = pc.field("paper_id").isin(pa.array(ids, _TEXT))
    for batch in Tables(work).read(name, where=wanted).to_batches(1000):
        yield from batch.to_pylist()
