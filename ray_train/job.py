"""Starting Ray for the jobs: the cluster that RAY_ADDRESS names, or else a private instance on this machine."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import ray
import ray.data
import torch
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from ray_train import ON_A_CLUSTER
from ray_train.nodes import crew, nodes
from scor_core.engines.job import Job
from scor_core.engines.parent import CODE_VARIABLE, TEMPORARY_VARIABLE
from scor_core.engines.privacy import LOOPBACK, give_ray_a_home
from scor_core.engines.serving import serve
from scor_core.engines.versions import check_same_code, code_here
from scor_core.machine import usable_cores, usable_memory
from scor_core.stages import Stage
from scor_core.workfolder.run import Run

RESTARTS = 2
"""Times that a stage goes on by itself after a worker has died."""

OBJECT_STORE_BYTES = 2 << 30
WORKERS_SHARE = 0.8
"""Of the memory. The driver and Ray itself take the rest."""

Result = TypeVar("Result")


@contextmanager
def ray_engine(run: Run) -> Iterator[Callable[[Run, Stage], Job]]:
    """Starts or joins Ray for a run, and yields the maker of its jobs."""
    with ExitStack() as stack:
        if ON_A_CLUSTER:
            ray.init()
            stack.callback(ray.shutdown)
            _check_code()
        else:
            stack.enter_context(_private_ray(usable_memory(run.settings.memory)))
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars, context.target_max_block_size = False, 32 << 20
        yield Job


@contextmanager
def _private_ray(memory: int) -> Iterator[None]:
    store = min(OBJECT_STORE_BYTES, memory // 8)
    # Ray's sockets live here, and their paths must be shorter than a work folder's may be.
    place = os.environ.get(TEMPORARY_VARIABLE, "/tmp")
    with TemporaryDirectory(dir=place, prefix="", ignore_cleanup_errors=True) as home:
        give_ray_a_home(Path(home, "home"))
        ray.init(
            address="local",
            num_cpus=usable_cores(),
            num_gpus=torch.cuda.device_count() if torch.cuda.is_available() else 0,  # those that torch can use
            include_dashboard=False,
            logging_level=logging.WARNING,
            object_store_memory=store,
            _memory=int(WORKERS_SHARE * memory),
            _node_ip_address=LOOPBACK,
            _temp_dir=home,
        )
        try:
            yield
        finally:
            ray.shutdown()


def _check_code() -> None:
    ask = ray.remote(num_cpus=0)(code_here)
    on_each = (NodeAffinitySchedulingStrategy(node.id, soft=False) for node in nodes())
    machines = ray.get([ask.options(scheduling_strategy=node).remote() for node in on_each])
    if CODE_VARIABLE in os.environ:
        machines.append(("the one that ran scor", os.environ[CODE_VARIABLE]))
    check_same_code(machines)


def on_a_worker(work: Callable[[], Result]) -> Result:
    """Keeps what needs a whole snapshot or window off the driver, whose machine may be a small one."""
    threads = crew(nodes(), 1).threads

    def threaded() -> Result:
        torch.set_num_threads(threads)
        return work()

    # The process ends with the call, and so frees its memory.
    return ray.get(ray.remote(num_cpus=threads, max_calls=1)(threaded).remote())


def main(*stage_names: str) -> None:
    """Runs the given stages, or those on the command line."""
    serve(ray_engine, stage_names, has_user_files=not ON_A_CLUSTER)
