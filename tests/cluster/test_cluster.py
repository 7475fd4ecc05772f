"""One run on the cluster, during which an executor, `scor` itself and a training worker are killed."""

import json
import shutil
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from pyarrow.fs import FileSelector, copy_files

import spark_jobs
from tests.cluster.servers import RAY, SPARK
from tests.pipeline.faults import Running
from tests.pipeline.runs import LIVE, SCOR, TEST, assert_same, assert_same_results, printed, settings, table

WORK = "s3://bucket/scor"
PROFILE = Path(__file__).parents[2] / "conf" / "cluster.toml"


def call(cluster, *command, fails=False, **environment):
    environment = cluster.environment | environment
    result = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, check=False)
    assert bool(result.returncode) == fails, result.stdout[-3000:] + result.stderr[-3000:]
    return result


def stored(cluster, folder):
    return [one.path for one in cluster.store.get_file_info(FileSelector(f"bucket/scor/{folder}", True, True))]


def has(cluster, folder, ending):
    return lambda: any(path.endswith(ending) for path in stored(cluster, folder))


def downloaded(cluster, folder):
    for one in cluster.store.get_file_info(FileSelector("bucket/scor", recursive=True)):
        if one.is_file:
            (path := folder / one.path.removeprefix("bucket/scor/")).parent.mkdir(parents=True, exist_ok=True)
            copy_files(one.path, str(path), source_filesystem=cluster.store)
    return folder


@pytest.fixture(scope="module")
def ran(whole, cluster):
    own = (f"spark.master={SPARK}", f"ray.address={RAY}", "spark.memory=1500m", "forecaster.micro_batches=2")
    source = shutil.copy(whole.source, cluster.desk)
    command = ("run", source, "--config", PROFILE, *settings(*own, "ray.workers=2"))
    with Running(*command, environment=cluster.environment) as first:
        first.wait_until(has(cluster, "stages", "extract.json"))
        first.wait_until(lambda: sum(path.endswith("00000") for path in stored(cluster, "scratch")) > 3)
        executors = cluster.processes("CoarseGrainedExecutorBackend")
        executors["spark-0"][0].kill()
        refusal = call(cluster, SCOR, "clean", "--work", WORK, fails=True, XDG_CACHE_HOME=str(cluster.desk / "other"))
        first.wait_until(lambda: len(cluster.processes("ray::RayTrainWorker")) == 2)
        assert first.survivors_of(signal.SIGKILL) == []
        progress = first.stderr
    with Running(*command, environment=cluster.environment) as second:
        second.wait_until(has(cluster, "files", f"{TEST}/link.safetensors"))
        trainers = cluster.processes("ray::RayTrainWorker")
        trainers["ray-1"][0].kill()
        assert second.succeeds(), second.stderr
        progress += second.stderr
    return SimpleNamespace(executors=executors, trainers=trainers, progress=progress, refusal=refusal.stderr)


def test_its_tables_equal_a_local_runs(whole, cluster, ran, tmp_path):
    assert_same_results(whole.work, downloaded(cluster, tmp_path))


def test_every_node_worked_and_the_command_showed_it(ran):
    assert set(ran.executors) == {"spark-0", "spark-1"}
    assert {name: len(found) for name, found in ran.trainers.items()} == {"ray-0": 1, "ray-1": 1}
    assert {"identities...", "train...", "score...", "evaluate..."} <= set(ran.progress.split())


def test_a_second_run_from_another_machine_is_refused(ran):
    assert f"Another run is using {WORK}" in ran.refusal


def test_the_job_of_a_killed_command_stops(cluster, ran):
    token = {"Authorization": f"Bearer {cluster.environment['RAY_AUTH_TOKEN']}"}
    jobs = sorted(requests.get(f"{RAY}/api/jobs/", headers=token, timeout=60).json(), key=lambda job: job["start_time"])
    assert [job["status"] for job in jobs[:2]] == ["FAILED", "SUCCEEDED"]
    assert "The command that started it has ended" in jobs[0]["message"]


def test_a_machine_that_has_seen_nothing_of_the_run_can_ask_it(whole, cluster, ran):
    question = ("forecast", "--concept", "optical flow", "--top", 5)
    there = call(cluster, SCOR, *question, "--work", WORK, "--json", XDG_CACHE_HOME=str(cluster.desk / "reader"))
    here = printed(*question, "--work", whole.work)
    assert [json.loads(line)["concept_b"] for line in there.stdout.splitlines()] == [row["concept_b"] for row in here]
    call(cluster, SCOR, "report", "--work", WORK)
    call(cluster, SCOR, "audit", "--work", WORK)
    assert "bucket/scor/report.html" in stored(cluster, "")


def test_a_jobs_failure_is_passed_on(cluster, ran):
    result = call(cluster, SCOR, "evaluate", "--work", WORK, "--models", "absent:Model", fails=True)
    assert "The model absent:Model cannot be imported" in result.stderr and "Traceback" not in result.stderr


def test_the_jobs_run_under_the_engines_own_commands_and_clean_frees_what_they_replace(whole, cluster, ran, tmp_path):
    for stage in ("bench", "evaluate"):
        cluster.store.delete_file(f"bucket/scor/stages/{stage}.json")
    jars, job = call(cluster, SCOR, "jars", "--s3").stdout.strip(), Path(spark_jobs.__file__).with_name("bench.py")
    call(cluster, "spark-submit", "--master", SPARK, "--jars", jars, job, "--work", WORK)
    call(cluster, "ray", "job", "submit", "--address", RAY, "--", "python", "-m", "ray_train.evaluate", "--work", WORK)
    freed = {
        json.loads(line)["folder"]
        for line in call(cluster, SCOR, "clean", "--work", WORK, "--json").stdout.splitlines()
    }
    assert {"tables/bench", "tables/metrics", "parcels"} <= freed
    work = downloaded(cluster, tmp_path)
    assert json.loads((work / "manifest.json").read_text())["versions"]["bench"] == 1
    assert_same(whole.work, work, "bench")
    assert len(table(work, "forecasts", [LIVE]))


def test_no_credential_reaches_a_log_a_table_or_the_report(cluster, ran, tmp_path):
    places = (downloaded(cluster, tmp_path), cluster.folder, Path(cluster.ray_files.name))
    files = [path for place in places for path in place.rglob("*") if path.is_file() and path.suffix != ".jar"]
    ours = [path for path in files if path.name != "users.json" and cluster.folder / "store" not in path.parents]
    assert {"spark_jobs.log", "ray_train.log", "stderr", "request.json"} <= {path.name for path in ours}
    secrets = (cluster.secret.encode(), cluster.environment["RAY_AUTH_TOKEN"].encode())
    assert [path for path in ours if path.stat().st_size < 5e7 and any(map(path.read_bytes().count, secrets))] == []
