"""Running a request: each engine's stages in one child process, so the JVM's memory is free before training starts."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from tempfile import TemporaryDirectory

from scor_core import stores
from scor_core.config.forecasting import EvaluateSettings
from scor_core.engines.failures import Output
from scor_core.engines.jars import spark_jars
from scor_core.engines.java import check_java
from scor_core.engines.parent import LEASE_VARIABLE, TEMPORARY_VARIABLE
from scor_core.engines.progress import PROGRESS_FILE, Progress
from scor_core.errors import ScorError
from scor_core.machine import usable_memory
from scor_core.stages import STAGES, Stage, stages_until
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.lock import Hold, locked
from scor_core.workfolder.manifest import publish, settled_run
from scor_core.workfolder.records import pending_stages, store_request
from scor_core.workfolder.run import Request, Run

POLL_SECONDS, STORE_POLL_SECONDS = 0.2, 1.0
GRACE_SECONDS = 5
LEAST_MEMORY = 3 * 10**9
"""What Spark or Ray takes for the smallest corpus."""

Watch = Callable[[Progress], None]


def run_request(work: WorkFolder, request: Request, watch: Watch) -> list[Stage]:
    """Runs the stages that are not current, and returns them. A run that reaches the last stage is published."""
    run, wanted = Run(work, request), stages_until(request.until, request.settings)
    with _holding(work) as hold:
        pending = pending_stages(run, wanted)
        if pending and (memory := usable_memory(request.settings.memory)) < LEAST_MEMORY:
            raise ScorError(
                f"A run needs at least {LEAST_MEMORY / 1e9:.0f} GB of memory, and may use {memory / 1e9:.1f}. "
                "Raise the limit of its container or batch job, or the setting memory."
            )
        if any(stage.engine == "spark_jobs" for stage in pending):
            check_java()
            spark_jars(s3=stores.is_copy(work.root))
        store_request(run)
        for _, stages in groupby(pending, key=lambda stage: stage.engine):
            _run_child(run, list(stages), hold, watch)
        if wanted[-1] == STAGES[-1]:
            publish(Run(work, request))
    return pending


def evaluate_again(work: WorkFolder, wanted: EvaluateSettings, watch: Watch) -> None:
    """Runs the last stage alone, on the published run. It needs neither the sources nor Java."""
    with _holding(work) as hold:
        stored = settled_run(work).request
        asked = stored.model_copy(update={"settings": stored.settings.model_copy(update={"evaluate": wanted})})
        work.write("request.json", asked)
        try:
            _run_child(Run(work, asked), STAGES[-1:], hold, watch)
        except BaseException:
            work.write("request.json", stored)
            raise


@contextmanager
def _holding(work: WorkFolder) -> Iterator[Hold]:
    with locked(work) as hold:
        try:
            yield hold
        finally:
            shutil.rmtree(work.scratch, ignore_errors=True)
            with suppress(ScorError):  # a store that has failed has said so already
                stores.remove(work.scratch)


def _run_child(run: Run, stages: Sequence[Stage], hold: Hold, watch: Watch) -> None:
    work, engine, environment = run.work, stages[0].engine, {**os.environ, LEASE_VARIABLE: hold.lease}
    module: str = engine
    if engine == "ray_train" and run.settings.ray.address:
        module, environment["RAY_ADDRESS"] = "ray_train.submit", run.settings.ray.address
    work.write(PROGRESS_FILE, Progress(stage=stages[0].name, step="starting"))
    # -P keeps the user's own files in the current folder from shadowing the libraries.
    command = [sys.executable, "-P", "-m", module, "--work", work.location, "--stages", *(s.name for s in stages)]
    # Ray's sockets go here, and their paths must be shorter than a work folder's may be.
    with TemporaryDirectory(prefix="scor-", dir="/tmp", ignore_cleanup_errors=True) as temporary:
        child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment | {TEMPORARY_VARIABLE: temporary},
            pass_fds=[hold.descriptor],
            start_new_session=True,
        )
        try:
            assert child.stdout is not None
            output = Output(child.stdout, log := work.logs / f"{engine}.log")
            while not _ends_within(child, STORE_POLL_SECONDS if stores.is_copy(work.root) else POLL_SECONDS):
                watch(_progress(work))
        finally:
            _stop(child)
    if child.returncode:
        progress, remedy = _progress(work), output.remedy(child.returncode)
        raise ScorError(progress.failure or f"The {progress.stage} stage failed; see {log}. {remedy}")


def _progress(work: WorkFolder) -> Progress:
    return work.read(PROGRESS_FILE, Progress) or Progress(stage="")


def _ends_within(child: subprocess.Popen, seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        child.wait(seconds)
    return child.returncode is not None


def _stop(child: subprocess.Popen) -> None:
    """Closing its standard input tells a job to end with all its processes. Whatever is left is killed."""
    assert child.stdin is not None
    child.stdin.close()
    _ends_within(child, GRACE_SECONDS)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()
