"""What a Spark job is handed: the session, and the work folder's tables as DataFrames."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from scor_core.engines.job import Job
from scor_core.engines.serving import serve
from scor_core.engines.versions import check_same_code, code_here
from scor_core.sources.files import source_files
from scor_core.stages import Stage
from scor_core.ticking import every
from scor_core.workfolder.records import last_record
from scor_core.workfolder.run import Run
from scor_core.workfolder.schemas import SCHEMAS
from spark_jobs.session import LEAST_HEAP, is_local, spark_path, start_session

PAPERS_A_PARTITION = 6000
BRIEF_BYTES = 4_000_000
"""Sources smaller than this are done before the JVM's optimising compiler would pay off."""

BYTES_A_GIGABYTE = 4_000_000
"""Of sources, for each further gigabyte of heap. A JVM fills what it is given, so a small corpus gets little."""


@dataclass
class SparkJob(Job):
    """A stage that runs on Spark."""

    spark: SparkSession = field(kw_only=True)
    kept: tuple[date, ...] = ()
    """The cutoffs whose rows stand from the last run. The job neither sees nor replaces them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        ingested = last_record(self.run.work, "ingest")
        by_size = ingested.rows["papers"] // PAPERS_A_PARTITION if ingested else 0
        self.partitions = self.settings.spark.partitions or max(by_size, self.spark.sparkContext.defaultParallelism)
        self.spark.conf.set("spark.sql.shuffle.partitions", self.partitions)
        self.spark.catalog.clearCache()

    @property
    def due(self) -> list[date]:
        """The cutoffs that the job is to compute."""
        return [cutoff for cutoff in self.cutoff_digests if cutoff not in self.kept]

    def table(self, name: str) -> str:
        """Where Spark finds a table."""
        return spark_path(self.run.work.table(name))

    def read(self, name: str) -> DataFrame:
        """A table's latest rows; of one with cutoffs, those at the cutoffs that are due."""
        rows = self.read_all(name)
        return rows.where(F.col("cutoff").isin(self.due)) if "cutoff" in rows.columns else rows

    def read_all(self, name: str) -> DataFrame:
        """A table's latest rows, at every cutoff."""
        return self.spark.read.format("delta").load(self.table(name))

    def write(self, name: str, rows: DataFrame) -> None:
        """Replaces a table's rows, bar the kept cutoffs, in one commit, with the columns and types of its schema."""
        schema = StructType.fromDDL(SCHEMAS[name])
        assert isinstance(schema, StructType)
        writer = rows.select(*(F.col(column.name).cast(column.dataType) for column in schema)).write.format("delta")
        if "cutoff" in schema.names:
            writer = writer.partitionBy("cutoff")
        if self.kept:
            writer = writer.option("replaceWhere", f"cutoff NOT IN ({', '.join(map(repr, map(str, self.kept)))})")
        with every(1.0, lambda: self._show_tasks(name), ignoring=(Exception,)):  # progress is not worth a job
            writer.mode("overwrite").option("overwriteSchema", not self.kept).save(self.table(name))

    def cutoff_frame(self) -> DataFrame:
        """One row for each cutoff that is due."""
        return self.window_frame().select("cutoff")

    def window_frame(self) -> DataFrame:
        """One row for each cutoff that is due, with the last day of its window. The live window has no papers yet."""
        cutoffs = self.cutoffs
        ends = {cutoff: cutoffs.window_end(cutoff) for cutoff in cutoffs.past} | {cutoffs.live: cutoffs.live}
        rows = (F.struct(F.lit(day).alias("cutoff"), F.lit(ends[day]).alias("window_end")) for day in self.due)
        return F.broadcast(self.spark.range(1, numPartitions=1).select(F.inline(F.array(*rows))))

    def _show_tasks(self, step: str) -> None:
        tracker = self.spark.sparkContext.statusTracker()
        stages = [info for id in tracker.getActiveStageIds() if (info := tracker.getStageInfo(id))]
        self.report(step, sum(s.numCompletedTasks for s in stages), sum(s.numTasks for s in stages))


@contextmanager
def spark_engine(run: Run) -> Iterator[Callable[[Run, Stage], Job]]:
    """Starts Spark for a run, and yields the maker of its jobs."""
    files = (path for source in source_files(run.request.sources) for path in (source, *source.rglob("*")))
    size = sum(path.stat().st_size for path in files if path.is_file())
    heap = LEAST_HEAP + size // BYTES_A_GIGABYTE
    spark = start_session(run.work.scratch, run.settings, heap=heap, brief=size < BRIEF_BYTES)
    try:
        if not is_local(spark):
            check_same_code(spark.sparkContext.range(spark.sparkContext.defaultParallelism).map(code_here).collect())
        yield partial(SparkJob, spark=spark)
    finally:
        spark.stop()


def main(*stage_names: str) -> None:
    """Runs the given stages, or those on the command line."""
    serve(spark_engine, stage_names)
