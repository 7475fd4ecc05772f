"""The top 10,000 of all pairs by the forecaster, against GraphMixer's top of the pool.

Each has one core, starts from the test cutoff's snapshot, and makes its concept states once. GraphMixer is untrained,
which changes none of its work.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from threadpoolctl import threadpool_limits

from benchmarks.figures import Figure, at_most, seconds
from scor_core.baselines.graphmixer import GraphMixer
from scor_core.features.loading import load_pool, load_snapshot
from scor_core.features.pairs import pair_ends
from scor_core.query.results import Results
from scor_core.retrieval.sweep import Sweep, shards
from scor_core.scoring.best import Best
from scor_core.scoring.export import export_scorer
from scor_core.scoring.scorer import Scorer
from scor_core.stores import fetch
from scor_core.training.network_model import network_scores
from scor_core.training.trials import PAIRS_A_CALL
from scor_core.workfolder.run import Run

TOP = 10_000


def figures(work: str) -> Iterator[Figure]:
    torch.set_num_threads(1)
    threadpool_limits(1)
    results = Results.open(work)
    tables, cutoff, settings = results.tables, results.cutoffs.test, Run.stored_in(results.work).settings
    weights = fetch(results.work.files("train", results.manifest.fingerprints["train"]) / str(cutoff))
    snapshot = load_snapshot(tables, cutoff)

    def search() -> None:
        with TemporaryDirectory() as name:
            export_scorer(folder := Path(name), weights, snapshot, settings)
            scorer, sweep, best = Scorer(folder), Sweep(folder, settings.score.shortlist), Best(TOP)
            for keys in map(sweep.shortlist, shards(len(snapshot))):
                best.offer(keys, scorer.p_relation(*pair_ends(keys)))

    def rank_pool() -> None:
        score, best = (
            network_scores(GraphMixer("T1", snapshot, settings), lambda logits: logits[:, 0], snapshot),
            Best(TOP),
        )
        for keys in load_pool(tables, cutoff, PAIRS_A_CALL):
            best.offer(keys, score(*pair_ends(keys)))

    own = seconds(search)
    snapshot.forget()
    peer, pairs = seconds(rank_pool), len(snapshot) * (len(snapshot) - 1) // 2
    measured = f"{own:.0f} s for {pairs:,} pairs, and {peer:.0f} s for {tables.rows('candidates', cutoff):,}"
    yield at_most(1, "searching every pair, over GraphMixer on the pool", own / peer, measured)
