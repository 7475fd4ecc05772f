"""How a job keeps what still stands of its last results: it works either paper by paper, or cutoff by cutoff."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import wraps

import pyarrow.parquet as pq
from delta.tables import DeltaTable
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from scor_core import stores
from scor_core.cutoffs import Cutoffs
from scor_core.workfolder.records import StageRecord, recipe, table_version
from scor_core.workfolder.reuse import LEDGER, cutoff_digests, reusable_record
from spark_jobs.job import SparkJob

Step = Callable[[SparkJob], None]


def write_by_paper(job: SparkJob, name: str, papers: DataFrame, transform: Callable[[DataFrame], DataFrame]) -> None:
    """Writes `transform(papers)`, where a paper's rows follow from its own row alone. Only changed rows go through."""
    digest = F.xxhash64(F.lit(recipe(job.run, job.stage)), *papers.columns).alias("digest")
    ledger = papers.select("paper_id", "known_from", digest).toArrow()
    record, unchanged = reusable_record(job.run, job.stage), ledger.slice(0, 0)
    if record and (last := stores.fetch(job.files_of(job.stage.name) / LEDGER)).exists():
        unchanged = ledger.join(pq.read_table(last), ledger.column_names, join_type="left semi")
    if record and len(unchanged):
        _roll_back(job, record)
        ids = F.broadcast(job.spark.createDataFrame(unchanged.select(["paper_id"])))
        fresh = transform(papers.join(ids, "paper_id", "left_anti").repartition(job.partitions))
        job.write(name, job.read(name).join(ids, "paper_id", "left_semi").unionByName(fresh))
        job.notes["update"] = f"read {len(ledger) - len(unchanged):,} new or changed papers, kept {len(unchanged):,}"
    else:
        job.write(name, transform(papers.repartition(job.partitions)))
    with stores.replacing(job.files / LEDGER) as draft:
        pq.write_table(ledger, draft)


def by_cutoff(
    chosen: Callable[[Cutoffs], Sequence[date]] = lambda cutoffs: cutoffs.all, *, with_window: bool = False
) -> Callable[[Step], Step]:
    """Limits a job's `run` to those of the chosen cutoffs whose papers, settings or code have changed.

    A cutoff's rows must follow from the papers known by then, or, `with_window`, by the end of its window.
    """

    def decorate(run: Step) -> Step:
        @wraps(run)
        def update(job: SparkJob) -> None:
            now = job.cutoff_digests = cutoff_digests(job.run, job.stage, chosen(job.cutoffs), with_window=with_window)
            if record := reusable_record(job.run, job.stage):
                if now == record.cutoffs:
                    _roll_back(job, record)
                    job.drops.update(record.dropped)
                    job.notes["update"] = "kept every cutoff"
                    return
                # The last cutoff has all the papers of the others, and the job counts its drops there.
                job.kept = tuple(cutoff for cutoff in list(now)[:-1] if now[cutoff] == record.cutoffs.get(cutoff))
                if job.kept:
                    _roll_back(job, record)
                    job.notes["update"] = f"computed {', '.join(map(str, job.due))}, kept the other cutoffs"
            run(job)

        return update

    return decorate


def _roll_back(job: SparkJob, record: StageRecord) -> None:
    """Undoes the commits of a run that was killed before it could record them."""
    for name, version in record.versions.items():
        if table_version(job.run.work, name) != version:
            DeltaTable.forPath(job.spark, job.table(name)).restoreToVersion(version)
