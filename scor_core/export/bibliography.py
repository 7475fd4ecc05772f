"""The papers behind a forecast, as BibTeX."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote

import bibtexparser
import pyarrow.compute as pc
from bibtexparser.model import Entry, Field

from scor_core.query.explanation import explain
from scor_core.query.outlook import Outlook
from scor_core.query.wording import printable

_AS_TEXT = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_"}
    # BibTeX counts even an escaped brace, so one without its mate would swallow the entries that follow.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)


def papers_behind(outlook: Outlook, a: str, b: str, limit: int) -> list[dict[str, Any]]:
    """Those that `explain` quotes, each with the `date` by which it is cited."""
    explanation = explain(outlook, a, b, limit)
    rows = explanation.papers.to_pylist() + explanation.bridge_papers.to_pylist()
    if not rows:
        return []
    wanted = pc.field("paper_id").isin([row["paper_id"] for row in rows])
    dated = outlook.results.tables.read("papers", columns=["paper_id", "date"], where=wanted)
    dates = dict(zip(*dated.to_pydict().values(), strict=True))
    return [row | {"date": dates[row["paper_id"]]} for row in rows]


def bibliography(papers: Iterable[Mapping[str, Any]]) -> bibtexparser.Library:
    """One entry for each paper. Its `annote` holds what was quoted, and for which pair."""
    by_paper: dict[str, list[Mapping[str, Any]]] = {}
    for row in papers:
        by_paper.setdefault(row["paper_id"], []).append(row)
    library, uses = bibtexparser.Library(), Counter[str]()
    for paper_id, rows in by_paper.items():
        key = re.sub(r"[^a-z0-9.]+", "-", paper_id.lower())
        uses[key] += 1
        fields = [Field(name, value) for name, value in _fields(rows).items()]
        library.add(Entry("misc", f"scor:{key}" + (f":{uses[key]}" if uses[key] > 1 else ""), fields))
    return library


def _fields(rows: list[Mapping[str, Any]]) -> dict[str, str]:
    paper, link = rows[0], rows[0]["link"] or ""
    quotes = " ".join(f"On {row['concept_a']} and {row['concept_b']}: “{row['quote']}”" for row in rows)
    # The inner braces keep a title's capitals.
    fields = {"title": f"{{{_text(paper['title'])}}}", "year": str(paper["date"].year)}
    fields |= {"url": link} if link else {"note": _text(paper["paper_id"])}
    if match := re.fullmatch(r"https://arxiv\.org/abs/(.+)", link):
        fields |= {"eprint": match[1], "archiveprefix": "arXiv"}
    if match := re.fullmatch(r"https://doi\.org/([^{}\\]+)", unquote(link)):
        fields["doi"] = match[1]
    return fields | {"annote": _text(quotes)}


def _text(words: str) -> str:
    return " ".join(printable(words).split()).translate(_AS_TEXT)
