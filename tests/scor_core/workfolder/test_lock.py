import os
import shutil
import subprocess
import sys
import time

import pytest

from scor_core.errors import ScorError
from scor_core.workfolder import lock
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.lock import LEASES, is_busy, locked

HOLDER = """
import sys, time
from scor_core.workfolder import folder, lock
lock.RENEW_SECONDS = 0.05
work = folder.WorkFolder.open(sys.argv[1])
with lock.working_for(work, sys.argv[2]) if sys.argv[2:] else lock.locked(work):
    print(flush=True)
    time.sleep(120)
"""


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(lock, "RENEW_SECONDS", 0.05)


@pytest.fixture
def work(tmp_path):
    return WorkFolder.create(tmp_path / "work")


def holding(work, *sponsor):
    command = [sys.executable, "-c", HOLDER, work.root, *sponsor]
    holder = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert holder.stdout.readline()
    return holder


def test_one_writer_at_a_time(work):
    with locked(work):
        assert is_busy(work)
        with pytest.raises(ScorError, match="Another run"), locked(work):
            pass
    assert not is_busy(work)


def test_a_killed_runs_lock_does_not_block(work, monkeypatch):
    with holding(work) as holder:
        holder.kill()
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("waited"))
    assert not is_busy(work)
    with locked(work) as hold:
        assert [path.name for path in (work.root / LEASES).iterdir()] == [hold.lease]


def test_a_run_on_another_machine_blocks_until_its_lease_runs_out(work):
    with holding(work) as holder:
        (work.root / ".lock").unlink()  # as on another machine, which has its own
        assert is_busy(work)
        with pytest.raises(ScorError, match="Another run"), locked(work):
            pass
        holder.kill()
    (lease,) = (work.root / LEASES).iterdir()
    os.utime(lease, (time.time() - lock.EXPIRY_SECONDS + 0.5,) * 2)
    with locked(work):
        assert not lease.exists()


def test_a_run_that_has_lost_its_lease_stops(work):
    with holding(work) as holder:
        while holder.poll() is None:
            shutil.rmtree(work.root / LEASES, ignore_errors=True)
            time.sleep(0.2)
        assert "lease on the work folder ran out" in holder.stderr.read()


def test_a_job_on_a_cluster_ends_with_its_command_and_only_then(work):
    with locked(work) as hold:
        job = holding(work, hold.lease)
        with pytest.raises(subprocess.TimeoutExpired):
            job.wait(0.5)
    assert "command that started it has ended" in job.communicate(timeout=60)[1]
    assert not is_busy(work)
