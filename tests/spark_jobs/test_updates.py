"""The two ways of keeping results, on toy jobs. tests/pipeline compares a real update with a fresh run."""

from dataclasses import replace
from datetime import date

import pytest
from pyspark.sql import functions as F

from scor_core.config.loading import load_settings
from scor_core.engines.serving import _execute
from scor_core.stages import stages_until
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.records import StageRecord, digest_of, last_record
from scor_core.workfolder.run import Request, Run
from spark_jobs import extract, identities
from spark_jobs.job import SparkJob
from spark_jobs.updates import by_cutoff, write_by_paper

CUTOFFS = tuple(date(year, 12, 31) for year in (2020, 2021, 2022))
PAPERS = {"a": (2020, "moss"), "b": (2021, "fern"), "c": (2022, "lichen")}


class Killed(Exception):
    pass


@pytest.fixture
def update(spark, tmp_path, monkeypatch):
    """Runs toy stages whose rows say in which run they were made."""
    work = WorkFolder.create(tmp_path)

    def run_toys(label, papers, *overrides, killed_in=None):
        def finish(job):
            if job.stage.name == killed_in:
                raise Killed

        def by_paper(job):
            rows = [(id, date(year, 6, 1), text) for id, (year, text) in papers.items()]
            frame = spark.createDataFrame(rows, "paper_id string, known_from date, form string")
            write_by_paper(job, "mentions", frame, lambda due: due.withColumn("form", F.concat("form", F.lit(label))))
            finish(job)

        @by_cutoff()
        def per_cutoff(job):
            known = job.read("mentions").join(job.cutoff_frame(), F.col("known_from") <= F.col("cutoff"))
            job.write("aliases", known.withColumn("concept_id", F.lit(label)))
            job.dropped("toy", label)
            finish(job)

        facts = {"versions": {}, "rows": {"papers": 3}, "dropped": {}, "notes": {}, "seconds": 0, "peak_memory_mb": 0}
        work.write("stages/ingest.json", StageRecord(fingerprint=digest_of(papers), **facts))
        monkeypatch.setattr(extract, "run", by_paper)
        monkeypatch.setattr(identities, "run", per_cutoff)
        settings = load_settings(None, [f"cutoffs={','.join(map(str, CUTOFFS))}", *overrides])
        run = Run(work, Request(sources=[], settings=settings))
        for name, table in (("extract", "mentions"), ("identities", "aliases")):
            _execute(SparkJob(run, replace(stages_until(name, settings)[-1], tables=(table,)), spark=spark))
        rows = run.tables.read("aliases").to_pylist()
        return sorted((row["cutoff"].year, row["form"], row["concept_id"]) for row in rows)

    return run_toys


def test_only_what_changed_is_made_again_whatever_a_killed_run_left(update, tmp_path):
    first = update(1, PAPERS)
    assert [form for _, form, _ in first] == ["moss1", "fern1", "moss1", "fern1", "lichen1", "moss1"]

    with pytest.raises(Killed):
        update(2, PAPERS | {"a": (2020, "peat")}, killed_in="extract")
    assert update(3, PAPERS) == first
    assert last_record(WorkFolder.open(tmp_path), "identities").dropped == {"toy": 1}

    with pytest.raises(Killed):
        update(4, PAPERS | {"d": (2020, "peat")}, killed_in="identities")
    back_dated_and_removed = {"a": PAPERS["a"], "b": PAPERS["b"], "e": (2021, "reed")}
    assert update(5, back_dated_and_removed) == [
        (2020, "moss1", 1),
        *((year, form, 5) for year in (2021, 2022) for form in ("fern1", "moss1", "reed5")),
    ]

    another_setting = update(6, back_dated_and_removed, "identities.min_papers=7", "cutoffs=2020-12-31")
    assert another_setting == [(2020, "moss1", 6)]
    assert update(7, back_dated_and_removed, "concepts.max_forms=7", "cutoffs=2020-12-31") == [(2020, "moss7", 7)]
