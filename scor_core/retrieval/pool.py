"""The paper's candidate pool: graph proximity, semantic neighbours and uniform active pairs (section 3.3).

Each concept v picks partners among the ids below its own, which have at least as many papers. So every pair has one
owner, and the pool needs no shuffle to be free of repeats.
"""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from scor_core.config.benchmark import PoolSettings
from scor_core.features.pairs import Floats, Ids, pair_ends
from scor_core.features.paths import Paths
from scor_core.features.similarity import on_grid
from scor_core.features.snapshot import Snapshot
from scor_core.graph import POOL_SHARE
from scor_core.retrieval.picking import pick_partners
from scor_core.sampling.allocation import allocate

DEFAULT_SIZES = 1_000_000, 100_000_000
ACTIVE = 0.5
"""The activity of an active concept: at least that of one paper a year ago."""


@dataclass(frozen=True)
class Pool:
    """What it takes to list any concept's candidates. Small enough to broadcast."""

    paths: Paths
    vectors: Floats
    active: Ids
    related: csr_array
    """Row v holds the ids below v that are already related to it. It has a column for each concept within reach."""
    quotas: Ids
    """For each concept: its partners in all, and at most how many by proximity and by chance. (concepts, 3)."""
    seeds: Ids

    @classmethod
    def at(cls, snapshot: Snapshot, cutoff: date, settings: PoolSettings, seed: int) -> Self:
        """The pool of a snapshot. A concept's quota follows its activity."""
        n = len(snapshot)
        u, v = pair_ends(snapshot.related)
        related = csr_array((np.ones(len(u), dtype=np.bool_), (v, u)), shape=(n, n))[:, : settings.reach]
        eligible = np.arange(n).clip(max=settings.reach) - np.diff(related.indptr)
        size = settings.size or int(np.clip(round(POOL_SHARE * (n * (n - 1) // 2 - len(u))), *DEFAULT_SIZES))
        total = allocate(size, snapshot.activity, eligible)
        by_chance = np.round(total * settings.uniform_share)
        by_proximity = np.maximum(total - by_chance - np.round(total * settings.semantic_share), 0)
        return cls(
            paths=Paths.decayed(snapshot),
            vectors=on_grid(snapshot.context),
            active=np.flatnonzero(snapshot.activity >= ACTIVE),
            related=related,
            quotas=np.stack([total, by_proximity, by_chance], axis=1).astype(np.int64),
            seeds=np.random.default_rng([seed, cutoff.toordinal()]).integers(2**32, size=n),
        )

    def candidates(self, owners: Ids) -> tuple[Ids, Ids]:
        """The pairs (u < v) that these concepts own. Memory grows with len(owners) * reach."""
        owners = owners[self.quotas[owners, 0] > 0]
        quotas, related = self.quotas[owners], self.related[owners]
        likeness = self.vectors[owners] @ self.vectors[: min(owners.max(initial=0), related.shape[1])].T
        u = pick_partners(
            self.paths, likeness, owners, quotas, related.indptr, related.indices, self.active, self.seeds[owners]
        )
        return u, np.repeat(owners, quotas[:, 0]).astype(np.int32)
