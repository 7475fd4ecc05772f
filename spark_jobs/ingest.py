"""Ingest: from the sources' files to the tables `papers`, `rejected` and `full_texts`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from scor_core.config import Settings
from scor_core.errors import ScorError
from scor_core.sources.files import source_files
from scor_core.sources.identifiers import digest, duplicate_keys
from scor_core.sources.records import Record, check_sources, read_records
from scor_core.sources.tally import require_usable
from scor_core.stores import location_of
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.parcels import Packed, Parcel
from spark_jobs.batches import arrow_schema
from spark_jobs.job import SparkJob, main
from spark_jobs.session import pinned

RECORDS = (
    "source string, position bigint, paper_id string, title string, abstract string, date date, known_from date,"
    " full_text string, rejected string, full_text_rejected string, keys array<string>, content string"
)
BYTES_A_SHARE = 128_000_000
RECORDS_A_BATCH = 500


def source_records(spark: SparkSession, paths: Sequence[Path], settings: Settings, work: WorkFolder) -> DataFrame:
    """One row for each record of the files. Several workers share a large file, each taking every nth record."""
    workers, schema = spark.sparkContext.defaultParallelism, arrow_schema(RECORDS)
    shares = {path: min(workers, ceil((path.stat().st_size + 1) / BYTES_A_SHARE)) for path in paths}
    parcels, options = {path: Parcel.of(path, work) for path in paths}, Packed(settings.sources, work)
    tasks = [(location_of(path), parcels[path], share, shares[path]) for path in paths for share in range(shares[path])]

    def read(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        here = settings.model_copy(update={"sources": options.open()})
        for source, parcel, share, of in (tasks[task] for batch in batches for task in batch["id"].to_pylist()):
            records = (one._replace(source=source) for one in read_records(parcel.open(), here, share=share, shares=of))
            while rows := [_row(record) for record in islice(records, RECORDS_A_BATCH)]:
                yield pa.RecordBatch.from_pylist(rows, schema)

    return spark.range(len(tasks), numPartitions=min(len(tasks), 8 * workers)).mapInArrow(read, RECORDS)  # type: ignore[arg-type]


def _row(record: Record) -> dict[str, Any]:
    if record.rejected:
        return {"source": record.source, "position": record.position, "rejected": record.rejected}
    return record._asdict() | {
        "paper_id": record.id,
        "keys": duplicate_keys(record.id, record.doi, record.title),
        "content": digest(record.title, record.abstract, record.doi, record.full_text or ""),
    }


def duplicates(records: DataFrame) -> DataFrame:
    """The source, position and reason of each record that shares a key with one known before it.

    Matches are not chained, for then a later record could join two earlier papers and so remove one of them.
    The place in a file decides only between records whose content is the same.
    """
    precedence = ("known_from", "date", "paper_id", "content", "source", "position")
    return (
        records.select(*precedence, F.explode("keys").alias("key"))
        .withColumn("rank", F.row_number().over(Window.partitionBy("key").orderBy(*precedence)))
        .where(F.col("rank") > 1)
        .groupBy("source", "position")
        .agg(F.bool_or(F.col("key").startswith("id:")).alias("by_id"))
        .select(
            "source",
            "position",
            F.when(F.col("by_id"), "duplicate id or DOI").otherwise("duplicate title").alias("reason"),
        )
    )


def numbers_in_several_files(records: DataFrame) -> DataFrame:
    """Each all-digit id that several files use, with two of the files and whether its records' titles `differ`."""
    text = F.when(F.col("title") != "", F.col("title")).otherwise(F.col("abstract"))
    letters = F.lower(F.regexp_replace(text, r"[^\p{L}\p{N}]", ""))
    return (
        records.where(F.col("paper_id").rlike(r"^\d+$"))
        .groupBy("paper_id")
        .agg(
            F.min("source").alias("one"),
            F.max("source").alias("other"),
            (F.min(letters) != F.max(letters)).alias("differ"),
        )
        .where("one != other")
    )


def unusable(records: DataFrame) -> DataFrame:
    """The source, position and reason of each record that was rejected as it was read."""
    return records.where(F.col("rejected").isNotNull()).select("source", "position", F.col("rejected").alias("reason"))


def kept(records: DataFrame, repeats: DataFrame) -> DataFrame:
    """The records that are neither rejected nor among the repeats."""
    return records.where(F.col("rejected").isNull()).join(F.broadcast(repeats), ["source", "position"], "left_anti")


def run(job: SparkJob) -> None:
    """Writes the three tables, or none if most records are unusable."""
    paths = source_files(job.sources)
    check_sources(paths, job.settings)
    job.report("reading")
    records = pinned(source_records(job.spark, paths, job.settings, job.run.work), StorageLevel.DISK_ONLY)
    outcomes = _counts(records, "rejected")
    require_usable(outcomes, job.settings.sources)
    if len(paths) > 1:
        _refuse_row_numbers(numbers_in_several_files(records))

    repeats = pinned(duplicates(records))
    papers = kept(records, repeats)
    job.write("papers", papers)
    job.write("full_texts", papers.where(F.col("full_text").isNotNull()))
    job.write("rejected", unusable(records).unionByName(repeats))
    for reason, count in (outcomes + _counts(repeats, "reason") + _counts(papers, "full_text_rejected")).items():
        if reason:
            job.dropped(reason, count)


def _refuse_row_numbers(shared: DataFrame) -> None:
    """Files that each number their records from 1 would lose their papers to each other as duplicates."""
    by_files = shared.groupBy("one", "other").agg(F.avg(F.col("differ").cast("int")).alias("share"))
    if files := by_files.where("share > 0.5").first():
        raise ScorError(
            f"{files['one']} and {files['other']} give the same ids to different papers, so these look like row "
            "numbers. Name another column with --set columns.id=NAME, or do without: --set sources.own_ids=false."
        )


def _counts(rows: DataFrame, column: str) -> Counter[str | None]:
    return Counter({row[column]: row["count"] for row in rows.groupBy(column).count().collect()})


if __name__ == "__main__":
    main("ingest")
