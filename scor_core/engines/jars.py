"""The jars that pyspark does not hold: Delta's, GraphFrames' and, for a work folder in a store, S3's."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution, version
from pathlib import Path
from tempfile import TemporaryDirectory

from scor_core.engines.java import check_java
from scor_core.errors import ScorError
from scor_core.machine import cache_folder

_GROUPS = ("io.delta_", "io.graphframes_", "io.unitycatalog_", "org.apache.hadoop_hadoop-aws", "software.amazon.")
"""Spark ships the rest of what the resolver brings."""

_SHIPPED_WITH_SPARK = (
    "org.apache.spark:spark-graphx_2.13",
    "org.scala-lang:scala-library",
    "org.apache.hadoop:hadoop-client-api",
    "org.apache.hadoop:hadoop-client-runtime",
    "org.apache.parquet:parquet-hadoop",
)


def spark_jars(*, s3: bool = False) -> list[Path]:
    """The paths of those that match the installed packages. The first call on a machine downloads them."""
    delta, graphframes = version("delta-spark"), version("graphframes-py")
    wanted = {
        f"delta-{delta}-graphframes-{graphframes}": (
            f"io.delta:delta-spark_4.1_2.13:{delta},io.graphframes:graphframes-spark4_2.13:{graphframes}"
        )
    }
    if s3:
        hadoop = next(_spark_home().glob("jars/hadoop-client-api-*.jar")).stem.rpartition("-")[-1]
        wanted[f"hadoop-aws-{hadoop}"] = f"org.apache.hadoop:hadoop-aws:{hadoop}"
    for name, packages in wanted.items():
        if not (cache_folder() / name).is_dir():
            _download(packages, cache_folder() / name)
    return [jar for name in wanted for jar in sorted((cache_folder() / name).glob("*.jar"))]


def _spark_home() -> Path:
    return Path(str(distribution("pyspark").locate_file("pyspark")))


def _download(packages: str, folder: Path) -> None:
    check_java()
    folder.parent.mkdir(parents=True, exist_ok=True)
    spark_home = _spark_home()
    with TemporaryDirectory(dir=folder.parent) as scratch:
        nothing, ivy, kept = Path(scratch, "nothing.py"), Path(scratch, "ivy"), Path(scratch, "kept")
        nothing.touch()
        # A home of its own: Spark's resolver fails on a ~/.m2 that holds a POM without its jar, as most do.
        command = [str(spark_home / "bin" / "spark-submit"), "--driver-java-options", f'-Duser.home="{scratch}"']
        command += ["--conf", f"spark.jars.ivy={ivy}", "--packages", packages]
        command += ["--exclude-packages", ",".join(_SHIPPED_WITH_SPARK), str(nothing)]
        environment = {**os.environ, "SPARK_HOME": str(spark_home), "PYSPARK_PYTHON": sys.executable}
        result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if result.returncode:
            raise ScorError(
                f"The jars {packages} could not be downloaded. Run `scor jars` once with a network connection, "
                f"or copy {folder} from a machine that has it."
            )
        kept.mkdir()
        for jar in (ivy / "jars").iterdir():
            if jar.name.startswith(_GROUPS):
                shutil.move(jar, kept)
        if not folder.is_dir():
            kept.rename(folder)
