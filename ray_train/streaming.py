"""Passing a cutoff's pairs through the forecaster with Ray Data, in memory that does not grow with the pairs."""

from collections.abc import Callable, Iterator
from datetime import date

import numpy as np
import ray
import ray.data

from ray_train.nodes import nodes
from scor_core.engines.job import Job
from scor_core.features.pairs import Keys, pair_ends, pair_keys
from scor_core.retrieval.sweep import Sweep, shards
from scor_core.scoring.best import Best
from scor_core.scoring.scorer import Scorer, surprise
from scor_core.stores import original

PAIRS_A_BATCH = 250_000
MOST_ACTORS_A_NODE = 16

Columns = dict[str, np.ndarray]
Tools = Callable[[], tuple[Scorer, Sweep]]
"""Called once in each actor."""


class Contenders:
    """An actor that scores batches of the pool or shards of the sweep, and passes on only what enters its own best."""

    def __init__(self, tools: Tools, keep: int) -> None:
        self.scorer, self.sweep = tools()
        self.likeliest, self.most_surprising = Best(keep), Best(keep)

    def __call__(self, batch: Columns) -> Iterator[Columns]:
        if "u" in batch:
            yield self._contenders(pair_keys(batch["u"], batch["v"]), done=len(batch["u"]))
            return
        keys = self.sweep.shortlist(range(batch["start"].item(), batch["stop"].item()))
        for at, some in enumerate(np.array_split(keys, len(keys) // PAIRS_A_BATCH + 1)):
            yield self._contenders(some, done=int(at == 0))

    def _contenders(self, keys: Keys, done: int) -> Columns:
        u, v = pair_ends(keys)
        chance = self.scorer.p_relation(u, v)
        offers = (
            self.likeliest.offer(keys, chance),
            self.most_surprising.offer(keys, surprise(chance, self.scorer.p_popularity(u, v))),
        )
        cells = {
            f"{ranking}/{at}": _cell(part) for ranking, offer in enumerate(offers) for at, part in enumerate(offer)
        }
        return {"done": np.array([done]), "scored": np.array([len(keys)]), **cells}


def pool_dataset(job: Job, cutoff: date) -> ray.data.Dataset:
    """The candidates of a cutoff."""
    stores_of, names = zip(*map(original, job.run.tables.paths("candidates", cutoff)), strict=True)
    return ray.data.read_parquet(list(names), filesystem=stores_of[0], partitioning=None, num_cpus=0.5)


def best_pairs(job: Job, cutoff: date, tools: Tools, gpus: int) -> tuple[Keys, int]:
    """The likeliest and the most surprising pairs of a cutoff, together and in order; and how many were scored."""
    keep, concepts = job.settings.score.keep, job.run.tables.rows("concepts", cutoff)
    if job.settings.score.search == "pool":
        total = pairs = job.run.tables.rows("candidates", cutoff)
        work, batch_size = pool_dataset(job, cutoff), PAIRS_A_BATCH
    else:
        items = [{"start": shard.start, "stop": shard.stop} for shard in shards(concepts)]
        total, pairs = len(items), concepts**2 // 2
        work, batch_size = ray.data.from_items(items, override_num_blocks=total), 1
    cores = sum(min(node.cores, MOST_ACTORS_A_NODE) for node in nodes())
    contenders = work.map_batches(
        Contenders,
        fn_constructor_args=(tools, keep),
        batch_size=batch_size,
        compute=ray.data.ActorPoolStrategy(size=min(gpus or cores, pairs // (4 * PAIRS_A_BATCH) + 1)),
        num_cpus=0.5,  # with a whole one, the actors would leave none for reading, and the job would hang
        num_gpus=min(gpus, 1),
    )
    rankings, done, scored = (Best(keep), Best(keep)), 0, 0
    for row in contenders.iter_rows():
        for at, best in enumerate(rankings):
            best.offer(np.frombuffer(row[f"{at}/0"], np.int64), np.frombuffer(row[f"{at}/1"]))
        done, scored = done + int(row["done"]), scored + int(row["scored"])
        job.report(f"pairs of {cutoff}", done, total)
    assert done == total, f"searched {done} of {total}"
    return np.union1d(*(best.keys for best in rankings)), scored


def _cell(values: np.ndarray) -> np.ndarray:
    return np.array([values.tobytes()], dtype=object)
