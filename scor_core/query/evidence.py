"""What the papers say of pairs: those that name both concepts, and the concepts that bridge the two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scor_core.features.pairs import pair_keys
from scor_core.query.folding import folding_of
from scor_core.query.links import paper_link
from scor_core.query.literature import Literature
from scor_core.query.outlook import Outlook
from scor_core.query.quotes import quote

Pair = tuple[str, str]
"""Two concepts, by any of their names."""

BRIDGES_WEIGHED = 12
"""For each bridge that is shown, since most of the strongest are variants of the pair's own concepts."""

CHANCE_PAPERS = 50
"""Added to a bridge's papers, so that a rare concept which met each side once does not lead."""

_PAIR = [("concept_a", pa.string()), ("concept_b", pa.string())]
_TEXTS = ("title", "link", "quote", "head", "type", "tail")
_PAPERS = pa.schema(
    [*_PAIR, ("paper_id", pa.string()), ("known_from", pa.date32()), *((name, pa.string()) for name in _TEXTS)]
)
_BRIDGES = pa.schema([*_PAIR, ("bridge", pa.string()), ("papers_with_a", pa.int64()), ("papers_with_b", pa.int64())])


def joint_papers(
    outlook: Outlook, pairs: Sequence[Pair], limit: int | Sequence[int] = 5, *, in_window: bool = False
) -> pa.Table:
    """Up to `limit` papers (one number, or one for each pair) that name both concepts, with a quotation and a link.

    Those that state a relation come first, oldest first, and have its `head`, `type` and `tail`. The others follow,
    newest first.
    """
    names, literature = outlook.names, outlook.sequel if in_window else outlook.literature
    limits = [limit] * len(pairs) if isinstance(limit, int) else limit
    rows = [
        {"concept_a": names[a], "concept_b": names[b], "ends": (a, b), **paper}
        for (a, b), most in zip((map(names.find, pair) for pair in pairs), limits, strict=True)
        for paper in _papers_of(literature, a, b, most)
    ]
    ids = pa.array([row["paper_id"] for row in rows], pa.string())
    numbers = pc.index_in(ids, literature.papers["paper_id"].combine_chunks()).to_numpy()
    spans = _stated_spans(outlook, [row for row in rows if "type" in row])
    titles, abstracts = (literature.texts(column, numbers) for column in ("title", "abstract"))
    for row, title, abstract in zip(rows, titles, abstracts, strict=True):
        stated = tuple(row.get(part) for part in ("paper_id", "head", "type", "tail"))
        row["quote"] = spans.get(stated) or quote(abstract, *map(names.forms, row["ends"]))
        row |= {"title": title, "link": paper_link(row["paper_id"])}
        row |= {end: names[row[end]] for end in ("head", "tail") if end in row}
    return pa.Table.from_pylist(rows, _PAPERS)


def bridges(outlook: Outlook, pairs: Sequence[Pair], limit: int = 5) -> pa.Table:
    """Up to `limit` concepts for each pair that papers name with the one and with the other, strongest first.

    `joint_papers` of (concept_a, bridge) and (bridge, concept_b) gives the quotations behind a bridge.
    """
    names, literature, folding, rows = outlook.names, outlook.literature, folding_of(outlook), []
    for a, b in (map(names.find, pair) for pair in pairs):
        with_a, with_b = (literature.concepts[literature.naming(end)].sum(axis=0) for end in (a, b))
        shared = np.setdiff1d(np.flatnonzero(with_a * with_b), [a, b], assume_unique=True)
        # Two-hop paths, with each middle discounted by its papers so that the field's commonplaces do not lead.
        strength = with_a[shared] * with_b[shared] / (names.papers[shared] + CHANCE_PAPERS)
        strongest = shared[np.argsort(-strength, kind="stable")[: BRIDGES_WEIGHED * limit]]
        rows += [
            dict(zip(_BRIDGES.names, (names[a], names[b], names[w], with_a[w], with_b[w]), strict=True))
            for w in folding.distinct(strongest, beside=(a, b), limit=limit)
        ]
    return pa.Table.from_pylist(rows, _BRIDGES)


def _papers_of(literature: Literature, a: int, b: int, limit: int) -> list[dict[str, Any]]:
    statements = literature.statements
    stated = statements.filter(pc.equal(statements["key"], pair_keys(np.array([a]), np.array([b]))[0]))
    newest = literature.papers.select(["paper_id", "known_from"]).take(literature.naming_both(a, b)[::-1][: 2 * limit])
    papers: dict[str, dict[str, Any]] = {}
    for paper in stated.to_pylist() + newest.to_pylist():
        papers.setdefault(paper["paper_id"], paper)
    return list(papers.values())[:limit]


def _stated_spans(outlook: Outlook, rows: list[dict[str, Any]]) -> dict[tuple, str]:
    """The words in which these papers state their relations, by (paper_id, head, type, tail)."""
    if not rows:
        return {}
    concept_of = {form: end for row in rows for end in row["ends"] for form in outlook.names.forms(end)}
    wanted = pc.field("trusted") & pc.field("paper_id").isin([row["paper_id"] for row in rows])
    columns = ["paper_id", "head", "type", "tail", "evidence_span"]
    found = outlook.results.tables.read("relation_evidence", columns=columns, where=wanted).to_pylist()
    spans = {}
    for row in sorted(found, key=lambda row: row["evidence_span"]):
        ends = [concept_of.get(row[end], -1) for end in ("head", "tail")]
        head, tail = sorted(ends) if row["type"] == "combines" else ends
        spans[row["paper_id"], head, row["type"], tail] = " ".join(row["evidence_span"].split())
    return spans
