"""The Spark session that the jobs share."""

import os
import sys
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession

from scor_core import stores
from scor_core.config import Settings
from scor_core.engines.jars import spark_jars
from scor_core.engines.java import check_java
from scor_core.engines.privacy import LOOPBACK, stay_on_this_machine
from scor_core.errors import ScorError
from scor_core.machine import usable_cores, usable_memory

LEAST_HEAP, MOST_HEAP = 2, 6
"""In gigabytes."""

_EVERYWHERE = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "2000",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.databricks.delta.properties.defaults.dataSkippingNumIndexedCols": "0",
    "spark.databricks.delta.properties.defaults.enableExpiredLogCleanup": "false",
    # For columns with so many values, a dictionary is slow to write. Without it the pool is half as large again.
    "spark.hadoop.parquet.enable.dictionary#u": "false",
    "spark.hadoop.parquet.enable.dictionary#decayed": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
}


def start_session(
    scratch: Path, settings: Settings | None = None, *, heap: int = MOST_HEAP, brief: bool = False
) -> SparkSession:
    """Under spark-submit, the session that its flags describe; otherwise one on spark.master, or a local one.

    `heap` is the gigabytes to take if the machine has them. A `brief` local session leaves out the JVM's optimising
    compiler, which costs a small corpus more than it saves.
    """
    settings = settings or Settings()
    options = _EVERYWHERE | _store_options()
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        check_java()
        os.environ.pop("SPARK_HOME", None)  # the jars match the installed pyspark, not some other Spark
        gigabytes = usable_memory(settings.memory) >> 30
        memory = settings.spark.memory or f"{max(min(gigabytes // 2 - 1, heap, MOST_HEAP), LEAST_HEAP)}g"
        jars = [str(jar) for jar in spark_jars(s3=stores.is_copy(scratch))]
        options |= {"spark.driver.memory": memory, "spark.driver.maxResultSize": "0"}
        if settings.spark.master:
            os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
            options |= {
                "spark.master": settings.spark.master,
                "spark.executor.memory": memory,
                "spark.jars": ",".join(jars),
            }
        else:
            options |= _local_options(scratch / "spark", jars, min(usable_cores(), gigabytes // 2), brief)
    spark = SparkSession.builder.appName("scor").config(map=dict(options)).getOrCreate()
    _check_jars(spark)
    spark.sparkContext.setCheckpointDir(spark_path(scratch / "checkpoints"))
    return spark


def spark_path(path: Path) -> str:
    """A path's original, as Hadoop names it."""
    return stores.location_of(path).replace(stores.SCHEME, "s3a://")


def is_local(spark: SparkSession) -> bool:
    """Whether the driver is its own and only executor."""
    return str(spark.sparkContext.master).startswith("local")


def pinned(rows: DataFrame, level: StorageLevel | None = None) -> DataFrame:
    """The rows, computed now and kept. On a cluster they go to the work folder, so as to outlive an executor."""
    return rows.localCheckpoint(storageLevel=level) if is_local(rows.sparkSession) else rows.checkpoint()


def _store_options() -> dict[str, str]:
    """Hadoop reads credentials from the same variables as every other S3 client, but not the server's address."""
    if not (endpoint := os.environ.get(stores.ENDPOINT_VARIABLE)):
        return {}
    region = os.environ.get("AWS_REGION", "us-east-1")
    own = {"endpoint": endpoint, "endpoint.region": region, "path.style.access": "true"}
    return {f"spark.hadoop.fs.s3a.{name}": value for name, value in own.items()}


def _local_options(scratch: Path, jars: list[str], cores: int, brief: bool) -> dict[str, str]:
    stay_on_this_machine()
    os.environ.update(PYSPARK_PYTHON=sys.executable, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    java_options = "-XX:+UseParallelGC -Djava.net.preferIPv4Stack=true"
    return {
        "spark.master": f"local[{max(1, cores)}]",
        "spark.driver.extraClassPath": os.pathsep.join(jars),
        "spark.driver.extraJavaOptions": java_options
        + (" -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m" if brief else ""),
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.ui.enabled": "false",
        "spark.local.dir": str(scratch),
        "spark.sql.warehouse.dir": str(scratch / "warehouse"),
        "spark.sql.codegen.wholeStage": str(not brief).lower(),
    }


def _check_jars(spark: SparkSession) -> None:
    try:
        loader = spark._jvm.Thread.currentThread().getContextClassLoader()  # type: ignore[union-attr]
        loader.loadClass("io.delta.tables.DeltaTable")
        loader.loadClass("org.graphframes.GraphFrame")
    except Py4JError:
        raise ScorError(
            'Spark lacks the Delta and GraphFrames jars. Give spark-submit: --jars "$(scor jars)"'
        ) from None
