"""The evaluate stage: every model's backtest on the test window. Ray actors take one model and seed at a time."""

from functools import partial
from typing import Any

import ray
import torch
from ray.util import ActorPool
from threadpoolctl import threadpool_limits

from ray_train.evaluate_trials import own_trial, retire_outcomes, trial_root, wanted_trials
from ray_train.job import RESTARTS, main, on_a_worker
from ray_train.nodes import crew, nodes
from scor_core import stores
from scor_core.engines.job import Job
from scor_core.evaluation.lists import list_outcomes, population_outcomes
from scor_core.evaluation.outcomes import Outcome, outcome_tables
from scor_core.scoring.scorer import Scorer
from scor_core.training.trials import Laboratory, Trial, finished_outcomes, load_model

BYTES_AN_EDGE, BYTES_AN_ACTOR = 550, 1 << 30
"""What an actor needs, by the test cutoff's co-occurrence edges."""


class Worker:
    def __init__(self, laboratory: Laboratory, threads: int) -> None:
        torch.set_num_threads(threads)
        threadpool_limits(threads)
        self.laboratory = laboratory

    def run(self, trial: Trial) -> str:
        with stores.saving(stores.fetch(trial.folder)):
            self.laboratory.run(trial)
        return f"{trial.name}, seed {trial.seed}"


def _run_trials(job: Job, trials: list[Trial]) -> None:
    need = BYTES_AN_ACTOR + BYTES_AN_EDGE * job.run.tables.rows("cooccurrence_edges", job.cutoffs.test)
    count, threads, gpus = crew(nodes(), len(trials), need)
    laboratory = Laboratory(job.run.tables, job.cutoffs, job.settings, torch.device("cuda" if gpus else "cpu"))
    wants = {"num_cpus": threads, "num_gpus": gpus, "memory": min(need, max(node.memory for node in nodes()))}
    actor: Any = ray.remote(Worker).options(**wants, max_restarts=RESTARTS, max_task_retries=RESTARTS)
    workers = [actor.remote(laboratory, threads) for _ in range(count)]
    job.report("models", 0, len(trials))
    finished = ActorPool(workers).map_unordered(lambda worker, trial: worker.run.remote(trial), trials)
    for done, name in enumerate(finished, 1):
        job.report(f"finished {name}", done, len(trials))
    for worker in workers:
        ray.kill(worker)


def _own_outcomes(job: Job, trial: Trial) -> list[Outcome]:
    """What the forecasts' own backtest adds to the models'."""
    tables, cutoff, seed = job.run.tables, job.cutoffs.test, job.settings.seed
    scorer = Scorer(stores.fetch(job.files_of("score") / str(cutoff)))
    return [
        *population_outcomes(tables, cutoff, seed),
        *list_outcomes(tables, cutoff, seed, scorer, stores.fetch(trial.pool_file)),
    ]


def run(job: Job) -> None:
    root, seed = trial_root(job), job.settings.seed
    wanted = list(wanted_trials(job, root))
    retire_outcomes(job, root, wanted)
    if kept := sum(1 for _ in finished_outcomes(root)):
        job.notes["update"] = f"kept {kept} sets of figures from earlier runs"
    if due := [trial for trial in wanted if trial.missing(load_model(trial.name).tasks, job.settings)]:
        _run_trials(job, due)
    job.report("the forecasts' own backtest")
    own = on_a_worker(partial(_own_outcomes, job, own_trial(job, root, seed)))
    for name, rows in outcome_tables([*finished_outcomes(stores.fetch(root)), *own]).items():
        job.run.tables.write(name, rows)


if __name__ == "__main__":
    main("evaluate")
