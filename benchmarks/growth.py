"""A whole run on real papers against one on a random tenth of them, with a tenth of the pool."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from benchmarks.figures import Figure, at_most, within
from benchmarks.programs import stage_by_stage, timed
from scor_core.query.results import Results

BUDGET_SECONDS_A_PAPER = 40 * 60 / 182_000


def figures(folder: Path, source: str) -> Iterator[Figure]:
    def run(papers: object, work: Path, *settings: str) -> float:
        return timed("scor", "run", papers, "--work", work, *settings) + timed("scor", "report", "--work", work)

    large, results = run(source, folder / "all"), Results.open(folder / "all")
    papers = results.tables.read("papers", columns=["paper_id", "title", "abstract", "known_from"]).sort_by("paper_id")
    tenth = papers.take(np.random.default_rng(0).choice(len(papers), len(papers) // 10, replace=False))
    pq.write_table(tenth.rename_columns(["id", "title", "abstract", "date"]), folder / "tenth.parquet")
    pool = results.tables.rows("candidates", results.cutoffs.test) // 10
    small = run(folder / "tenth.parquet", folder / "tenth", f"--set=pool.size={pool}")
    measured = f"{large:.0f} and {small:.0f} s: {stage_by_stage(folder / 'all', folder / 'tenth')}"
    yield at_most(12, "a whole run on ten times the papers", large / small, measured)
    budget = max(100, round(BUDGET_SECONDS_A_PAPER * len(papers), -2))
    yield within(budget, f"from {len(papers):,} papers to the report", large)
