"""The backtest of the lists that users read: the forecasts table, by chance and by surprise."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import numpy as np

from scor_core.catalog import FORECASTER
from scor_core.evaluation.metrics import TOP_KS
from scor_core.evaluation.outcomes import Outcome
from scor_core.evaluation.rankings import top_of_ranking
from scor_core.evaluation.resampling import Resampled, concept_draws
from scor_core.features.loading import load_ambiguous, load_pool, load_rows, table_keys
from scor_core.features.pairs import Keys, find_keys, pair_ends
from scor_core.features.rows import Rows
from scor_core.graph import TASKS
from scor_core.scoring.best import RANKINGS
from scor_core.scoring.scorer import Scorer
from scor_core.workfolder.tables import Tables

PAIRS_A_COUNT = 5_000_000


def population_outcomes(tables: Tables, cutoff: date, seed: int) -> Iterator[Outcome]:
    """How many pairs were eligible, how many had the event, and the share of those that the pool holds."""
    positives = {}
    for task in TASKS:
        rows = load_rows(tables, cutoff, task)
        outcome = Outcome(cutoff=cutoff, task=task, model="population", seed=seed)
        outcome.add({"pairs": round(rows.weight.sum())})
        if task != "T2":
            positives[task] = rows.keys[rows.positive]
            outcome.add({"positives": len(positives[task])})
        yield outcome
    held = Counter[str]()
    for keys in load_pool(tables, cutoff, PAIRS_A_COUNT):
        keys.sort()
        held.update({task: find_keys(keys, wanted)[0].sum() for task, wanted in positives.items()})
    for task, wanted in positives.items():
        outcome = Outcome(cutoff=cutoff, task=task, model="pool", seed=seed)
        outcome.add({"candidate_recall": held[task] / len(wanted)} if len(wanted) else {})
        outcome.add({"pairs": tables.rows("candidates", cutoff)})
        yield outcome


def list_outcomes(tables: Tables, cutoff: date, seed: int, scorer: Scorer, pool_file: Path) -> Iterator[Outcome]:
    """Each ranking's top, counted exactly; and how often the direction of a first relation was forecast rightly."""
    rows, draws = load_rows(tables, cutoff, "T1"), concept_draws(tables.rows("concepts", cutoff))
    ambiguous, forecasts = load_ambiguous(tables, cutoff), tables.read("forecasts", cutoff)
    forecasts = forecasts.filter(~find_keys(ambiguous, table_keys(forecasts))[0])
    for name, order in RANKINGS.items():
        top = forecasts.sort_by(order)[: max(TOP_KS)]
        keys, outcome = table_keys(top), Outcome(cutoff=cutoff, task="T1", model=f"{name}-list", seed=seed)
        outcome.add(top_of_ranking(keys, rows, ambiguous, draws))
        hits = find_keys(rows.keys[rows.positive], keys)[0].sum()
        if hits:
            predicted, by_popularity = (top[column].to_numpy().sum() for column in ("p_relation", "p_popularity"))
            outcome.add({"predicted_over_observed": predicted / hits, "observed_over_popularity": hits / by_popularity})
        if name == "likely" and pool_file.exists() and len(top):
            outcome.add(_pool_coverage(np.load(pool_file), ambiguous, keys, top["p_relation"][-1].as_py(), scorer))
        yield outcome
    if scorer.has_types:
        yield _direction(load_rows(tables, cutoff, "T2"), draws, scorer, cutoff, seed)


def _pool_coverage(pool: Keys, ambiguous: Keys, listed: Keys, last: float, scorer: Scorer) -> dict[str, float]:
    """The share that the list holds of the pool's pairs that outscore its last entry."""
    pool = pool[~find_keys(ambiguous, pool)[0]]
    better = pool[scorer.p_relation(*pair_ends(pool)) > last]
    return {"pool_coverage": np.isin(better, listed).mean()} if len(better) else {}


def _direction(rows: Rows, draws: np.ndarray, scorer: Scorer, cutoff: date, seed: int) -> Outcome:
    rows, outcome = rows[rows.direction != 0], Outcome(cutoff=cutoff, task="T2", model=FORECASTER, seed=seed)
    if len(rows):
        pairs, u_is_head = Resampled.of(rows, draws), rows.direction > 0
        right, everything = (scorer.p_types(rows.u, rows.v)[:, -1] > 0.5) == u_is_head, pairs.total().clip(min=1)
        usual = u_is_head == (u_is_head.mean() > 0.5)
        outcome.add({"direction_accuracy": pairs.total(right) / everything})
        outcome.add({"direction_majority": pairs.total(usual) / everything})
    return outcome
