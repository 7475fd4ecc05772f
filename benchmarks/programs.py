"""Running the programs that users call, each in a new process."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.figures import seconds
from scor_core.query.status import stage_states

BIN = Path(sys.executable).parent


def output_of(program: str, *arguments: object) -> str:
    path = os.pathsep.join([str(BIN), os.environ["PATH"]])
    command = [BIN / program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path})
    if done.returncode:
        sys.exit(f"{program} {arguments[0]} failed:\n{done.stderr[-2000:]}")
    return done.stdout.strip()


def timed(program: str, *arguments: object) -> float:
    return seconds(lambda: output_of(program, *arguments))


def stage_costs(work: Path) -> dict[str, tuple[float, int]]:
    """The seconds and the peak megabytes that each finished stage recorded."""
    states = (state for state in stage_states(str(work)) if "seconds" in state)
    return {state["stage"]: (state["seconds"], state["peak_memory_mb"]) for state in states}


def stage_by_stage(large: Path, small: Path) -> str:
    costs = stage_costs(small)
    return ", ".join(
        f"{stage} {taken:.0f} s ({peak / 1000:.1f} GB) and {costs[stage][0]:.0f} s"
        for stage, (taken, peak) in stage_costs(large).items()
    )
