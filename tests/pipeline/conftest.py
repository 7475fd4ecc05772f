"""One whole run, which the tests of this folder share. SCOR_TEST_WHOLE names a folder that keeps it between calls."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.pipeline.runs import corpus, save, scor, settings

ONLY_LOOPBACK = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def network_watcher(log):
    """A prefix that runs a command where only loopback exists and records its sockets, or () where none can."""
    calls = "trace=connect,bind,listen,sendto"
    prefix = [
        *ONLY_LOOPBACK,
        "strace",
        "--follow-forks",
        "--seccomp-bpf",
        "-qq",
        "-e",
        calls,
        "-e",
        "signal=none",
        "-o",
        str(log),
    ]
    works = (
        shutil.which("unshare") and not subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode
    )
    return prefix if works else ()


@pytest.fixture(scope="session")
def whole(tmp_path_factory):
    folder = Path(os.environ.get("SCOR_TEST_WHOLE") or tmp_path_factory.mktemp("whole"))
    source, work, sockets = folder / "papers.jsonl", folder / "a work földer", folder / "sockets.log"
    command, printed = ("run", source, "--work", work, *settings("ray.workers=2")), folder / "printed.json"
    if not printed.exists():
        folder.mkdir(exist_ok=True)
        save(source, corpus())
        scor("jars")
        result = scor(*command, prefix=network_watcher(sockets))
        printed.write_text(json.dumps({"stdout": result.stdout, "stderr": result.stderr}))
    result = SimpleNamespace(**json.loads(printed.read_text()))
    return SimpleNamespace(
        source=source, work=work, command=command, result=result, sockets=sockets.exists() and sockets
    )


@pytest.fixture
def copy(whole, tmp_path):
    return shutil.copytree(whole.work, tmp_path / "copy")
