"""Where trials are kept, and which of their results still stand when papers have changed."""

import shutil
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ray_train.keeping import basis_of
from scor_core import stores
from scor_core.catalog import DEFAULT_VIEW, FORECASTER, model_names
from scor_core.engines.job import Job
from scor_core.evaluation.metrics import TOP_KS
from scor_core.evaluation.outcomes import Outcome
from scor_core.evaluation.rankings import top_of_ranking
from scor_core.evaluation.resampling import concept_draws
from scor_core.features.loading import load_ambiguous, load_rows
from scor_core.features.pairs import find_keys
from scor_core.training.trials import RECOUNTED, Trial, load_model
from scor_core.workfolder.fitted import Basis, known_digest, windows_digest
from scor_core.workfolder.records import digest_of, recipe

TRIAL_SETTINGS = ("model", "training", "evaluate.rows", "seed")


class Measured(BaseModel):
    """measured.json: digests of what the outcomes were measured against, and no model has learnt from."""

    test_labels: str
    all_papers: str


def trial_root(job: Job) -> Path:
    """Weights and rankings stand until the code, the way of training or a paper known by the test cutoff changes."""
    run, past = job.run, job.cutoffs.past
    way = recipe(run, replace(job.stage, settings=TRIAL_SETTINGS))
    folder = run.work.root / "trials" / digest_of([way, windows_digest(run, past[:-1]), known_digest(run, past[-1])])
    _remove_siblings(folder)
    return stores.fetch(folder)


def own_trial(job: Job, root: Path, seed: int) -> Trial:
    """The forecaster's, whose version is that of the train stage's backtest."""
    weights = basis_of(job, job.files_of("train") / str(job.cutoffs.test), Basis)
    assert weights is not None
    return Trial.in_folder(root, FORECASTER, seed, weights.digest)


def wanted_trials(job: Job, root: Path) -> Iterator[Trial]:
    """Those that the settings ask for. The forecaster's own seed starts from the train stage's weights."""
    settings, own_seed = job.settings.evaluate, job.settings.seed
    for name in model_names([FORECASTER, *settings.models]):
        seeds = (settings.seeds or (own_seed,)) if load_model(name).is_seeded else (own_seed,)
        seeds = seeds[:1] if name in settings.first_seed_only else seeds
        for seed in dict.fromkeys((own_seed, *seeds) if name == FORECASTER else seeds):
            trial = own_trial(job, root, seed) if name == FORECASTER else Trial.in_folder(root, name, seed)
            _remove_siblings(trial.folder.parent)
            if (name, seed) == (FORECASTER, own_seed):
                weights = stores.fetch(job.files_of("train") / str(job.cutoffs.test))
                stores.save(shutil.copytree(weights, trial.folder, dirs_exist_ok=True))
            yield trial


def retire_outcomes(job: Job, root: Path, wanted: Collection[Trial]) -> None:
    """Deletes the outcomes that papers after the test cutoff have overtaken."""
    work, name = job.run.work, root / "measured.json"
    now = Measured(
        test_labels=windows_digest(job.run, [job.cutoffs.test]),
        all_papers=digest_of([job.files_of(stage).name for stage in ("extract", "relations")]),
    )
    before, stale = work.read(name, Measured) or now, set()
    if before.all_papers != now.all_papers:
        stale |= set(root.glob("*/*/*/T?-strict.json"))
    if before.test_labels != now.test_labels:
        job.notes["past"] = "the test window's papers changed, so the kept models were measured again"
        stale |= {*root.glob("*/*/*/T?-*.json"), *root.glob("*/*/*/T1-pool.npy")}
        stale -= {*root.glob("*/*/*/T?-validation.json"), *_recount_pools(job, wanted)}
    for path in sorted(stale, key=lambda path: path.suffix):  # no outcome outlives its ranking, even after a kill
        stores.remove(path)
    work.write(name, now)


def _recount_pools(job: Job, trials: Collection[Trial]) -> Iterator[Path]:
    """Counts each ranking of the pool against the new labels, and yields the files that thereby stand."""
    tables, cutoff = job.run.tables, job.cutoffs.test
    rows, draws = load_rows(tables, cutoff, "T1"), concept_draws(tables.rows("concepts", cutoff))
    ambiguous, pool = load_ambiguous(tables, cutoff), tables.rows("candidates", cutoff)
    for trial in trials:
        file = trial.outcome_file("T1", RECOUNTED)
        earlier = job.run.work.read(file if file.exists() else trial.outcome_file("T1", DEFAULT_VIEW), Outcome)
        if not (job.settings.evaluate.pool and earlier and "pool_seconds" in earlier.metrics):
            continue
        best = np.load(trial.pool_file)
        if len(best) == pool or np.count_nonzero(~find_keys(ambiguous, best)[0]) >= max(TOP_KS):
            outcome = Outcome(cutoff=cutoff, task="T1", model=trial.name, seed=trial.seed)
            outcome.add({"pool_seconds": earlier.metrics["pool_seconds"]})
            outcome.add(top_of_ranking(best, rows, ambiguous, draws))
            job.run.work.write(file, outcome)
            yield from (file, trial.pool_file)


def _remove_siblings(folder: Path) -> None:
    for other in set(stores.entries(folder.parent)) - {folder}:
        stores.remove(other)
