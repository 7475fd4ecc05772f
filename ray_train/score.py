"""The score stage: Ray Data searches the pairs of the test and live cutoffs, and the best are kept."""

import time
from datetime import date
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ray_train.job import main, on_a_worker
from ray_train.keeping import basis_of, finish, keep
from ray_train.nodes import nodes
from ray_train.streaming import best_pairs
from scor_core import stores
from scor_core.engines.job import Job
from scor_core.features.loading import load_snapshot
from scor_core.features.pairs import pair_ends
from scor_core.models.network import PairModel
from scor_core.retrieval.sweep import Sweep
from scor_core.scoring.export import export_scorer
from scor_core.scoring.gpu import TorchScorer, TorchSweep
from scor_core.scoring.scorer import Scorer
from scor_core.workfolder.fitted import Basis, known_digest
from scor_core.workfolder.issues import record_issue
from scor_core.workfolder.records import digest_of, recipe

FORECASTS_FILE = "forecasts.parquet"


class Search(Basis):
    """The basis of a cutoff's scorer files and forecasts."""

    scored: int
    seconds: float


def _folder(job: Job, cutoff: date) -> Path:
    return stores.fetch(job.files / str(cutoff))


def _export(job: Job, cutoff: date) -> dict[str, PairModel]:
    folder, weights = _folder(job, cutoff), stores.fetch(job.files_of("train") / str(cutoff))
    networks = export_scorer(folder, weights, load_snapshot(job.run.tables, cutoff), job.settings)
    stores.save(folder)
    return networks


def _search(job: Job, cutoff: date, digest: str) -> Search:
    job.report(f"concept states of {cutoff}")
    networks, size = on_a_worker(partial(_export, job, cutoff)), job.settings.score.shortlist
    gpus, started = sum(node.gpus for node in nodes()), time.monotonic()

    def tools() -> tuple[Scorer, Sweep]:
        folder = _folder(job, cutoff)
        if gpus:
            return TorchScorer(folder, networks, "cuda"), TorchSweep(folder, size, "cuda")
        return Scorer(folder), Sweep(folder, size)

    best, scored = best_pairs(job, cutoff, tools, gpus)
    search, folder = Search(digest=digest, scored=scored, seconds=time.monotonic() - started), _folder(job, cutoff)
    pq.write_table(Scorer(folder).forecasts(*pair_ends(best)), folder / FORECASTS_FILE)
    finish(job, cutoff, search)
    return search


def _forecasts(job: Job, cutoff: date) -> pa.Table:
    weights = basis_of(job, job.files_of("train") / str(cutoff), Basis)
    assert weights is not None
    digest = digest_of([recipe(job.run, job.stage), weights.digest, known_digest(job.run, cutoff)])
    kept = keep(job, cutoff, digest, Search)
    search, rows = kept or _search(job, cutoff, digest), pq.read_table(job.files / str(cutoff) / FORECASTS_FILE)
    effort = "kept from an earlier run" if kept else f"{search.seconds:.0f} seconds"
    job.notes[f"search of {cutoff}"] = f"{search.scored:,} pairs scored in full, {effort}"
    job.dropped("pair scored and not among the best", search.scored - len(rows))
    return rows


def run(job: Job) -> None:
    tables, found = job.run.tables, {cutoff: _forecasts(job, cutoff) for cutoff in job.cutoffs.all[-2:]}
    job.notes["issue"] = f"the live forecasts are number {record_issue(tables, job.cutoffs, found[job.cutoffs.live])}"
    dated = (rows.add_column(0, "cutoff", pa.repeat(cutoff, len(rows))) for cutoff, rows in found.items())
    tables.write("forecasts", pa.concat_tables(dated))


if __name__ == "__main__":
    main("score")
