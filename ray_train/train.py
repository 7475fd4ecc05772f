"""The train stage: Ray Train fits the backtest's forecaster and the live one, on one worker or several."""

from contextlib import nullcontext
from dataclasses import dataclass
from uuid import uuid4

import ray
import ray.train.torch
import torch
import torch.distributed as dist
from ray.train import FailureConfig, RunConfig, ScalingConfig
from ray.train.backend import Backend
from ray.train.collective import broadcast_from_rank_zero
from ray.train.torch import TorchConfig, TorchTrainer

from ray_train import ON_A_CLUSTER
from ray_train.job import RESTARTS, main
from ray_train.keeping import finish, keep, take
from ray_train.nodes import Crew, crew, nodes
from scor_core import stores
from scor_core.engines.job import Job
from scor_core.engines.progress import Progress
from scor_core.errors import ScorError
from scor_core.training.loop import rank
from scor_core.training.plus import FEWEST_RELATIONS, forecaster_stamp
from scor_core.training.protocol import Protocol, UnfitCorpus
from scor_core.training.state import read_state
from scor_core.workfolder.fitted import Fit, reusable_live_model

REFUSAL_FILE = "refusal.json"


@dataclass
class NoStore(TorchConfig):
    """Leaves the process group to the workers. Ray's own meets at a TCP store that listens on every interface."""

    @property
    def backend_cls(self) -> type[Backend]:
        return Backend


def fit(job: Job, threads: int, due: dict[str, bool]) -> None:
    """What each worker runs. After a worker's death all start again, and go on from the last checkpoint."""
    context, device, work = ray.train.get_context(), ray.train.torch.get_device(), job.run.work
    torch.set_num_threads(threads)
    if not dist.is_initialized() and context.get_world_size() > 1:
        work.scratch.mkdir(exist_ok=True)
        dist.init_process_group(
            "nccl" if device.type == "cuda" else "gloo",
            store=dist.FileStore(str(work.scratch / broadcast_from_rank_zero(uuid4().hex)), context.get_world_size()),
            rank=context.get_world_rank(),
            world_size=context.get_world_size(),
        )
    is_first = rank() == 0
    report = job.report if is_first else lambda *_: None
    protocol = Protocol(job.run.tables, job.cutoffs, job.settings, device, stores.fetch(job.files), report)
    try:
        with stores.saving(job.files) if is_first else nullcontext():
            protocol.fit(**due)
    except UnfitCorpus as error:  # every worker finds it, and another attempt would too
        if is_first:
            work.write(work.scratch / REFUSAL_FILE, Progress(stage=job.stage.name, failure=str(error)))


def _crew_for(job: Job) -> Crew:
    on, parts = nodes(), job.settings.forecaster.micro_batches
    cores, gpus = sum(node.cores for node in on), sum(node.gpus for node in on)
    if not (asked := job.settings.ray.workers):
        if gpus > parts:
            job.announce(f"Training uses {parts} of {gpus} GPUs. To use all, --set forecaster.micro_batches={gpus}.")
        return crew(on, parts if gpus else 1)
    if asked > min(cores, parts):
        raise ScorError(
            f"{asked} workers need as many cores (there are {cores}) and as many micro-batches "
            f"(forecaster.micro_batches is {parts}). Lower ray.workers, or raise those."
        )
    return crew(on if asked <= gpus else [node._replace(gpus=0) for node in on], asked)


def _fit_on_workers(job: Job, due: dict[str, bool]) -> None:
    work, (workers, threads, gpus_each) = job.run.work, _crew_for(job)
    stores.remove(work.scratch / REFUSAL_FILE)
    store, scratch = stores.original(work.scratch)
    TorchTrainer(
        lambda: fit(job, threads, due),
        torch_config=TorchConfig() if ON_A_CLUSTER else NoStore(),
        scaling_config=ScalingConfig(num_workers=workers, use_gpu=bool(gpus_each)),
        run_config=RunConfig(
            name=f"train-{uuid4().hex}",
            storage_path=scratch,
            storage_filesystem=store,
            failure_config=FailureConfig(max_failures=RESTARTS),
        ),
    ).fit()
    if refusal := work.read(work.scratch / REFUSAL_FILE, Progress):
        raise ScorError(refusal.failure)
    stores.fetch(job.files)
    job.notes["workers"] = f"{workers}, on {'GPUs' if gpus_each else 'processors'}"


def _reuse_live_model(job: Job) -> None:
    folder, model = reusable_live_model(job.run)
    if model.cutoff > job.cutoffs.live:
        raise ScorError(
            f"The live model has learnt from papers up to {model.cutoff}, and the live cutoff is now "
            f"{job.cutoffs.live}. Leave out --reuse-model, and the model is fitted afresh."
        )
    take(job, folder, job.cutoffs.live, model)
    job.notes["live model"] = f"reused as it was fitted at {model.cutoff}; a run without --reuse-model fits it again"


def run(job: Job) -> None:
    fits = {"backtest": Fit.at(job.run, job.cutoffs.test), "live": Fit.at(job.run, job.cutoffs.live)}
    if job.settings.reuse_model:
        _reuse_live_model(job)
        del fits["live"]
    due = {name: one for name, one in fits.items() if not keep(job, one.cutoff, one.digest, Fit)}
    if kept := [name for name in fits if name not in due]:
        job.notes["update"] = f"kept the weights of the {' and the '.join(kept)} model"
    if due:
        _fit_on_workers(job, {name: name in due for name in ("backtest", "live")})
    for one in due.values():
        finish(job, one.cutoff, one)
    weights = job.files / str(job.cutoffs.test)
    log, _ = read_state(weights / "link.safetensors", forecaster_stamp(job.settings))
    job.notes["checkpoint"] = (
        f"step {log.chosen.step} of {log.step}, "
        f"validation AUROC {log.chosen['auroc']:.4f}, AUPRC {log.chosen['auprc']:.3g}"
    )
    if not (weights / "type.safetensors").exists():
        job.notes["too few relations"] = (
            f"the training windows hold fewer than {FEWEST_RELATIONS} first relations, "
            "so pairs rank by co-occurrence and types are withheld"
        )


if __name__ == "__main__":
    main("train")
