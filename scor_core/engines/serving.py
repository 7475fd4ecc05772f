"""The main() of a job on either engine: its arguments, its hold on the folder, its record and its failures."""

import os
import re
import sys
import time
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from pathlib import Path

from scor_core import stores
from scor_core.config.loading import load_settings
from scor_core.engines.job import Job
from scor_core.engines.memory import PeakMemory
from scor_core.engines.parent import LEASE_VARIABLE, die_with_parent, is_child, is_launched
from scor_core.engines.progress import PROGRESS_FILE, Progress
from scor_core.errors import ScorError
from scor_core.stages import STAGES, Stage, stage_named, stages_until
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.lock import locked, working_for
from scor_core.workfolder.manifest import publish
from scor_core.workfolder.records import (
    FINISHED,
    StageRecord,
    is_current,
    pending_stages,
    store_request,
    table_version,
)
from scor_core.workfolder.run import Request, Run

Engine = Callable[[Run], AbstractContextManager[Callable[[Run, Stage], Job]]]
"""Starts Spark or Ray for a run, and yields the maker of its jobs."""


def serve(engine: Engine, stage_names: Sequence[str] = (), *, has_user_files: bool = True) -> None:
    """The main() of a job: runs the given stages, or those on the command line, in one process."""
    arguments = _arguments(stage_names)
    last, work = arguments.stages[-1], None
    die_with_parent()
    try:
        work = WorkFolder.create(arguments.work) if arguments.sources else WorkFolder.open(arguments.work)
        with _hold_on(work):
            run = Run(work, _request(arguments, work), has_user_files)
            if not is_launched():
                store_request(run)
            stages = [stages_until(name, run.settings)[-1] for name in arguments.stages]
            with engine(run) as job_for:
                for stage in stages:
                    _check_inputs(run, stage)
                    if not is_current(run, stage):
                        _execute(job_for(run, stage))
            if last == STAGES[-1].name:
                publish(run)
    except Exception as error:
        # Spark and Ray pass on a worker's exception as text.
        mendable = re.findall(r"ScorError: (.*)", traceback.format_exc())
        if not mendable:
            raise
        message = str(error) if type(error) is ScorError else mendable[-1]
        if work and is_launched():
            with suppress(ScorError):
                work.write(PROGRESS_FILE, Progress(stage="", failure=message))
        sys.exit(message)


def _arguments(stage_names: Sequence[str]) -> Namespace:
    parser = ArgumentParser(description="Runs stages of scor. Settings are the work folder's, unless given.")
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help="files or folders of papers, for ingest")
    parser.add_argument("--work", required=True, metavar="DIR")
    parser.add_argument("--config", type=Path, metavar="FILE")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.set_defaults(stages=stage_names)
    if not stage_names:
        parser.add_argument("--stages", nargs="+", required=True, metavar="STAGE")
    return parser.parse_args()


def _hold_on(work: WorkFolder) -> AbstractContextManager[object]:
    if is_child():
        return nullcontext()
    return working_for(work, os.environ[LEASE_VARIABLE]) if is_launched() else locked(work)


def _request(arguments: Namespace, work: WorkFolder) -> Request:
    stored = work.read("request.json", Request) if arguments.sources else Run.stored_in(work).request
    if stored and not (arguments.sources or arguments.config or arguments.set):
        return stored
    sources = [stores.location_of(stores.path_of(source)) for source in arguments.sources]
    return Request(
        sources=stored.sources if stored and not sources else sources,
        settings=load_settings(arguments.config, arguments.set, stored.settings if stored else None),
        until=arguments.stages[-1],
        user_files=stored.user_files if stored else {},
    )


def _check_inputs(run: Run, stage: Stage) -> None:
    """Raises unless the stage's inputs are current. Once papers are in, unfit cutoffs fail before the long stages."""
    if not is_launched():
        pending = {earlier.name for earlier in pending_stages(run, stages_until(stage.name, run.settings))}
        if missing := [name for name in stage.after if name in pending]:
            raise ScorError(f"{stage.name} needs the results of {' and '.join(missing)}, which must run first.")
    ahead = (stage, *stages_until(run.request.until, run.settings))
    if stage.after and any(later.per_cutoff for later in ahead):
        if stage_named("train") in ahead:
            run.cutoffs.check_backtest(run.last_known)
        if not run.settings.cutoffs:
            run.store_cutoffs()


def _execute(job: Job) -> None:
    work, stage = job.run.work, job.stage
    stores.fetch(job.files).mkdir(parents=True, exist_ok=True)
    job.report("")
    started = time.monotonic()
    with PeakMemory() as memory:
        import_module(f"{stage.engine}.{stage.name}").run(job)
    stores.save(job.files)
    (job.files / FINISHED).touch()
    stores.save(job.files / FINISHED)
    record = StageRecord(
        fingerprint=job.fingerprint,
        cutoffs=job.cutoff_digests,
        versions={name: table_version(work, name) for name in stage.tables},
        rows={name: job.run.tables.rows(name) for name in stage.tables},
        dropped=dict(sorted(job.drops.items())),
        notes=job.notes,
        seconds=round(time.monotonic() - started, 1),
        peak_memory_mb=memory.megabytes,
    )
    work.write(f"stages/{stage.name}.json", record)
