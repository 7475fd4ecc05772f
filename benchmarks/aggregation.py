"""Spark's co-occurrence edges at a cutoff, against the same query in DuckDB. Both read and write Parquet."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.figures import Figure, at_most, warm_seconds
from benchmarks.generated import generated_papers
from scor_core.graph import HALF_LIFE_DAYS
from spark_jobs.job import PAPERS_A_PARTITION
from spark_jobs.session import start_session
from spark_jobs.snapshots import cooccurrence_edges

PAPERS, CUTOFF = 182_000, date(2025, 6, 25)
REPEATS = 5
"""The JVM goes on compiling through its first few runs."""

QUERY = f"""
    WITH firsts AS (
        SELECT cutoff, known_from, concept_ids, unnest(concept_ids) AS u, generate_subscripts(concept_ids, 1) AS place
        FROM papers WHERE known_from <= cutoff
    )
    SELECT cutoff, u, v, count(*) AS weight,
        sum(pow(0.5, (cutoff - known_from) / {HALF_LIFE_DAYS})) AS decayed,
        min(known_from) AS first_seen, max(known_from) AS last_seen
    FROM (SELECT cutoff, known_from, u, unnest(concept_ids[place + 1:]) AS v FROM firsts)
    GROUP BY ALL
"""


def figures() -> Iterator[Figure]:
    named, age = generated_papers(PAPERS)
    columns = {
        "cutoff": pa.repeat(CUTOFF, PAPERS),
        "known_from": np.datetime64(CUTOFF) + 365 - age.astype(int),
        "concept_ids": pa.ListArray.from_arrays(named.indptr.astype(np.int32), named.indices.astype(np.int32)),
    }
    with TemporaryDirectory() as folder:
        source, ours, theirs = (f"{folder}/{name}.parquet" for name in ("papers", "ours", "theirs"))
        pq.write_table(pa.table(columns), source, row_group_size=PAPERS_A_PARTITION)
        duckdb.read_parquet(source).create_view("papers")
        peer = warm_seconds(lambda: duckdb.sql(QUERY).write_parquet(theirs), repeats=REPEATS)
        spark = start_session(Path(folder))
        edges = cooccurrence_edges(spark.read.parquet(source), PAPERS // PAPERS_A_PARTITION)
        own = warm_seconds(lambda: edges.write.parquet(ours, mode="overwrite"), repeats=REPEATS)
        spark.stop()
        totals = [
            duckdb.read_parquet(path).aggregate("count(*), sum(weight)").fetchall()[0]
            for path in (f"{ours}/*.parquet", theirs)
        ]
    assert totals[0] == totals[1], totals
    yield at_most(
        4, "co-occurrence edges, Spark over DuckDB", own / peer, f"{own:.1f} and {peer:.1f} s, {totals[0][0]:,} edges"
    )
