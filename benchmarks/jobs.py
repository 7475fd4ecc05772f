"""A stage under its engine's own command, against the same stage as `scor run` starts it. Start-up is included."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, at_most, seconds
from benchmarks.programs import output_of
from scor_core.engines.launcher import run_request
from scor_core.engines.privacy import stay_on_this_machine
from scor_core.stages import stages_for
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.records import pending_stages
from scor_core.workfolder.run import Run
from spark_jobs import snapshots


def figures(work: str) -> Iterator[Figure]:
    stay_on_this_machine()
    flags = "--driver-memory=6g", "--conf=spark.ui.enabled=false", f"--jars={output_of('scor', 'jars')}"
    commands = {"snapshots": ("spark-submit", *flags, snapshots.__file__), "score": ("python", "-m", "ray_train.score")}
    with TemporaryDirectory() as folder:
        copy = WorkFolder.open(shutil.copytree(work, Path(folder, "work")))
        run = Run.stored_in(copy)
        if pending_stages(run, stages_for(run.settings)):
            raise SystemExit(f"{work} is not up to date. Repeat its scor run first.")
        for stage, command in commands.items():
            times, request = [], run.request.model_copy(update={"until": stage})
            for start in (
                partial(run_request, copy, request, lambda _: None),
                partial(output_of, *command, "--work", copy.location),
            ):
                (copy.root / "stages" / f"{stage}.json").unlink()
                for files in copy.root.glob(f"files/{stage}-*"):
                    shutil.rmtree(files)
                times.append(seconds(start))
            name = f"{stage} by {command[0]}, over scor run"
            yield at_most(1.25, name, times[1] / times[0], f"{times[1]:.0f} and {times[0]:.0f} s")
