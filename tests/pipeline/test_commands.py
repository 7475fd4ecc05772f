"""What a user sees of a whole run."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import spark_jobs
from scor_core.config.loading import load_settings
from scor_core.stages import stages_until
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.records import pending_stages
from scor_core.workfolder.run import Request, Run
from tests.pipeline.runs import LIVE, SMALL, corpus, paper, printed, save, scor, table


def test_a_run_shows_its_stages_and_no_engines_chatter(whole):
    *stages, advice = (line for line in whole.result.stderr.splitlines() if not line.startswith("Warning: "))
    assert {line.removesuffix("...") for line in stages} <= {
        row["stage"] for row in printed("status", "--work", whole.work)
    }
    assert advice.startswith("Next: scor forecast")


def test_a_weak_corpus_is_told_so_before_the_long_stages_and_in_its_status(whole):
    warnings = printed("status", "--work", whole.work)[0]["warnings"]
    assert warnings[0].startswith("The corpus is small")
    for warning in warnings:
        assert warning in whole.result.stderr.partition("identities...")[0] and warning in whole.result.stdout


def test_status_counts_every_record(whole):
    states = {row["stage"]: row for row in printed("status", "--work", whole.work)}
    assert {row["state"] for row in states.values()} == {"done"}
    assert states["ingest"]["rows"]["papers"] + sum(states["ingest"]["dropped"].values()) == len(corpus())
    assert min(row["peak_memory_mb"] for row in states.values()) > 100


def test_a_second_run_skips_everything_and_needs_no_java(whole):
    assert "up to date" in scor(*whole.command, JAVA_HOME="/nowhere").stderr


@pytest.mark.parametrize(
    ("setting", "first_stages"),
    [
        ("spark.partitions=3", []),
        ("ray.address=http://127.0.0.1:1", []),
        ("memory=5GB", []),
        ("forecaster.width=32", ["train", "score", "evaluate"]),
        ("model.width=32", ["evaluate"]),
        ("score.keep=20000", ["score", "evaluate"]),
        ("pool.size=5", ["candidates", "score", "evaluate"]),
        ("bench.test_negatives=5", ["bench", "train", "score", "evaluate"]),
        (
            "horizon_months=6",
            ["identities", "vectors", "snapshots", "bench", "candidates", "train", "score", "evaluate"],
        ),
    ],
)
def test_a_changed_setting_reruns_the_stages_that_depend_on_it(whole, setting, first_stages):
    request = Request(sources=[str(whole.source)], settings=load_settings(None, [*SMALL, setting]))
    pending = pending_stages(Run(WorkFolder.open(whole.work), request), stages_until("evaluate", request.settings))
    assert [stage.name for stage in pending] == first_stages


def test_a_concepts_partners_are_scored_as_in_the_batch(whole):
    top = printed("forecast", "--work", whole.work, "--top", 12_000, "--no-fold")
    assert [row["p_relation"] for row in top] == sorted(
        table(whole.work, "forecasts", [LIVE]).p_relation, reverse=True
    )[:12_000]
    name = top[0]["concept_a"]
    partners = printed("forecast", "--work", whole.work, "--concept", f" {name.title()} ", "--top", 1000, "--no-fold")
    assert {row["concept_a"] for row in partners} == {name}
    asked = {(row["u"], row["v"]): row["p_relation"] for row in partners}
    batch = {(row["u"], row["v"]): row["p_relation"] for row in top if name in (row["concept_a"], row["concept_b"])}
    assert {pair: asked[pair] for pair in batch} == pytest.approx(batch, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "complaint"), [("optikal flow", "Did you mean 'optical flow'"), ("GAN", "several meanings")]
)
def test_a_name_is_never_swapped_for_another(whole, name, complaint):
    assert complaint in scor("forecast", "--work", whole.work, "--concept", name, fails=True).stderr


def test_a_query_loads_no_engine(whole):
    result = scor("forecast", "--work", whole.work, "--concept", "optical flow", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "ray", "pyspark"}


def test_the_backtest_sets_hiscor_beside_the_baselines(whole):
    shown = scor("evaluate", "--work", whole.work).stdout
    for row in printed("evaluate", "--work", whole.work):
        if row["metric"] == "auroc":
            assert any(line.startswith(row["model"]) and f"{row['value']:.4f}" in line for line in shown.splitlines())


def test_an_export_never_replaces_a_file_unasked(whole, tmp_path):
    command = ("export", "vocabulary", "--work", whole.work, "--to", tmp_path / "forms.csv")
    scor(*command)
    with (tmp_path / "forms.csv").open(encoding="utf-8-sig") as file:
        assert ["colour constancy", "color constancy"] in [row[:2] for row in csv.reader(file)]
    assert "--overwrite" in scor(*command, fails=True).stderr


def test_a_failed_run_leaves_the_last_results(whole, copy, tmp_path):
    short = save(
        tmp_path / "short.jsonl", [paper(f"p{n}", f"2024-{n:02}-01", "We study optical flow.") for n in range(1, 13)]
    )
    assert "horizon_months=3" in scor("run", short, "--work", copy, fails=True).stderr
    for command in (["forecast", "--concept", "optical flow"], ["evaluate"]):
        assert printed(*command, "--work", copy) == printed(*command, "--work", whole.work)


def test_a_job_runs_alone_under_spark_submit(whole, copy):
    shutil.rmtree(copy / "tables" / "bench")
    programs, job = Path(sys.executable).parent, Path(spark_jobs.__file__).with_name("bench.py")
    command = ["spark-submit", "--master", "local[2]", "--jars", scor("jars").stdout.strip(), job, "--work", copy]
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr[-3000:]
    assert_frame_equal(table(copy, "bench"), table(whole.work, "bench"))
