"""What can happen during a run. tests/cluster has the slower faults."""

import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest
from deltalake import DeltaTable
from safetensors.torch import load_file
from torch.testing import assert_close

from tests.pipeline.faults import Running, as_if_from_older_code, is_at
from tests.pipeline.runs import LIVE, TEST, called, printed, scor, settings, table


def weights(work):
    folder = next(work.glob("files/train-*"))
    return {path.relative_to(folder): load_file(path) for path in folder.glob("*/*.safetensors")}


def ray_folders():
    return set(Path("/tmp").glob("scor-*"))


def test_training_survives_ctrl_c_and_a_killed_worker_and_one_worker_gives_the_weights_of_two(whole, copy):
    shutil.rmtree(files := next(copy.glob("files/train-*")))
    command, before = (
        ("run", whole.source, "--work", copy, *settings("ray.workers=1"), "--until", "train"),
        ray_folders(),
    )
    with Running(*command) as run:
        run.wait_until((files / str(TEST) / "link.safetensors").exists)
        assert run.survivors_of(signal.SIGINT) == []
        assert "Traceback" not in run.stderr and ray_folders() <= before
    with Running(*command) as run:
        run.wait_until((files / str(LIVE) / "link.safetensors").exists)
        (worker,) = run.descendants("ray::RayTrainWorker")
        worker.kill()
        assert run.succeeds(), run.stderr
    assert len(weights(copy)) >= 4
    assert_close(weights(copy), weights(whole.work), atol=1e-4, rtol=0)


def test_a_driver_that_is_killed_as_it_writes_leaves_the_published_results_and_clean_spares_them(whole, copy, capsys):
    questions = (["forecast", "--concept", "optical flow"], ["explain", "optical flow", "depth estimation"])
    answers = [called(capsys, *question, "--work", copy) for question in questions]
    written = set(as_if_from_older_code(copy).glob("tables/mentions/*.parquet"))
    with Running("run", whole.source, "--work", copy, *settings()) as run:
        run.wait_until(lambda: is_at(copy, "extract"))
        assert "Another run" in called(capsys, "clean", "--work", copy)
        (driver,) = run.descendants("SparkSubmit")
        run.wait_until(lambda: set(copy.glob("tables/mentions/*.parquet")) - written)
        assert run.survivors_of(signal.SIGKILL, driver) == []
        assert "The extract stage failed" in run.stderr and "was killed" in run.stderr
    mentions = copy / "tables" / "mentions"
    shutil.copy(min(written), mentions / "never-committed.parquet")  # in case the commit beat the kill
    left, latest = set(mentions.glob("*.parquet")), set(map(Path, DeltaTable(mentions).file_uris()))
    assert called(capsys, "clean", "--work", copy, "--dry-run") and set(mentions.glob("*.parquet")) == left
    assert "tables/mentions" in {row["folder"] for row in called(capsys, "clean", "--work", copy)}
    assert set(mentions.glob("*.parquet")) == written | latest
    assert [called(capsys, *question, "--work", copy) for question in questions] == answers
    assert len(table(copy, "mentions")) == len(table(whole.work, "mentions"))
    assert printed("status", "--work", copy)[0]["state"] == "done"


def test_a_full_disk_is_named(whole, tmp_path):
    small_disk = ["unshare", "--mount", "--map-root-user", "sh", "-c", 'mount -t tmpfs -o size=96k tmpfs "$0" && "$@"']
    if not shutil.which("unshare") or subprocess.run([*small_disk, tmp_path, "true"], check=False).returncode:
        pytest.skip("a small disk needs a mount namespace")
    result = scor("run", whole.source, "--work", tmp_path / "work", prefix=[*small_disk, tmp_path], fails=True)
    assert "The disk is full" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("setting", "remedy"), [("memory=1GB", "at least 3 GB"), ("spark.memory=300m", "Raise spark.memory")]
)
def test_too_little_memory_is_named(whole, tmp_path, capsys, setting, remedy):
    assert remedy in called(capsys, "run", whole.source, "--work", tmp_path / "work", "--set", setting)


def test_a_store_or_a_ray_cluster_that_does_not_answer_is_named(whole, copy, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        store = {"AWS_ENDPOINT_URL": address, "AWS_ACCESS_KEY_ID": "me", "AWS_SECRET_ACCESS_KEY": "hunter2"}
        result = scor("status", "--work", "s3://bucket/work", fails=True, XDG_CACHE_HOME=str(tmp_path), **store)
        assert "The store of s3://bucket/work" in result.stderr and "AWS_ENDPOINT_URL" in result.stderr
        assert "hunter2" not in result.stderr and "Traceback" not in result.stderr
        (copy / "stages" / "evaluate.json").unlink()
        result = scor("run", whole.source, "--work", copy, *settings(f"ray.address={address}"), fails=True)
        assert f"No job can be submitted to {address}" in result.stderr


def test_a_work_folder_holds_no_pickle_and_none_that_is_planted_is_loaded(copy, tmp_path, capsys):
    starts = {
        path: path.read_bytes()[:2] for path in copy.rglob("*") if path.is_file() and path.suffix != ".safetensors"
    }
    assert not [path for path, start in starts.items() if start in (b"\x80\x04", b"\x80\x05", b"\x80\x02", b"PK")]

    class Trap:
        def __reduce__(self):
            return os.mkdir, (tmp_path / "sprung",)

    for path in copy.glob(f"files/score-*/{LIVE}/*.npy"):
        np.save(path, np.array([Trap()]))
    with pytest.raises(ValueError, match="bject"):
        called(capsys, "forecast", "--work", copy, "--concept", "optical flow")
    assert not (tmp_path / "sprung").exists()
